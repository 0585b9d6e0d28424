package parquet

import (
	"math/bits"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/source/decode"
)

// dictionary is a chunk's distinct values. One that may fail the file, or count as evidence,
// is decoded only when a row has it.
type dictionary struct {
	cells
	content []byte
	// decoded has each entry as decoder read it, and more up to a power of two, which stay undecoded.
	decoded []value.Value
	decoder *decode.Decoder
	planes  planes
}

// indexBits is enough for an index past the last entry.
func (d *dictionary) indexBits() uint { return uint(bits.Len(uint(d.count))) }

// undecoded is no value of any type.
const undecoded = value.Missing - 1

// lookUp decodes a block of indexes. It reports whether the dictionary has them all.
func (c *column) lookUp(d *decode.Decoder, out []value.Value) (failed []decode.Failed, ok bool) {
	dict := &c.dictionary
	// Where few rows share an entry, the decoder's memory of earlier row groups saves more than the dictionary does.
	const fewRows = 8
	if c.field.convert == nil && fewRows*int64(dict.count) > c.pages.meta.NumValues && c.count > 0 && int(slices.Max(c.entries)) < dict.count {
		return c.decodeTexts(d, out), true
	}
	if dict.decoder != d {
		c.beginDictionary(d)
	}
	if c.indexes.width > dict.indexBits() {
		for i, entry := range c.entries {
			c.entries[i] = min(entry, uint32(dict.count))
		}
	}
	values := c.room(out)
	defer c.spread(out)
	if c.repeats && dict.decoded[c.entries[0]] != undecoded {
		value.Fill(values, dict.decoded[c.entries[0]])
		return nil, true
	}
	dict.gather(values, c.entries)
	if value.Count(values, undecoded) == 0 {
		return nil, true
	}
	dict.planes.current = false
	c.pending = value.Sized(c.pending, len(values))
	for _, i := range c.pending[:value.Matching(c.pending, values, undecoded, value.False)] {
		entry := int(c.entries[i])
		values[i] = dict.decoded[entry]
		if values[i] != undecoded {
			continue
		}
		if entry >= dict.count {
			value.Fill(values, value.Missing)
			return nil, false
		}
		row := c.rowOf(int(i))
		again, err := c.decodeOne(d, row, dict.at(entry), values[i:i+1])
		if err != nil {
			failed = append(failed, decode.Failed{Row: row, ParseError: err})
		} else if !again {
			dict.decoded[entry] = values[i]
		}
	}
	return failed, true
}

// beginDictionary takes the entries that are no news to the decoder, which are mostly all after the first row group.
func (c *column) beginDictionary(d *decode.Decoder) {
	dict := &c.dictionary
	dict.decoded, dict.decoder = value.Sized(dict.decoded, 1<<dict.indexBits()), d
	dict.planes.current = false
	value.Fill(dict.decoded, undecoded)
	for first := 0; first < dict.count; first += blockRows {
		count := min(blockRows, dict.count-first)
		switch out := dict.decoded[first:][:count]; {
		case c.field.isByteArrays():
			d.Known(dict.fields(first, count), out)
		case c.field.convert != nil && dict.width > 0:
			c.dense = value.Sized(c.dense, count)
			converted := c.field.convert(d.Pool(), dict.data[first*dict.width:][:count*dict.width], c.dense)
			d.KnownValues(c.field.typ, c.dense[:converted], out)
		}
	}
}

func (c *column) decodeOne(d *decode.Decoder, row int, raw []byte, out []value.Value) (again bool, err *decode.ParseError) {
	switch {
	case c.field.convert == nil:
		out[0], again, err = d.Text(row, c.text(raw))
	case c.field.convert(d.Pool(), raw, out) == 1:
		out[0], again, err = d.Value(row, c.field.typ, out[0])
	default:
		out[0], err = value.Missing, d.Refuse(c.field.explainInvalid(raw))
	}
	return again, err
}
