package columnar

import (
	"context"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/store"
)

// Decoder keeps memory from one batch to the next. Its zero value is ready.
type Decoder struct {
	// Carried, if set, says of each column whether its texts are stored in the pool, and not interned.
	Carried []bool

	encoded Encoded
	rows    Buffer
	entries []value.Value
	ends    []uint32
}

// Decode gives an encoded batch's rows in a pool. They are valid until the next call.
func (d *Decoder) Decode(pool *value.Pool, types []value.Type, src []byte) *value.Batch {
	whole := d.encoded.Parse(types, src)
	return d.DecodePieces(pool, Piece{whole, 0, whole.Rows})
}

// DecodePieces is Decode for one or more pieces, whose rows it puts one after another.
func (d *Decoder) DecodePieces(pool *value.Pool, pieces ...Piece) *value.Batch {
	d.rows.Reset()
	d.rows.extend(pool, len(pieces[0].columns), RowsIn(pieces))
	for i, column := range d.rows.Columns {
		stored := pool.IsScratch() || d.Carried != nil && d.Carried[i]
		for _, p := range pieces {
			d.decodeColumn(column[:p.To-p.From], pool, &p.columns[i], p, stored)
			column = column[p.To-p.From:]
		}
	}
	return &d.rows.Batch
}

func (d *Decoder) decodeColumn(out []value.Value, pool *value.Pool, c *encodedColumn, p Piece, stored bool) {
	c.words.read(out, p.From)
	first, end := value.Value(0), value.Value(c.entries)
	if end > 0 && len(out) < p.Rows && c.typ == value.Text {
		used := boundsOf(out)
		first, end = used.least, used.most+1
	}
	if end == 0 {
		return
	}
	d.entries, d.ends = value.Sized(d.entries, int(end-first)), value.Sized(d.ends, int(end-first))
	c.ends.read(d.entries, int(first))
	start := c.startOf(first)
	if stored && c.typ == value.Text {
		for i, at := range d.entries {
			d.ends[i] = uint32(at - start)
		}
		shift := pool.StoreAll(c.texts[start:c.startOf(end)], d.ends) - first
		for row, v := range out {
			out[row] = v + shift&^(v>>63) // a missing value, the only negative one, stays
		}
		return
	}
	for i, at := range d.entries {
		d.entries[i], start = pool.Intern(c.texts[start:at]), at
	}
	for row, v := range out {
		if entry, pooled := entryOf(c.typ, v); pooled {
			out[row] = wordOf(c.typ, d.entries[entry-first])
		}
	}
}

// Read visits the batches of some segments in turn. It asks for the pool before each.
func (d *Decoder) Read(ctx context.Context, st store.Store, segments []shuffle.Segment, types []value.Type, pool func() *value.Pool, visit func(*value.Batch) error) error {
	return shuffle.Scan(ctx, st, segments, func(_, encoded []byte) error { return visit(d.Decode(pool(), types, encoded)) })
}
