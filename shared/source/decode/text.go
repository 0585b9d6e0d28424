package decode

import (
	"encoding/binary"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

// unplain sets the top bit of each byte but letters, digits and -./:_ which mean the same in every encoding
// and format, and are neither quotes, escapes nor padding.
func unplain(word uint64) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	within := func(seven, least, greatest uint64) uint64 {
		return (seven + (0x80-least)*ones) &^ (seven + (0x7f-greatest)*ones)
	}
	seven := word &^ tops
	return (word | ^(within(seven, '-', ':') | within(seven|0x20*ones, 'a', 'z') | within(seven, '_', '_'))) & tops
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
	c := &d.carry
	c.texts, c.ends = value.Sized(c.texts, scan.BlockBytes), value.Sized(c.ends, len(out)-row)
	ends := c.ends[:copyPlain(c.texts, c.ends, fields, row)]
	if len(ends) == 0 {
		return row
	}
	first := d.pool.StoreAll(c.texts[:ends[len(ends)-1]], ends)
	for i := range ends {
		out[row+i] = first + value.Value(i)
	}
	return row + len(ends)
}

// copyPlain joins fields, from a row on, while they are plain and there is room. It returns their number.
func copyPlain(texts []byte, ends []uint32, fields *scan.Column, row int) int {
	const step = 16
	data, edges, stride, end := unchecked.Of(fields.Data), unchecked.Of(fields.Edges), fields.Stride, uint32(0)
	for i, edge := 0, row*stride; i < len(ends); i, edge = i+1, edge+stride {
		start := edges.At(edge)
		length := edges.At(edge+1) - start - 1
		if int(end+length)+step > len(texts) || length <= longestMarker && !isPlain(fields.Field(row+i)) {
			return i
		}
		for at := uint32(0); at < length; at += step {
			low, high, masks := unchecked.Word(data, start+at), unchecked.Word(data, start+at+8), &fieldMasks[min(length-at, step)]
			if unplain(low)&masks[0]|unplain(high)&masks[1] != 0 {
				return i
			}
			to := texts[end+at:][:step]
			binary.LittleEndian.PutUint64(to, low)
			binary.LittleEndian.PutUint64(to[8:], high)
		}
		end += length
		ends[i] = end
	}
	return len(ends)
}

const longestMarker = uint32(len("null"))

// isPlain takes a field of a block, which can be read past its end.
func isPlain(field []byte) bool {
	for at := 0; at < len(field); at += 8 {
		if unplain(unchecked.Word(unchecked.Of(field), uint32(at)))&scan.PrefixMasks[min(len(field)-at, 8)] != 0 {
			return false
		}
	}
	return len(field) > 0 && (len(field) > int(longestMarker) || !cell.IsMarker(field))
}
