package aggregate

import (
	"encoding/binary"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
)

// A part is some bars, encoded: how many values they stand for and how many they are, as varints, and then
// a batch by column. That has their values and, unless each was seen once, their counts. A few bars are simply written
// one after another, each value with its count.
const (
	fewBars = 8
	// partBars and partBytes end a part, where a group is written in several, so that a merge of many runs holds little of each.
	partBars  = 1 << 13
	partBytes = 64 << 10
)

func sizeOfPart(part []byte) (total, bars uint64, batch []byte) {
	total, part = cutUvarint(part)
	bars, part = cutUvarint(part)
	return total, bars, part
}

// partCodec keeps memory from one part to the next.
type partCodec struct {
	types   [2]value.Type
	columns [2][]value.Value
	batch   value.Batch
	encoder columnar.Encoder
	decoder columnar.Decoder
	parsed  columnar.Encoded
}

func newPartCodec(t value.Type) *partCodec { return &partCodec{types: [2]value.Type{t, value.Place}} }

func columnsOfPart(total, bars uint64) int { return 1 + int(value.FromBool(total != bars)) }

func (c *partCodec) append(dst []byte, pool *value.Pool, bars []bar) []byte {
	if len(bars) <= fewBars {
		dst = append(binary.AppendUvarint(dst, totalOf(bars)), byte(len(bars)))
		for _, b := range bars {
			dst = binary.AppendUvarint(pool.Append(dst, c.types[0], b.value), b.count)
		}
		return dst
	}
	values, total := value.Sized(c.columns[0], len(bars)), uint64(0)
	for i, b := range bars {
		values[i], total = b.value, total+b.count
	}
	c.columns[0] = values
	columns := columnsOfPart(total, uint64(len(bars)))
	if columns > 1 {
		c.columns[1] = value.Sized(c.columns[1], len(bars))
		for i, b := range bars {
			c.columns[1][i] = value.Value(b.count)
		}
	}
	c.batch = value.Batch{Pool: pool, Columns: c.columns[:], Rows: len(bars)}
	return c.encoder.Append(binary.AppendUvarint(binary.AppendUvarint(dst, total), uint64(len(bars))), c.types[:columns], &c.batch)
}

// appendBars decodes a part into a pool.
func (c *partCodec) appendBars(bars []bar, pool *value.Pool, part []byte) []bar {
	total, count, encoded := sizeOfPart(part)
	if count <= fewBars {
		for range count {
			var b bar
			b.value, encoded = pool.Read(c.types[0], encoded)
			b.count, encoded = cutUvarint(encoded)
			bars = append(bars, b)
		}
		return bars
	}
	batch := c.decoder.Decode(pool, c.types[:columnsOfPart(total, count)], encoded)
	bars = appendSingles(bars, batch.Columns[0])
	if len(batch.Columns) > 1 {
		added := bars[len(bars)-batch.Rows:]
		for i, times := range batch.Columns[1] {
			added[i].count = uint64(times)
		}
	}
	return bars
}

// appendSample is appendBars for every stride-th bar from the first that is asked for. It returns the next part's first.
func (c *partCodec) appendSample(bars []bar, pool *value.Pool, part []byte, first, stride uint64) (_ []bar, next uint64) {
	total, count, encoded := sizeOfPart(part)
	if count <= fewBars {
		all := c.appendBars(nil, pool, part)
		for next = first; next < count; next += stride {
			bars = append(bars, all[next])
		}
		return bars, next - count
	}
	batch := c.parsed.Parse(c.types[:columnsOfPart(total, count)], encoded)
	for next = first; next < count; next += stride {
		b := bar{batch.At(pool, 0, int(next)), 1}
		if total != count {
			b.count = uint64(batch.At(pool, 1, int(next)))
		}
		bars = append(bars, b)
	}
	return bars, next - count
}

// fitting says how many of the first bars make a part.
func (c *partCodec) fitting(pool *value.Pool, bars []bar) int {
	bars = bars[:min(len(bars), partBars)]
	for i, bytes := 0, 0; i < len(bars) && pool.Len() > 0; i++ {
		if bytes > partBytes {
			return i
		}
		if v := bars[i].value; c.types[0] == value.Text {
			bytes += len(pool.Text(v))
		} else if c.types[0] == value.Number && v.Tag() == value.Tags {
			bytes += pool.Digits(v)
		}
	}
	return len(bars)
}

// partLists has a list of parts for each group.
type partLists struct {
	last  []uint32 // by group: an index of links, from 1
	links []partLink
	data  []byte
}

type partLink struct{ start, end, previous uint32 }

func (p *partLists) reset() { p.last, p.links, p.data = p.last[:0], p.links[:0], p.data[:0] }

func (p *partLists) bytes() int { return 4*len(p.last) + 12*len(p.links) + len(p.data) }

func (p *partLists) lastOf(g uint32) uint32 {
	if int(g) >= len(p.last) {
		return 0
	}
	return p.last[g]
}

func (p *partLists) add(g uint32, part []byte) {
	p.last = value.Resized(p.last, max(len(p.last), int(g)+1))
	p.links = append(p.links, partLink{uint32(len(p.data)), uint32(len(p.data) + len(part)), p.last[g]})
	p.data, p.last[g] = append(p.data, part...), uint32(len(p.links))
}

func (p *partLists) cut(link uint32) (part []byte, rest uint32) {
	l := p.links[link-1]
	return p.data[l.start:l.end], l.previous
}
