package aggregate

import (
	"math/bits"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

type countDistinct struct {
	view
	instants []value.Value
}

func newCountDistinct(pool *value.Pool, call parameters) State {
	if call.types[0] == value.Time { // it counts instants, where other calls keep spellings
		call.histograms = nil
	}
	return &countDistinct{view: call.view(pool)}
}

func (c *countDistinct) Add(groups []uint32, args [][]value.Value) {
	if c.typ == value.Time {
		args = [][]value.Value{value.Instants(args[0][:len(groups)], &c.instants)}
	}
	c.view.Add(groups, args)
}

func (c *countDistinct) Result(g uint32) value.Value {
	var count int64
	c.distribution(g).eachDistinct(func(_ *value.Pool, bars []bar) { count += int64(len(bars)) })
	return c.pool.Scaled(count, 0)
}

// mode is the most common value, and of several the least.
type mode struct{ view }

func newMode(pool *value.Pool, call parameters) State { return &mode{call.view(pool)} }

func (m *mode) Result(g uint32) value.Value {
	best := bar{value: value.Missing}
	m.distribution(g).eachDistinct(func(pool *value.Pool, bars []bar) {
		if len(bars) == 0 {
			return
		}
		b := commonest(ordering{pool, m.typ}, bars)
		b.value = m.pool.Import(pool, m.typ, b.value)
		best = commonest(ordering{m.pool, m.typ}, []bar{b, best})
	})
	return best.value
}

func commonest(o ordering, bars []bar) bar {
	best := bars[0]
	for _, b := range bars[1:] {
		if b.count > best.count || b.count == best.count && o.less(b.value, best.value) {
			best = b
		}
	}
	return best
}

// counter adds up the counts of equal values. It keeps memory from one use to the next.
type counter struct {
	marks    []marks
	suspects []bar
	slots    []uint32 // indexes of bars, from 1
}

// marks has, for 32 hashes, whether a value with each was seen, and whether another was.
type marks struct{ once, again uint32 }

// combine leaves one bar for each value, in place. Only the bars whose hash
// comes twice go through a hash table, since each that does may cost a misprediction.
func (c *counter) combine(bars []bar) []bar {
	const marksPerBar = 16
	width := bits.Len(uint(marksPerBar*len(bars)) | 32)
	c.marks, c.suspects = value.Resized(c.marks[:0], 1<<width/32), value.Sized(c.suspects, len(bars))
	mark(unchecked.Of(c.marks), bars, uint(64-width))
	kept := setSuspectsAside(unchecked.Of(c.marks), bars, uint(64-width), unchecked.Of(c.suspects))
	suspects := c.suspects[:len(bars)-kept]

	width = bits.Len(uint(2 * len(suspects)))
	c.slots = value.Resized(c.slots[:0], 1<<width)
	for _, b := range suspects {
		slot := int(mixed(b.value) >> (64 - width))
		for c.slots[slot] != 0 && bars[c.slots[slot]-1].value != b.value {
			slot = (slot + 1) & (len(c.slots) - 1)
		}
		if c.slots[slot] != 0 {
			bars[c.slots[slot]-1].count += b.count
			continue
		}
		bars[kept], kept = b, kept+1
		c.slots[slot] = uint32(kept)
	}
	return bars[:kept]
}

// mixed spreads values whose value.Hash starts alike.
func mixed(v value.Value) uint64 { return value.Hash(value.Value(value.Hash(v))) }

//go:noinline
func mark(all unchecked.View[marks], bars []bar, shift uint) {
	for _, b := range bars {
		hash := value.Hash(b.value) >> (shift & 63)
		m, bit := all.Ref(int(hash/32)), uint32(1)<<(hash%32)
		m.once, m.again = m.once|bit, m.again|m.once&bit
	}
}

//go:noinline
func setSuspectsAside(all unchecked.View[marks], bars []bar, shift uint, suspects unchecked.View[bar]) (kept int) {
	front := unchecked.Of(bars)
	for i, b := range bars {
		hash := value.Hash(b.value) >> (shift & 63)
		*front.Ref(kept), *suspects.Ref(i - kept) = b, b
		kept += int(^all.At(int(hash/32)).again >> (hash % 32) & 1)
	}
	return kept
}
