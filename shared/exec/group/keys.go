package group

import (
	"encoding/binary"
	"slices"

	"aerostat/shared/data/order"
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/shuffle"
)

// These are about how much more memory a distinct part takes while it is sorted, and if it is also ranked.
const sortingBytes, rankingBytes = 52, 80

// Keys is a table's keys in their sortable form. Each distinct part is encoded, hashed and compared
// once. From then on a key is the ranks of its parts.
type Keys struct {
	parts      []encodedPart
	partitions int

	hashes []shuffle.KeyHash
	// slots has, row by row, the parts of the keys that were last loaded.
	slots []slot
}

type encodedPart struct {
	byNumber []ranked
	byRank   []slot
	long     []byte
}

type ranked struct {
	rank uint32
	hash shuffle.KeyHash
}

// slot is a short part's bytes, with their count in its last. Any other part is in long, and its slot says from where to where.
type slot [shuffle.Slack]byte

const lengthAt, longPart = len(slot{}) - 1, 0xff

func (p *encodedPart) bytes(s *slot) []byte {
	if s[lengthAt] != longPart {
		return s[:s[lengthAt]%shuffle.Slack]
	}
	return p.long[binary.LittleEndian.Uint32(s[:]):binary.LittleEndian.Uint32(s[4:])]
}

// Keys encodes the table's parts, for a number of partitions.
func (t *Table) Keys(pool *value.Pool, partitions int) *Keys {
	k := &Keys{partitions: partitions, parts: make([]encodedPart, len(t.parts))}
	for i, dictionary := range t.parts {
		p, values := &k.parts[i], dictionary.Values()
		p.byNumber = unchecked.Table[ranked](len(values))
		slots := p.encode(pool, t.types[i], values)
		for id := 0; partitions > 1 && id < len(slots); id++ {
			p.byNumber[id].hash = shuffle.HashOf(p.bytes(&slots[id]))
		}
		sorted := p.sort(t.types[i], values, slots)
		p.byRank = unchecked.Table[slot](len(values))
		for rank, item := range sorted {
			p.byRank[rank], p.byNumber[item.Index].rank = slots[item.Index], uint32(rank)
		}
	}
	return k
}

// SortedGroups is for a table of one part, whose groups need no ranks: it gives each partition's in the order
// of their keys. The Keys can only Load and append, and take groups in the place of ranks.
func (t *Table) SortedGroups(pool *value.Pool, partitions int) (*Keys, [][]uint32) {
	p, values := encodedPart{}, t.parts[0].Values()
	p.byRank = p.encode(pool, t.types[0], values)
	partitionOf, groups := make([]uint8, len(values)), make([][]uint32, partitions)
	for g := 0; partitions > 1 && g < len(values); g++ {
		partitionOf[g] = uint8(shuffle.PartitionOf(p.bytes(&p.byRank[g]), partitions))
	}
	for i := range groups {
		groups[i] = make([]uint32, 0, len(values)/partitions*9/8)
	}
	for _, item := range p.sort(t.types[0], values, p.byRank) {
		into := &groups[partitionOf[item.Index]]
		*into = append(*into, item.Index)
	}
	return &Keys{parts: []encodedPart{p}}, groups
}

// encode gives a slot for each value.
func (p *encodedPart) encode(pool *value.Pool, t value.Type, values []value.Value) []slot {
	slots := unchecked.Table[slot](len(values))
	for id, v := range values {
		start, s := len(p.long), &slots[id]
		if cap(p.long)-start < len(s) { // append's small steps would copy millions of parts many times over
			p.long = slices.Grow(p.long, start+4*len(s))
		}
		p.long = pool.AppendKey(p.long, t, v)
		key := p.long[start:]
		if len(key) <= lengthAt {
			*s, p.long = slot(key[:len(s)]), p.long[:start]
			s[lengthAt] = byte(len(key))
			continue
		}
		binary.LittleEndian.PutUint64(s[:], uint64(len(p.long))<<32|uint64(start))
		s[lengthAt] = longPart
	}
	return slots
}

// sort goes by the words themselves where they are in the order of the keys.
func (p *encodedPart) sort(t value.Type, values []value.Value, slots []slot) []order.Item {
	if t == value.Text || !value.MagnitudeOf(values).IsFixed() {
		return order.ByBytes(len(values), func(id uint32) []byte { return p.bytes(&slots[id]) })
	}
	items := make([]order.Item, len(values))
	for id, v := range values {
		items[id] = order.Item{Word: uint64(v) ^ 1<<63, Index: uint32(id)}
		if v == value.Missing {
			items[id].Word = ^uint64(0)
		}
	}
	order.ByWord(items, make([]order.Item, len(items)))
	return items
}

// Load readies some rows' keys for Append, given a column of ranks for each part.
func (k *Keys) Load(ranks [][]uint32, rows int) {
	k.slots = value.Sized(k.slots, rows*len(k.parts))
	for i, column := range ranks {
		unchecked.Prefetch(k.parts[i].byRank, 1, column[:rows])
	}
	for i, column := range ranks {
		slots, byRank, parts := k.slots, k.parts[i].byRank, len(k.parts)
		for row, rank := range column[:rows] {
			slots[row*parts+i] = byRank[rank]
		}
	}
}

// Append appends the key of a row that was loaded.
func (k *Keys) Append(dst []byte, row int) []byte {
	return k.appendFrom(dst, k.slots[row*len(k.parts):][:len(k.parts)], 0)
}

func (k *Keys) appendFrom(dst []byte, slots []slot, part int) []byte {
	for ; part < len(slots); part++ {
		if s, n := &slots[part], len(dst); s[lengthAt] != longPart && cap(dst)-n >= len(s) {
			*(*slot)(dst[n : n+len(s)]) = *s
			dst = dst[:n+int(s[lengthAt])]
		} else {
			dst = append(dst, k.parts[part].bytes(s)...)
		}
	}
	return dst
}

// AppendRest appends a row's key, less the prefix that it shares with the row before, whose key differs, and returns that prefix's length.
func (k *Keys) AppendRest(dst []byte, row int) (_ []byte, shared int) {
	before, slots := k.slots[(row-1)*len(k.parts):][:len(k.parts)], k.slots[row*len(k.parts):][:len(k.parts)]
	i := 0
	for ; slots[i] == before[i]; i++ {
		shared += len(k.parts[i].bytes(&slots[i]))
	}
	if slots[i][lengthAt] == longPart { // of a short part, too little would be saved
		key := k.parts[i].bytes(&slots[i])
		within := shuffle.SharedLength(key, k.parts[i].bytes(&before[i]))
		if shared+within <= shuffle.MostShared {
			return k.appendFrom(append(dst, key[within:]...), slots, i+1), shared + within
		}
	}
	if shared > shuffle.MostShared {
		i, shared = 0, 0
	}
	return k.appendFrom(dst, slots, i), shared
}
