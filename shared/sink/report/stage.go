package report

import (
	"context"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/table"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

// stage is a table to report on.
type stage struct {
	sink.Table
	store store.Store
	// columns is in the table's order, and keys has those that the stage groups by.
	columns, keys []*column
	// head is the first rows, which tell what kind of thing each column holds. Most tables fit in it.
	head value.Batch
}

// row is valid for as long as its batch is.
type row struct {
	*value.Batch
	index int
}

// mostRowsScanned keeps the report well within the time of the one task that writes it.
const mostRowsScanned = 50_000_000

func readStage(ctx context.Context, st store.Store, t sink.Table) (*stage, error) {
	const mostRows, mostCells, mostTextBytes = 20_000, 400_000, 4 << 20
	width := len(t.Stage.Columns)
	s := &stage{Table: t, store: st, head: value.Batch{Pool: value.NewPool(), Columns: make([][]value.Value, width)}}
	err := t.Head(int64(min(mostRows, mostCells/max(width, 1)))).Read(ctx, st, func(rows *value.Batch) error {
		// Text is counted by the row, since where batches end depends on the run's tuning.
		for i := range rows.Rows {
			if s.head.Pool.Bytes() > mostTextBytes {
				return table.ErrEnough
			}
			for at, c := range t.Stage.Columns {
				s.head.Columns[at] = append(s.head.Columns[at], s.head.Pool.Import(rows.Pool, c.Type, rows.Columns[at][i]))
			}
			s.head.Rows++
		}
		return nil
	})
	for i := range width {
		c := s.newColumn(i)
		if s.columns = append(s.columns, c); c.Key {
			s.keys = append(s.keys, c)
		}
	}
	for _, c := range s.columns {
		s.link(c)
	}
	return s, err
}

func (s *stage) headIsWhole() bool { return int64(s.head.Rows) == s.Len() }

func (s *stage) firstRows(most int) []row {
	rows := make([]row, min(most, s.head.Rows))
	for i := range rows {
		rows[i] = row{&s.head, i}
	}
	return rows
}

// scan shows each row, in order, to each visitor.
func (s *stage) scan(ctx context.Context, visitors []func(row)) error {
	visitAll := func(rows *value.Batch) error {
		for _, visit := range visitors {
			for i := range rows.Rows {
				visit(row{rows, i})
			}
		}
		return nil
	}
	if s.headIsWhole() || len(visitors) == 0 {
		return visitAll(&s.head)
	}
	return s.Head(mostRowsScanned).Read(ctx, s.store, visitAll)
}

// column returns the column of that name, or nil. A job may name an optional key that its input lacks.
func (s *stage) column(name string) *column {
	if i := s.Stage.Column(name); i >= 0 && name != "" {
		return s.columns[i]
	}
	return nil
}

func (s *stage) typed(name string, t value.Type) *column {
	if c := s.column(name); c != nil && c.Type == t {
		return c
	}
	return nil
}

func (s *stage) named(names []string) (columns []*column) {
	for _, name := range names {
		if c := s.column(name); c != nil {
			columns = append(columns, c)
		}
	}
	return columns
}

func find(columns []*column, fits func(*column) bool) *column {
	if i := slices.IndexFunc(columns, fits); i >= 0 {
		return columns[i]
	}
	return nil
}

func filter(columns []*column, fits func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !fits(c) })
}

func without(columns []*column, unwanted ...*column) []*column {
	return filter(columns, func(c *column) bool { return !slices.Contains(unwanted, c) })
}
