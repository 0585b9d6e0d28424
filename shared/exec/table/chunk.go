package table

import (
	"context"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/exec/sorting"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// Chunk is some consecutive rows, still encoded, so that any goroutine can decode them into its own pool.
type Chunk struct {
	format *sorting.Format
	// It has records of groups, or else pieces of batches to merge. Of their rows, it is those from one up to another.
	records  *sorting.Records
	pieces   []columnar.Piece
	from, to int
}

// Len is the number of rows.
func (c Chunk) Len() int { return c.to - c.from }

// Slice gives the rows from one index up to another.
func (c Chunk) Slice(from, to int) Chunk {
	c.from, c.to = c.from+from, c.from+to
	return c
}

// Release lets later chunks use the memory. Call it at most once for each that Chunks gave, in their order.
func (c Chunk) Release() {
	columnar.Release(c.pieces)
	if c.records != nil {
		c.records.Release()
	}
}

// Chunks visits the rows in order. The visitor may keep a chunk, and may return ErrEnough.
func (t Table) Chunks(ctx context.Context, st store.Store, visit func(Chunk) error) error {
	if t.Len() == 0 {
		return nil
	}
	t = t.Slice(0, t.Len())
	// From and to are counted from the start of what is still to be read.
	from, to := t.offset(), t.offset()+t.Len()
	return operator.IgnoreEnough(t.allChunks(ctx, st, func(chunk Chunk) error {
		rows := int64(chunk.Len())
		if from < rows {
			if err := visit(chunk.Slice(int(from), int(min(to, rows)))); err != nil {
				return err
			}
		}
		from, to = max(from-rows, 0), to-rows
		if to <= 0 {
			return ErrEnough
		}
		return nil
	}))
}

// allChunks goes past the limit.
func (t Table) allChunks(ctx context.Context, st store.Store, visit func(Chunk) error) error {
	types := plan.Types(t.Exchange.Input)
	format := sorting.NewFormat(types, t.Exchange.Order)
	visitPieces := func(pieces []columnar.Piece) error {
		return visit(Chunk{format: format, pieces: pieces, to: columnar.RowsIn(pieces)})
	}
	switch {
	case t.Exchange.Kind != plan.Sorted:
		return shuffle.Scan(ctx, st, t.Segments, func(_, encoded []byte) error {
			return visitPieces([]columnar.Piece{columnar.ParseCopy(types, encoded)})
		})
	case !t.Exchange.Keyed:
		return format.Stretches(ctx, st, t.Segments, visitPieces)
	}
	records := sorting.NewRecords()
	flush := func() error {
		full := records
		records = sorting.NewRecords()
		return visit(Chunk{format: format, records: full, to: full.Len()})
	}
	err := sorting.MergeRecords(ctx, st, t.Segments, t.Exchange.LimitEnd(), func(key, value []byte) error {
		if records.Add(key, value) {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// Decoder keeps memory from one chunk to the next. Its zero value is ready.
type Decoder struct {
	merger  sorting.Merger
	records sorting.RecordDecoder
	part    value.Batch
}

// Visit decodes a chunk's rows into a pool. They have all of the exchange's columns.
func (d *Decoder) Visit(pool *value.Pool, c Chunk, visit func(*value.Batch) error) error {
	if c.pieces != nil {
		return d.merger.Merge(c.format, pool, c.pieces, c.from, c.to, visit)
	}
	return visit(columnar.Slice(&d.part, d.records.Decode(c.format, pool, c.records), c.from, c.to))
}
