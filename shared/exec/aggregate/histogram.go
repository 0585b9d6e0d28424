package aggregate

import (
	"encoding/binary"
	"math"
	"slices"

	"aerostat/shared/data/value"
)

// histogram has each group's values. They are listed as they come; but while there are many rows and few
// possible pairs of a group and a value, as with readings, they are counted in a grid. Merged ones stay encoded.
type histogram struct {
	ordering
	lists lists
	grid  grid
	parts partLists
	// overflow has the groups that Merge has been given too many values of to hold, if there is room for them elsewhere.
	overflow *overflow
	merged   merging

	// unread and bars are what is left of the group that is being read. Append leaves some there if it writes inParts.
	unread  unread
	bars    []bar
	inParts bool
	// Where combining equal values has saved little, uncombined counts down the values that go without.
	uncombined int

	codec   *partCodec
	counter counter
	loaded  loaded
}

// bar is a value, and how often it was seen.
type bar struct {
	value value.Value
	count uint64
}

type unread struct {
	list list
	part uint32
}

// merging is how much of its last group Merge has been given.
type merging struct {
	group       uint32
	bars, bytes uint64
}

// partHeader is the bytes of the length that leads a part in a record.
const partHeader = 4

// A merge holds up to this much of one group before it turns to its overflow.
const mostHeldBars, mostHeldBytes = 1 << 17, 1 << 20

func newHistogram(pool *value.Pool, call parameters) *histogram {
	t := call.types[0]
	return &histogram{ordering: ordering{pool, t}, grid: grid{typ: t}, codec: newPartCodec(t)}
}

func appendSingles(bars []bar, values []value.Value) []bar {
	bars = slices.Grow(bars, len(values))
	added := bars[len(bars):][:len(values)]
	for i, v := range values {
		added[i] = bar{v, 1}
	}
	return bars[:len(bars)+len(values)]
}

func (h *histogram) Resize(groups int) {
	h.lists.resize(groups)
	if groups == 0 {
		h.merged = merging{}
		h.grid.reset()
		h.parts.reset()
		h.overflow.reset()
	}
}

func (h *histogram) Bytes() int { return h.lists.bytes() + h.grid.bytes() + h.parts.bytes() }

func (h *histogram) Add(groups []uint32, args [][]value.Value) {
	column := args[0][:len(groups)]
	if h.grid.add(groups, column, len(h.lists.byGroup)) {
		return
	}
	var part []byte
	for g := range h.grid.groups() { // of a grid that has just been outgrown
		h.bars = h.grid.appendBars(h.bars[:0], uint32(g))
		if len(h.bars) > 0 {
			part = h.codec.append(part[:0], h.pool, h.bars)
			h.parts.add(uint32(g), part)
		}
	}
	h.grid.drop()
	h.lists.add(groups, column)
}

func (h *histogram) startReading(g uint32) {
	h.unread, h.bars = unread{h.lists.byGroup[g], h.parts.lastOf(g)}, h.grid.appendBars(h.bars[:0], g)
}

// read decodes more of the group, until there are enough bars or no more. A value may come in several.
func (h *histogram) read(enough int) {
	for len(h.bars) < enough && h.unread.list.start != 0 {
		var chunk []value.Value
		chunk, h.unread.list = h.lists.cut(h.unread.list)
		h.bars = appendSingles(h.bars, chunk)
	}
	for len(h.bars) < enough && h.unread.part != 0 {
		var part []byte
		part, h.unread.part = h.parts.cut(h.unread.part)
		h.bars = h.codec.appendBars(h.bars, h.pool, part)
	}
}

func (h *histogram) hasRest() bool {
	return len(h.bars) > 0 || h.unread.list.start != 0 || h.unread.part != 0
}

