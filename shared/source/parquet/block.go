package parquet

import (
	"bytes"
	"encoding/csv"
	"strings"

	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/decode"
	"aerostat/shared/source/scan"
)

// block is the rows that the scan's columns have taken. Its lines are the rows' numbers.
type block struct {
	columns []column
	rows    int
	above   int64
	// damaged is a column whose page turned out to be damaged while it was decoded.
	damaged *column
}

func (b *block) Len() int                         { return b.rows }
func (b *block) Offset(row int) int               { return row }
func (b *block) Line(offset int) int64            { return b.above + int64(offset) + 1 }
func (b *block) NonRow(int) (decode.BadRow, bool) { return decode.BadRow{}, false }

func (b *block) Decode(i int, d *decode.Decoder, out []value.Value) (failed []decode.Failed) {
	switch c := &b.columns[i]; {
	case c.indexed:
		var ok bool
		failed, ok = c.lookUp(d, out)
		if !ok {
			b.damaged = c
		}
		return failed
	case c.field.convert == nil:
		return c.decodeTexts(d, out)
	default:
		return c.convert(d, out)
	}
}

// BadRow shows the columns that are read, as a line of CSV.
func (b *block) BadRow(row, column int, err *decode.ParseError) decode.BadRow {
	bad, pool := decode.BadRow{Offset: row, Err: err}, value.NewPool()
	var texts []string
	for i := range b.columns {
		c := &b.columns[i]
		if c.field == nil {
			continue
		}
		text := c.show(pool, row)
		texts = append(texts, strings.ToValidUTF8(text, "\uFFFD"))
		if i == column {
			bad.Column, bad.Value = source.Label(c.field.name), source.Quote([]byte(text))
		}
	}
	var line bytes.Buffer
	_ = csv.NewWriter(&line).WriteAll([][]string{texts}) // a buffer cannot fail
	bad.Text = bytes.TrimSuffix(line.Bytes(), []byte("\n"))
	return bad
}

func (c *column) show(pool *value.Pool, row int) string {
	var v [1]value.Value
	switch raw, present := c.raw(row); {
	case !present:
		return ""
	case c.field.convert == nil:
		return string(c.text(raw))
	case c.field.convert(pool, raw, v[:]) == 0:
		text, _ := c.field.explainInvalid(raw)
		return text
	}
	return string(pool.Format(nil, c.field.typ, v[0]))
}

// isByteArrays holds for a field whose texts are stored as they are, each with its own length.
func (f *field) isByteArrays() bool { return f.convert == nil && f.spell == nil && f.width == 0 }

// text is good until the next call.
func (c *column) text(raw []byte) []byte {
	if c.field.spell == nil {
		return raw
	}
	return c.spell(raw)
}

func (c *column) spell(raw []byte) []byte {
	c.spelt = c.field.spell(c.spelt[:0], raw)
	return c.spelt
}

// decodeTexts shows the block's texts to the decoder, which has its own ways to know one that it has met.
func (c *column) decodeTexts(d *decode.Decoder, out []value.Value) []decode.Failed {
	switch {
	case !c.field.isByteArrays() || c.count == 0:
		texts := d.NewTexts()
		for row := range out {
			raw, present := c.raw(row)
			if present {
				raw = c.text(raw)
			}
			texts.Add(raw)
		}
		return d.Listed(texts, out)
	case !c.indexed && !c.hasNulls:
		return d.Fields(c.values.fields(c.first, c.count), out)
	}
	from := &c.values
	if c.indexed {
		from = &c.dictionary.cells
	}
	c.edges = value.Sized(c.edges, 2*len(out))
	for row, i := 0, 0; row < len(out); row++ {
		if c.hasNulls && !c.present.has(row) {
			c.edges[2*row], c.edges[2*row+1] = 0, 1
			continue
		}
		at := c.first + i
		if c.indexed {
			at = int(c.entries[i])
		}
		c.edges[2*row], c.edges[2*row+1] = from.edges[2*at], from.edges[2*at+1]
		i++
	}
	return d.Fields(scan.Column{Data: from.data[:cap(from.data)], Edges: c.edges, Stride: 2, Rows: len(out)}, out)
}

func (c *column) convert(d *decode.Decoder, out []value.Value) (failed []decode.Failed) {
	cells, values := &c.values, c.room(out)
	for i := 0; i < c.count; {
		raw, end := cells.at(c.first+i), i+1
		if cells.width > 0 {
			raw, end = cells.data[(c.first+i)*cells.width:(c.first+c.count)*cells.width], c.count
		}
		i += c.field.convert(d.Pool(), raw, values[i:end])
		if i == end {
			continue
		}
		if err := d.Refuse(c.field.explainInvalid(cells.at(c.first + i))); err != nil {
			failed = append(failed, decode.Failed{Row: c.rowOf(i), ParseError: err})
		}
		values[i] = value.Missing
		i++
	}
	c.spread(out)
	return append(failed, d.Values(c.field.typ, out)...)
}

// room is where the block's values go, before spread puts them in their rows.
func (c *column) room(out []value.Value) []value.Value {
	if !c.hasNulls {
		return out
	}
	c.dense = value.Sized(c.dense, blockRows+spreadSlack)
	return c.dense[:c.count]
}

func (c *column) spread(out []value.Value) {
	if c.hasNulls {
		spread(out, c.dense, &c.present)
	}
}
