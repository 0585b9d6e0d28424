package decode

import (
	"math/bits"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

// unplain sets the top bit of each byte but letters, digits and -./:_ which mean the same in every encoding
// and format, and are neither quotes, escapes nor padding.
func unplain(word uint64) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	seven := word &^ tops
	lower := seven | 0x20*ones
	// Adding 0x80 less a bound carries into the top bit of each byte that reaches the bound.
	figures := (seven + (0x80-'-')*ones) ^ (seven + (0x80-';')*ones)
	letters := (lower + (0x80-'a')*ones) ^ (lower + (0x80-'{')*ones)
	return (word | ((seven^'_'*ones)+0x7f*ones)&^(figures|letters)) & tops
}

// readsPlainText reports whether a field of plain bytes that is no marker is its own value.
func (d *Decoder) readsPlainText() bool {
	return d.typ == value.Text && d.proof == nil && !d.rewrites() && d.rules.Pattern == nil && len(d.rules.Missing) == 0
}

// carry is room for carriedRun.
type carry struct {
	texts []byte
	ends  []uint32
}

// carriedRun is for texts that seldom repeat, and that nothing compares.
func (d *Decoder) carriedRun(fields *scan.Column, out []value.Value, row int) int {
	const roomPerRow = 256 // a wide table's blocks have few rows
	c := &d.carry
	c.texts, c.ends = value.Sized(c.texts, min(roomPerRow*len(out), scan.BlockBytes)), value.Sized(c.ends, len(out)-row)
	ends := c.ends[:copyPlain(c.texts, c.ends, fields, row)]
	if len(ends) == 0 {
		return row
	}
	first := d.pool.StoreAll(c.texts[:ends[len(ends)-1]], ends)
	start := uint32(0)
	for i, end := range ends {
		v := first + value.Value(i)
		if end == start {
			v = value.Missing
		}
		out[row+i], start = v, end
	}
	return row + len(ends)
}

// copyPlain joins fields, from a row on, while they are plain or empty, and there is room. It returns their number.
func copyPlain(texts []byte, ends []uint32, fields *scan.Column, row int) (n int) {
	const stretch = 32 // what is copied past a field that is not plain is copied again
	for at := uint32(0); n < len(ends); at = ends[n-1] {
		some := ends[n:min(n+stretch, len(ends))]
		joined := join(texts, at, some, fields, row+n)
		if joined == 0 {
			break
		}
		plainEnd := at + uint32(plainLength(texts[at:some[joined-1]]))
		for joined > 0 && some[joined-1] > plainEnd {
			joined--
		}
		n += joined
		if joined < len(some) {
			break
		}
	}
	return n
}

// join copies fields to texts, up to the first that is a marker or too long.
func join(texts []byte, end uint32, ends []uint32, fields *scan.Column, row int) int {
	const step = 16
	data, edges, stride := unchecked.Of(fields.Data), unchecked.Of(fields.Edges), fields.Stride
	for i, edge := 0, row*stride; i < len(ends); i, edge = i+1, edge+stride {
		start := edges.At(edge)
		length := edges.At(edge+1) - start - 1
		if int(end+length)+step > len(texts) || length-1 < longestMarker && cell.IsMarker(fields.Field(row+i)) {
			return i
		}
		*unchecked.Block(unchecked.Of(texts), int(end)) = *unchecked.Block(data, int(start))
		if length > step {
			copy(texts[end:], fields.Data[start:start+length])
		}
		end += length
		ends[i] = end
	}
	return len(ends)
}

const longestMarker = uint32(len("null"))

// plainLength counts the plain bytes at the start of a text, which can be read past its end.
func plainLength(text []byte) int {
	for at := 0; at < len(text); at += 8 {
		if others := unplain(unchecked.Word(unchecked.Of(text), uint32(at))); others != 0 {
			return min(at+bits.TrailingZeros64(others)/8, len(text))
		}
	}
	return len(text)
}

func isPlain(field []byte) bool {
	return len(field) > 0 && plainLength(field) == len(field) && (len(field) > int(longestMarker) || !cell.IsMarker(field))
}
