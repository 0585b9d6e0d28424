package sorting_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/rowtest"
	"aerostat/shared/exec/sorting"
	"aerostat/shared/plan"
)

type collector struct {
	types []value.Type
	rows  []rowtest.Row
}

func (c *collector) Push(batch *value.Batch) error {
	c.rows = rowtest.Append(c.rows, c.types, batch)
	return nil
}

func (*collector) Finish() error { return nil }

func sorted(t *testing.T, types []value.Type, order []plan.SortKey, rows []rowtest.Row, limit int64, budget int) []rowtest.Row {
	t.Helper()
	memory, got := operator.NewMemory(budget), &collector{types: types}
	sorter := sorting.NewSorter(t.Context(), sorting.NewFormat(types, order), limit, memory)
	defer sorter.Close()
	sorter.Next = got
	memory.Track(sorter)
	for some := range slices.Chunk(rows, 300) {
		if err := errors.Join(sorter.Push(rowtest.Batch(memory.Pool(), types, some)), memory.Relieve()); err != nil {
			t.Fatal(err)
		}
	}
	if err := sorter.Finish(); err != nil {
		t.Fatal(err)
	}
	return got.rows
}

func TestAnyOrderBudgetAndLimitAgreeWithAPlainSort(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		types := rowtest.Types(r, 1+r.IntN(5))
		order, rows := rowtest.Order(r, types), rowtest.Rows(r, types, r.IntN(7000)>>(seed%3*3))
		if r.IntN(3) == 0 { // already in the order of all the keys, or of the last few
			rows = rowtest.Sorted(rows, order[r.IntN(len(order)):])
		}
		want := rowtest.Sorted(rows, order)
		for _, limit := range []int64{plan.NoLimit, []int64{0, 1, 20, 1100}[r.IntN(4)]} {
			if limit != plan.NoLimit {
				want = want[:min(len(want), int(limit))]
			}
			for _, budget := range []int{[]int{1, 100_000}[r.IntN(2)], 1 << 30} {
				if got := sorted(t, types, order, rows, limit, budget); !rowtest.Equal(got, want) {
					t.Fatalf("seed %d, %v, limit %d, %d bytes: %d rows of %d, or not in order", seed, types, limit, budget, len(got), len(want))
				}
			}
		}
	}
}

func TestMoreRunsThanOneMergeTakesAndRowsLargerThanABatch(t *testing.T) {
	r, pool, types := rand.New(rand.NewPCG(1, 4)), value.NewPool(), []value.Type{value.Text}
	rows := make([]rowtest.Row, 40_000)
	for i := range rows {
		padding := 40
		if i%10_000 == 0 {
			padding = 200_000
		}
		rows[i] = rowtest.Row{string(pool.Append(nil, value.Text, pool.Intern(fmt.Appendf(nil, "%d%s", r.Uint32(), strings.Repeat("x", padding)))))}
	}
	order := rowtest.Order(r, types)
	if !rowtest.Equal(sorted(t, types, order, rows, plan.NoLimit, 1), rowtest.Sorted(rows, order)) {
		t.Fatal("the rows are not in order")
	}
}

func TestRowsThatTieKeepTheirOrderInMemory(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 2))
		types := rowtest.Types(r, 4)
		order, rows := rowtest.Order(r, types)[:r.IntN(3)], rowtest.Rows(r, types, 1000)
		if !rowtest.Equal(sorted(t, types, order, rows, plan.NoLimit, 1<<30), rowtest.Sorted(rows, order)) {
			t.Fatalf("seed %d: %v", seed, types)
		}
	}
}

func TestALimitBoundsMemoryWhenEveryRowIsANewFirst(t *testing.T) {
	types, memory := []value.Type{value.Number}, operator.NewMemory(1<<30)
	order := []plan.SortKey{{Expr: &plan.Expr{Op: plan.OpColumn, Type: value.Number}, Descending: true}}
	sorter := sorting.NewSorter(t.Context(), sorting.NewFormat(types, order), 10, memory)
	defer sorter.Close()
	column := make([]value.Value, 1000)
	for first := 0; first < 200_000; first += len(column) {
		for i := range column {
			column[i] = value.Value(first+i) * value.One
		}
		if err := sorter.Push(&value.Batch{Pool: memory.Pool(), Columns: [][]value.Value{column}, Rows: len(column)}); err != nil || sorter.Bytes() > 1<<18 {
			t.Fatalf("%d bytes after %d rows: %v", sorter.Bytes(), first, err)
		}
	}
}

type discard struct{}

func (discard) Push(*value.Batch) error { return nil }
func (discard) Finish() error           { return nil }

func BenchmarkSortReadingsByValueAndPlace(b *testing.B) {
	const rows = 1 << 20
	r, types := rand.New(rand.NewPCG(1, 1)), []value.Type{value.Number, value.Place}
	batch := &value.Batch{Pool: value.NewPool(), Columns: make([][]value.Value, 2), Rows: rows}
	for row := range value.Value(rows) {
		batch.Columns[0], batch.Columns[1] = append(batch.Columns[0], batch.Pool.Scaled(r.Int64N(100_000), 1)), append(batch.Columns[1], row)
	}
	format := sorting.NewFormat(types, []plan.SortKey{{Expr: &plan.Expr{Column: 0}, Descending: true}, {Expr: &plan.Expr{Column: 1}}})
	for b.Loop() {
		sorter := sorting.NewSorter(b.Context(), format, plan.NoLimit, operator.NewMemory(1<<30))
		sorter.Next = discard{}
		if err := errors.Join(sorter.Push(batch), sorter.Finish()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
}

func TestKeysThatLieCloseTogetherSortWithOrWithoutARepeat(t *testing.T) {
	types, pool := []value.Type{value.Place, value.Place}, value.NewPool()
	order := []plan.SortKey{{Expr: &plan.Expr{Op: plan.OpColumn, Type: value.Place}}}
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 5))
		keys := r.Perm(5 + r.IntN(3000))
		keys = keys[:len(keys)-r.IntN(len(keys)*3/4)]
		if seed%2 == 0 {
			keys[r.IntN(len(keys))] = keys[r.IntN(len(keys))]
		}
		var rows []rowtest.Row
		for i, key := range keys {
			rows = append(rows, rowtest.Row{string(pool.Append(nil, value.Place, value.Value(key))), string(pool.Append(nil, value.Place, value.Value(i)))})
		}
		if !rowtest.Equal(sorted(t, types, order, rows, plan.NoLimit, 1<<30), rowtest.Sorted(rows, order)) {
			t.Fatalf("seed %d", seed)
		}
	}
}
