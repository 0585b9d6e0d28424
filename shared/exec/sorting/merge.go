package sorting

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/store"
)

// Stretches cuts some runs of batches into stretches of the order, which it visits in turn. A stretch is pieces of
// batches, still encoded, so that any goroutine can merge it. The visitor may keep one.
//
// The batches are read in the order of their first rows, so every row up to the next batch's first is known.
func (f *Format) Stretches(ctx context.Context, st store.Store, runs []shuffle.Segment, visit func([]columnar.Piece) error) error {
	c := &cutter{format: f, pool: value.NewScratchPool(), visit: visit}
	err := shuffle.Merge(ctx, st, runs, shuffle.PartitionID{}, func(key, encoded []byte) error { return cmp.Or(c.add(key, encoded), ctx.Err()) })
	if err != nil || len(c.pending) == 0 {
		return err
	}
	return visit(c.pending)
}

type cutter struct {
	format *Format
	visit  func([]columnar.Piece) error
	// pending has the rows that are in no stretch yet. Its last few batches are fresh: they have come since the last cut.
	pending []columnar.Piece
	fresh   int

	pool *value.Pool
	key  []byte
}

func (c *cutter) add(firstKey, encoded []byte) (err error) {
	// A stretch should fit in the processor's cache, and yet take many rows from each of its batches.
	const fewestBatches, cutsOfABatch = 4, 8
	if c.fresh >= max(fewestBatches, len(c.pending)/cutsOfABatch) {
		err = c.cut(firstKey)
	}
	c.pending, c.fresh = append(c.pending, columnar.ParseCopy(c.format.types, encoded)), c.fresh+1
	return err
}

// cut passes on the rows that do not come after a key.
func (c *cutter) cut(key []byte) error {
	stretch := make([]columnar.Piece, 0, len(c.pending))
	for i, p := range c.pending {
		to := p.From + sort.Search(p.To-p.From, func(row int) bool { return bytes.Compare(c.keyOf(p.Encoded, p.From+row), key) > 0 })
		if to > p.From {
			stretch = append(stretch, columnar.Piece{Encoded: p.Encoded, From: p.From, To: to})
		}
		c.pending[i].From = to
	}
	c.pending, c.fresh = slices.DeleteFunc(c.pending, func(p columnar.Piece) bool { return p.From == p.To }), 0
	return c.visit(stretch)
}

func (c *cutter) keyOf(batch *columnar.Encoded, row int) []byte {
	c.pool.Clear()
	c.key = c.key[:0]
	for i := range c.format.keys {
		k := &c.format.keys[i]
		c.key = k.append(c.key, c.pool, batch.At(c.pool, k.column, row))
	}
	return c.key
}

// Merger keeps memory from one stretch to the next. Its zero value is ready.
type Merger struct {
	decoder columnar.Decoder
	sorter  rowSorter
}

// Merge visits a stretch's rows in order, from one index up to another. So few rows stay in the processor's cache,
// where sorting them by radix is quicker than comparing them.
func (m *Merger) Merge(f *Format, pool *value.Pool, stretch []columnar.Piece, from, to int, visit func(*value.Batch) error) error {
	m.sorter.held.Batch = *m.decoder.DecodePieces(pool, stretch...)
	m.sorter.sort(f.keys, int64(to))
	return m.sorter.visit(from, visit)
}

// MergeRuns visits the first limit rows of some runs of batches, or all for plan.NoLimit. Their pool changes now and then.
func (f *Format) MergeRuns(ctx context.Context, st store.Store, runs []shuffle.Segment, limit int64, visit func(*value.Batch) error) error {
	var merger Merger
	var pool *value.Pool
	left := uint64(limit) // NoLimit is then more rows than there can be
	err := f.Stretches(ctx, st, runs, func(stretch []columnar.Piece) error {
		defer columnar.Release(stretch)
		pool = columnar.SmallPool(pool)
		rows := min(uint64(columnar.RowsIn(stretch)), left)
		left -= rows
		if err := merger.Merge(f, pool, stretch, 0, int(rows), visit); err != nil || left > 0 {
			return err
		}
		return errLimit
	})
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}
