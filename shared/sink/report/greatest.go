package report

import (
	"cmp"
	"math"
	"slices"

	"aerostat/shared/data/value"
)

// greatestRows keeps the rows with the greatest values of a measure, or with no measure the first. Of two that tie it keeps the earlier.
type greatestRows struct {
	measure *column
	// columns are those whose cells are kept.
	columns []*column
	most    int

	seen  int
	kept  []keptRow
	spare [][]byte
	// floor is the value to beat, once trimmed is set.
	floor   float64
	trimmed bool
}

type keptRow struct {
	value float64
	cells []byte
}

func (g *greatestRows) add(r row) {
	g.seen++
	kept := keptRow{value: math.Inf(-1)}
	if g.measure != nil {
		if n, ok := g.measure.number(r); ok {
			kept.value = n
		}
	}
	if g.trimmed && kept.value <= g.floor {
		return
	}
	if last := len(g.spare) - 1; last >= 0 {
		kept.cells, g.spare = g.spare[last][:0], g.spare[:last]
	}
	for _, c := range g.columns {
		v := c.at(r)
		if c.Type == value.Text && c.has(r) && len(r.Pool.Text(v)) > 4*longestName {
			v = r.Pool.Intern([]byte(c.text(r)))
		}
		kept.cells = r.Pool.Append(kept.cells, c.Type, v)
	}
	if g.kept = append(g.kept, kept); len(g.kept) == 2*g.most {
		g.trim()
	}
}

func (g *greatestRows) trim() {
	slices.SortStableFunc(g.kept, func(a, b keptRow) int { return cmp.Compare(b.value, a.value) })
	for _, dropped := range g.kept[g.most:] {
		g.spare = append(g.spare, dropped.cells)
	}
	g.kept, g.floor, g.trimmed = g.kept[:g.most], g.kept[g.most-1].value, true
}

// rows gives the greatest first, or all in their own order if there are no more than it keeps.
func (g *greatestRows) rows() []row {
	if g.seen > g.most {
		g.trim()
	}
	width := slices.MaxFunc(g.columns, func(a, b *column) int { return a.index - b.index }).index + 1
	batch, rows := &value.Batch{Pool: value.NewPool(), Columns: make([][]value.Value, width)}, make([]row, len(g.kept))
	for _, c := range g.columns {
		batch.Columns[c.index] = make([]value.Value, len(rows))
	}
	for i, kept := range g.kept {
		rows[i] = row{batch, i}
		for _, c := range g.columns {
			batch.Columns[c.index][i], kept.cells = batch.Pool.Read(c.Type, kept.cells)
		}
	}
	return rows
}

// withQualifiers adds the columns that say whether a value is complete, and which grade it has.
func withQualifiers(columns ...*column) []*column {
	all := without(columns, nil)
	for _, c := range without(columns, nil) {
		all = append(append(all, c.hours, c.grade), c.conditions...)
	}
	all = without(all, nil)
	slices.SortFunc(all, func(a, b *column) int { return a.index - b.index })
	return slices.Compact(all)
}