// Append writes a part, led by its length. If the histogram writes in parts, it leaves the rest of a large group to appendPart.
func (h *histogram) Append(dst []byte, g uint32) []byte {
	if h.overflow.of(g) != nil { // only ever in a set, which writes its parts
		h.unread, h.bars = unread{}, h.bars[:0]
	} else {
		h.startReading(g)
	}
	return h.appendPart(dst)
}

func (h *histogram) appendPart(dst []byte) []byte {
	if !h.inParts {
		h.read(math.MaxInt)
	} else if len(h.bars) == 0 || h.unread != (unread{}) && len(h.bars) < largestChunk {
		h.read(partBars - largestChunk)
		h.combineIfRepeating()
	}
	count, start := len(h.bars), len(dst)
	dst = append(dst, 0, 0, 0, 0)
	if count == 0 {
		return dst
	}
	if h.inParts {
		count = h.codec.fitting(h.pool, h.bars)
	}
	dst = h.codec.append(dst, h.pool, h.bars[:count])
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-partHeader))
	// Order does not matter, so the last bars take the place of those that were written.
	left := len(h.bars) - count
	copy(h.bars, h.bars[max(count, left):])
	h.bars = h.bars[:left]
	return dst
}

// combineIfRepeating makes one bar of equal values, unless that has lately saved less than a quarter.
func (h *histogram) combineIfRepeating() {
	before := len(h.bars)
	if before <= 2 {
		return
	}
	if h.uncombined > 0 {
		h.uncombined -= before
		return
	}
	h.bars = h.counter.combine(h.bars)
	if 4*len(h.bars) > 3*before {
		h.uncombined = 32 * before
	}
}

func (h *histogram) Merge(g uint32, src []byte) []byte {
	end := partHeader + int(binary.LittleEndian.Uint32(src))
	part := src[partHeader:end]
	if len(part) == 0 {
		return src[end:]
	}
	if h.merged.group != g {
		h.merged = merging{group: g}
	}
	_, bars, _ := sizeOfPart(part)
	h.merged.bars, h.merged.bytes = h.merged.bars+bars, h.merged.bytes+uint64(len(part))
	if h.overflow != nil && (h.merged.bars > mostHeldBars || h.merged.bytes > mostHeldBytes) {
		h.spool(g).add(part)
	} else {
		h.parts.add(g, part)
	}
	return src[end:]
}

// spool returns where a large group's values go. A new one starts with those that were held.
func (h *histogram) spool(g uint32) *spool {
	if large := h.overflow.of(g); large != nil {
		return large
	}
	large := h.overflow.open(g, h.codec)
	for link := h.parts.lastOf(g); link != 0; {
		var part []byte
		part, link = h.parts.cut(link)
		large.add(part)
	}
	return large
}

// distribution is one group's values that are not missing.
type distribution interface {
	count() uint64
	// pairAt gives the value that has rank values before it, and the next, if there is one.
	pairAt(into *value.Pool, rank uint64) (v, next value.Value)
	// eachDistinct visits each value once, with its count. Bars are valid during the call, in the pool given.
	eachDistinct(visit func(*value.Pool, []bar))
}

// distribution is valid until the histogram's next use.
func (h *histogram) distribution(g uint32) distribution {
	if large := h.overflow.of(g); large != nil {
		return large
	}
	h.startReading(g)
	h.read(math.MaxInt)
	h.loaded.h = h
	return &h.loaded
}

// loaded is the distribution of a group whose bars the histogram has all read.
type loaded struct {
	h       *histogram
	scratch []bar
}

func (l *loaded) count() uint64 { return totalOf(l.h.bars) }

func (l *loaded) pairAt(_ *value.Pool, rank uint64) (v, next value.Value) {
	return l.h.pairAt(l.h.bars, rank, &l.scratch)
}

func (l *loaded) eachDistinct(visit func(*value.Pool, []bar)) {
	visit(l.h.pool, l.h.counter.combine(l.h.bars))
}

func totalOf(bars []bar) (total uint64) {
	for _, b := range bars {
		total += b.count
	}
	return total
}
