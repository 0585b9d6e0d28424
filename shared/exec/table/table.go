// Package table reads the rows of an Ordered or a Sorted exchange, in order and within its limit.
package table

import (
	"context"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// ErrEnough is for a visitor to end a reading early.
var ErrEnough = operator.ErrEnough

// Table is an exchange as its tasks left it.
type Table struct {
	Exchange plan.Exchange     `json:"exchange"`
	Segments []shuffle.Segment `json:"segments,omitempty"`
}

func (t Table) offset() int64 {
	if t.Exchange.Limit == nil {
		return 0
	}
	return t.Exchange.Limit.Offset
}

// Len is the number of rows.
func (t Table) Len() (rows int64) {
	for _, segment := range t.Segments {
		rows += segment.Records
	}
	if end := t.Exchange.LimitEnd(); end != plan.NoLimit {
		rows = min(rows, end)
	}
	return max(rows-t.offset(), 0)
}

// Slice returns so many rows, from one that the table has. Of an Ordered exchange it keeps only their segments.
func (t Table) Slice(from, count int64) Table {
	from += t.offset()
	if t.Exchange.Kind != plan.Sorted {
		for len(t.Segments) > 0 && t.Segments[0].Records <= from {
			t.Segments, from = t.Segments[1:], from-t.Segments[0].Records
		}
		needed := 0
		for rows := int64(0); rows < from+count && needed < len(t.Segments); needed++ {
			rows += t.Segments[needed].Records
		}
		t.Segments = t.Segments[:needed]
	}
	t.Exchange.Limit = &plan.RowRange{Offset: from, Count: count}
	return t
}

// Read visits the rows in order, with all of the exchange's columns. The visitor may return ErrEnough.
func (t Table) Read(ctx context.Context, st store.Store, visit func(*value.Batch) error) error {
	var decoder Decoder
	var pool *value.Pool
	return t.Chunks(ctx, st, func(chunk Chunk) error {
		defer chunk.Release()
		pool = columnar.SmallPool(pool)
		return decoder.Visit(pool, chunk, visit)
	})
}

// Batches is Read for a task, which it asks for the pool before each batch.
func (t Table) Batches(ctx context.Context, st store.Store, pool func() *value.Pool, visit func(*value.Batch) error) error {
	var decoder Decoder
	var translator columnar.Translator
	types := plan.Types(t.Exchange.Input)
	return t.Chunks(ctx, st, func(chunk Chunk) error {
		defer chunk.Release()
		return decoder.Visit(pool(), chunk, func(batch *value.Batch) error { return visit(translator.Translate(batch, types, pool())) })
	})
}
