package value

import (
	"slices"

	"aerostat/shared/data/unchecked"
)

// AppendTexts appends the bytes of some entries, and fills ends with where each ends in the result.
func (p *Pool) AppendTexts(dst []byte, entries, ends []Value) []byte {
	const short = 16 // texts up to this long are copied with no call
	p.data = slices.Grow(p.data, short)
	data, offsets, ends := unchecked.Of(p.data), p.ends, ends[:len(entries)]
	dst = slices.Grow(dst, short*len(entries))
	out, at := unchecked.Of(dst), len(dst)
	for i, entry := range entries {
		start, end := int(offsets[entry]), int(offsets[entry+1])
		if end-start <= short {
			*unchecked.Block(out, at) = *unchecked.Block(data, start)
		} else {
			dst = slices.Grow(append(dst[:at], p.data[start:end]...), short*(len(entries)-i))
			out = unchecked.Of(dst)
		}
		at += end - start
		ends[i] = Value(at)
	}
	return dst[:at]
}
