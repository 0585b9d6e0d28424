package value

import (
	"slices"

	"aerostat/shared/data/unchecked"
)

// AppendTexts appends the bytes of some entries, and fills ends with where each ends in the result.
func (p *Pool) AppendTexts(dst []byte, entries, ends []Value) []byte {
	// Waits for memory overlap best in short loops, so the first only finds the texts.
	offsets, ends, length := p.ends, ends[:len(entries)], 0
	for i, entry := range entries {
		start, end := offsets[entry], offsets[entry+1]
		ends[i], length = Value(start)<<32|Value(end-start), length+int(end-start)
	}
	const block = 16
	p.data, dst = slices.Grow(p.data, block), slices.Grow(dst, length+block)
	data, out, at := unchecked.Of(p.data), unchecked.Of(dst), len(dst)
	for i, found := range ends {
		start, size := int(uint64(found)>>32), int(uint32(found))
		*unchecked.Block(out, at) = *unchecked.Block(data, start)
		for done := block; done < size; done += block {
			*unchecked.Block(out, at+done) = *unchecked.Block(data, start+done)
		}
		at += size
		ends[i] = Value(at)
	}
	return dst[:at]
}
