package decode

import (
	"math/bits"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

// shortCache finds short spellings by their bytes. It has buckets of two, and a newcomer may push one out.
type shortCache struct {
	entries []shortEntry
	shift   uint
	words   int // in the longest spelling
}

// shortEntry is a field of up to 24 bytes. Its bytes are XORed with LF, in which no field can end, and
// padded with zeros. A free entry is therefore the empty field, which is always missing.
// The assembly kernel knows this layout, and the hash.
type shortEntry struct {
	spelling
	meaning value.Value
}

type spelling struct{ first, second, third uint64 }

const (
	lineFeeds    = 0x0a0a0a0a0a0a0a0a
	shortField   = 24
	firstFactor  = 0x9e3779b97f4a7c15
	secondFactor = 0xc2b2ae3d27d4eb4f
	thirdFactor  = 0x165667b19e3779f9
)

// fieldMasks keep the first n bytes of a spelling.
var fieldMasks = func() (masks [shortField + 1][4]uint64) {
	for n := range masks {
		masks[n] = [4]uint64{scan.PrefixMasks[n], scan.PrefixMasks[max(n-8, 0)], scan.PrefixMasks[max(n-16, 0)]}
	}
	return masks
}()

// resize keeps what fits. The size is a power of two.
func (r *shortCache) resize(size int) {
	old := r.entries
	r.entries, r.shift = make([]shortEntry, size), uint(bits.LeadingZeros64(uint64(size-1)))
	for i := range r.entries {
		r.entries[i].meaning = value.Missing
	}
	for _, s := range old {
		if s.spelling != (spelling{}) {
			r.put(s)
		}
	}
}

func (r *shortCache) slot(s spelling) int {
	return int((s.first*firstFactor + s.second*secondFactor + s.third*thirdFactor) >> (r.shift & 63))
}

func (s spelling) differs(other *spelling) bool {
	return (s.first^other.first)|(s.second^other.second)|(s.third^other.third) != 0
}

// spell gives one word of a field.
func spell(data unchecked.View[byte], start, length, word uint32) uint64 {
	return (unchecked.Word(data, start+8*word) ^ lineFeeds) & fieldMasks[length][word]
}

// add takes a field of a block, which can be read past its end.
func (r *shortCache) add(field []byte, meaning value.Value) {
	data, length := unchecked.Of(field), uint32(len(field))
	r.words = max(r.words, (len(field)+7)/8)
	r.put(shortEntry{spelling{spell(data, 0, length, 0), spell(data, 0, length, 1), spell(data, 0, length, 2)}, meaning})
}

func (r *shortCache) put(s shortEntry) {
	slot := r.slot(s.spelling)
	if r.entries[slot].spelling != (spelling{}) {
		slot ^= 1
	}
	r.entries[slot] = s
}

// findPortable fills out from a row on, up to the first field that it does not have, and returns that row.
func (r *shortCache) findPortable(fields *scan.Column, out []value.Value, row int) int {
	if r.words <= 1 {
		return r.findNarrow(fields, out, row)
	}
	data, edges, entries := unchecked.Of(fields.Data), unchecked.Of(fields.Edges), unchecked.Of(r.entries)
	stride := fields.Stride
	for edge := row * stride; uint(row) < uint(len(out)); row, edge = row+1, edge+stride {
		start := edges.At(edge)
		length := edges.At(edge+1) - start - 1
		if length > shortField {
			break
		}
		s := spelling{spell(data, start, length, 0), spell(data, start, length, 1), spell(data, start, length, 2)}
		slot := r.slot(s)
		found := entries.Ref(slot)
		if s.differs(&found.spelling) {
			found = entries.Ref(slot ^ 1)
			if s.differs(&found.spelling) {
				break
			}
		}
		out[row] = found.meaning
	}
	return row
}

// findNarrow is findPortable while every spelling fits in one word.
func (r *shortCache) findNarrow(fields *scan.Column, out []value.Value, row int) int {
	data, edges, entries := unchecked.Of(fields.Data), unchecked.Of(fields.Edges), unchecked.Of(r.entries)
	stride, shift, masks := fields.Stride, r.shift&63, &scan.PrefixMasks
	for edge := row * stride; uint(row) < uint(len(out)); row, edge = row+1, edge+stride {
		start := edges.At(edge)
		length := edges.At(edge+1) - start - 1
		if length > 8 {
			break
		}
		first := (unchecked.Word(data, start) ^ lineFeeds) & masks[length]
		slot := int(first * firstFactor >> shift)
		found := entries.Ref(slot)
		if found.first != first {
			if found = entries.Ref(slot ^ 1); found.first != first {
				break
			}
		}
		out[row] = found.meaning
	}
	return row
}
