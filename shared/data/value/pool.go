package value

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"

	"aerostat/shared/data/unchecked"
)

// Pool holds each distinct text, and each number too long for a word, once. A Value that refers to
// a pool means nothing in another. A Pool is not safe for concurrent use.
type Pool struct {
	data  []byte
	ends  []uint32 // entry i is data[ends[i]:ends[i+1]]
	index shortIndex
	// slots finds the texts that are too long for that, and longTexts counts them. It is nil in a scratch pool.
	slots     []poolSlot
	longTexts int
	wide      []long
	scratch   [2][]byte
	finder    finder
}

type poolSlot struct {
	hash  uint32
	entry uint32 // from 1, so that 0 is a free slot
}

// NewPool returns an empty pool.
func NewPool() *Pool {
	return &Pool{ends: []uint32{0}, index: shortIndex{buckets: make([]bucket, 8)}, slots: make([]poolSlot, 16)}
}

// NewScratchPool returns a pool for values that are only printed. Its Intern is Store, and it can find nothing.
func NewScratchPool() *Pool { return &Pool{ends: []uint32{0}} }

// Clear empties a pool, and keeps its memory. Nothing may remember its entries.
func (p *Pool) Clear() {
	p.data, p.ends, p.longTexts, p.index.count = p.data[:0], p.ends[:1], 0, 0
	clear(p.index.buckets)
	clear(p.slots)
}

// Successor returns an empty pool that has taken over the memory of this one's texts, which spares growing it again.
// Nothing may use this one afterwards.
func (p *Pool) Successor() *Pool {
	next := NewPool()
	next.data, next.ends = p.data[:0], p.ends[:1]
	*p = Pool{}
	return next
}

// Intern returns the Value of a text. Values count up from 0.
func (p *Pool) Intern(text []byte) Value {
	if p.slots == nil {
		return p.Store(text)
	}
	if len(text) > shortText {
		return p.internLong(text)
	}
	key := keyOf(text)
	entry, at := p.index.find(key)
	if entry == 0 {
		entry = uint32(p.Store(text) + 1)
		p.index.add(at, key, entry)
	}
	return Value(entry - 1)
}

func (p *Pool) internLong(text []byte) Value {
	slot, hash := p.probe(text)
	if slot.entry != 0 {
		return Value(slot.entry - 1)
	}
	v := p.Store(text)
	*slot = poolSlot{hash, uint32(v + 1)}
	p.longTexts++
	if 2*p.longTexts > len(p.slots) {
		p.grow()
	}
	return v
}

// Store gives a text a new entry with no look for an equal one, so its Value must never be compared.
func (p *Pool) Store(text []byte) Value {
	if len(p.data)+len(text) > cap(p.data) { // append's own steps would copy a large pool many times over
		p.data = slices.Grow(p.data, len(p.data)/2+len(text))
	}
	p.data = append(p.data, text...)
	if len(p.ends) == cap(p.ends) {
		p.ends = slices.Grow(p.ends, len(p.ends))
	}
	p.ends = append(p.ends, uint32(len(p.data)))
	return Value(p.Len() - 1)
}

// StoreAll is Store for texts that lie one after another, and end at those offsets. It returns the first's Value.
func (p *Pool) StoreAll(texts []byte, ends []uint32) Value {
	first, start := p.Len(), uint32(len(p.data))
	if len(p.data)+len(texts) > cap(p.data) {
		p.data = slices.Grow(p.data, len(p.data)/2+len(texts))
	}
	p.data, p.ends = append(p.data, texts...), append(p.ends, ends...)
	for i := first + 1; i < len(p.ends); i++ {
		p.ends[i] += start
	}
	return Value(first)
}

// AllInterned reports whether no text was given an entry by Store.
func (p *Pool) AllInterned() bool { return p.index.count+p.longTexts == p.Len() }

// IsScratch reports whether NewScratchPool made the pool.
func (p *Pool) IsScratch() bool { return p.slots == nil }

// AllText is the bytes of every entry, one after another.
func (p *Pool) AllText() []byte { return p.data }

// Find returns the Value of a text, if the pool has it.
func (p *Pool) Find(text []byte) (Value, bool) {
	if len(text) <= shortText {
		entry, _ := p.index.find(keyOf(text))
		return Value(entry) - 1, entry != 0
	}
	slot, _ := p.probe(text)
	return Value(slot.entry) - 1, slot.entry != 0
}

// probe returns the slot that holds a text, or the free one where it belongs.
func (p *Pool) probe(text []byte) (*poolSlot, uint32) {
	hash := uint32(xxh3.Hash(text))
	mask := uint32(len(p.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := &p.slots[i]
		if slot.entry == 0 || slot.hash == hash && bytes.Equal(p.Text(Value(slot.entry-1)), text) {
			return slot, hash
		}
	}
}

func (p *Pool) grow() {
	old := p.slots
	p.slots = unchecked.Table[poolSlot](2 * len(old))
	mask := uint32(len(p.slots) - 1)
	for _, slot := range old {
		if slot.entry == 0 {
			continue
		}
		i := slot.hash & mask
		for p.slots[i].entry != 0 {
			i = (i + 1) & mask
		}
		p.slots[i] = slot
	}
}

// Text returns the bytes of a text, which the caller must not change.
func (p *Pool) Text(v Value) []byte {
	end := p.ends[v+1]
	return p.data[p.ends[v]:end:end]
}

// Len is the number of entries.
func (p *Pool) Len() int { return len(p.ends) - 1 }

// Bytes is the memory that the entries take, with the room that growing leaves.
func (p *Pool) Bytes() int {
	return len(p.data)/4*5 + 6*len(p.ends) + p.IndexBytes()
}

// IndexBytes is the part of that which finds the interned texts.
func (p *Pool) IndexBytes() int { return 8*len(p.slots) + 64*len(p.index.buckets) }
