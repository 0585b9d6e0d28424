package aggregate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/aggregate"
	"aerostat/shared/plan"
)

// Each kind spells whole numbers in a way that keeps their order.
var spellings = map[string]struct {
	typ    value.Type
	format string
}{
	"fixed":  {value.Number, "%d.5"},
	"pooled": {value.Number, "%d.00000000000000000001"},
	"text":   {value.Text, "id%d"},
}

// A group of this size is written in many records, overflows a merge, and needs passes and shares for its results.
func TestAGroupLargerThanMemoryHasExactResults(t *testing.T) {
	const rows = 330_000
	for name, kind := range spellings {
		t.Run(name, func(t *testing.T) {
			args := []*plan.Expr{{Op: plan.OpColumn, Type: kind.typ}}
			calls := []plan.Call{
				{Func: "count_distinct", Args: args}, {Func: "count"}, {Func: "mode", Args: args},
				{Func: "quantile_disc", Args: args, Constants: []string{"0.5"}}, {Func: "quantile_disc", Args: args, Constants: []string{"0.0001"}},
			}
			rng, pool := rand.New(rand.NewPCG(3, 3)), value.NewPool()
			numbers, column := make([]int, rows), make([]value.Value, rows)
			for i := range numbers {
				if numbers[i] = 1 + rng.IntN(1e7); i%20 == 0 {
					numbers[i] = 5_000_000
				}
				text := fmt.Appendf(nil, kind.format, numbers[i])
				if column[i], _ = pool.ParseNumber(text); kind.typ == value.Text {
					column[i] = pool.Intern(text)
				}
			}
			set := aggregate.NewSet(pool, calls)
			set.Resize(1)
			for batch := range slices.Chunk(column, 2048) {
				one := [][]value.Value{batch}
				set.Add(make([]uint32, len(batch)), [][][]value.Value{one, nil, one, one, one})
			}
			for range 2 { // a combiner, and then a reducer
				pool = value.NewPool()
				next := aggregate.NewSet(pool, calls)
				next.Overflow(t.Context(), 1<<20)
				defer next.Close()
				next.Resize(1)
				next.Merge(0, set.Append(nil, 0))
				set.EachRest(0, func(record []byte) { next.Merge(0, record) })
				set = next
			}
			if set.Bytes() > 8<<20 {
				t.Errorf("the merged group lists %d bytes", set.Bytes())
			}
			slices.Sort(numbers)
			spelled := func(n int) string { return fmt.Sprintf(kind.format, n) }
			for i, want := range []string{
				fmt.Sprint(len(slices.Compact(slices.Clone(numbers)))), fmt.Sprint(rows), spelled(5_000_000), spelled(numbers[rows/2-1]), spelled(numbers[32]),
			} {
				typ, _ := aggregate.ResultOf(calls[i])
				if got := string(pool.Format(nil, typ, set.Result(i, 0))); got != want || set.Err() != nil {
					t.Errorf("%s%v is %s, want %s; error: %v", calls[i].Func, calls[i].Constants, got, want, set.Err())
				}
			}
		})
	}
}

// The terms are as large as cells take, and so many that each cell would overflow. Batches differ in what they lack.
func TestSumsThatShareCellsStayExact(t *testing.T) {
	const sums, groups, rows = 6, 9, 503
	var calls []plan.Call
	for column := range sums {
		args := []*plan.Expr{{Op: plan.OpColumn, Type: value.Number, Column: column}}
		calls = append(calls, plan.Call{Func: "sum", Args: args}, plan.Call{Func: "count", Args: args})
	}
	rng, pool := rand.New(rand.NewPCG(5, 5)), value.NewPool()
	set, merged := aggregate.NewSet(pool, calls), aggregate.NewSet(pool, calls)
	set.Resize(groups)
	merged.Resize(groups)
	var want [groups][2 * sums]value.Value
	for batch := range 600 {
		groupOf, args := make([]uint32, rows), make([][][]value.Value, len(calls))
		for row := range groupOf {
			groupOf[row] = rng.Uint32N(groups)
		}
		for i := 0; i < len(calls); i += 2 {
			column, scale, gaps := make([]value.Value, rows), 6+rng.IntN(5)/4, rng.IntN(2) == 0
			for row, g := range groupOf {
				column[row] = value.Missing
				if !gaps || rng.IntN(9) > 0 {
					column[row] = pool.Scaled(rng.Int64N(1<<51)*int64(i%4-1), scale)
					want[g][i], want[g][i+1] = pool.Add(want[g][i], column[row]), want[g][i+1]+value.One
				}
			}
			args[i], args[i+1] = [][]value.Value{column}, [][]value.Value{column}
		}
		set.Add(groupOf, args)
		if batch >= 400 && batch%4 == 3 {
			for g := range uint32(groups) {
				merged.Merge(g, set.Append(nil, g))
			}
			set.Resize(0)
			set.Resize(groups)
		}
	}
	for g := range uint32(groups) {
		for i, call := range calls {
			if got := merged.Result(i, g); got != want[g][i] {
				t.Errorf("%s %d of group %d is %s, want %s", call.Func, i/2, g, pool.Decimal(got), pool.Decimal(want[g][i]))
			}
		}
	}
}

// Readings are listed, and then counted in a grid. Later values may outgrow it. Some groups take many chunks, and parts.
func TestHistogramsKeepEveryValueInEachOfTheirForms(t *testing.T) {
	const groups, batches, rows = 60, 50, 2000
	args := []*plan.Expr{{Op: plan.OpColumn, Type: value.Number}}
	calls := []plan.Call{{Func: "median", Args: args}, {Func: "count_distinct", Args: args}}
	for _, lateSpread := range []int{300, 1 << 30} {
		rng, pool := rand.New(rand.NewPCG(6, 6)), value.NewPool()
		set, merged := aggregate.NewSet(pool, calls), aggregate.NewSet(pool, calls)
		set.Resize(groups)
		merged.Resize(groups)
		var want [groups][]value.Value
		for batch := range batches {
			groupOf, column := make([]uint32, rows), slices.Repeat([]value.Value{value.Missing}, rows)
			for row := range column {
				g := rng.Uint32N(groups) >> rng.IntN(7)
				groupOf[row] = g
				if rng.IntN(10) > 0 {
					column[row] = value.Value(rng.IntN([]int{300, lateSpread}[min(batch/12, 1)])-100) * value.One
					want[g] = append(want[g], column[row])
				}
			}
			set.Add(groupOf, [][][]value.Value{{column}, {column}})
		}
		for g := range uint32(groups) {
			merged.Merge(g, set.Append(nil, g))
			set.EachRest(g, func(record []byte) { merged.Merge(g, record) })
		}
		for g, sorted := range want {
			slices.Sort(sorted)
			median := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
			distinct := value.Value(len(slices.Compact(sorted))) * value.One
			if got := [2]value.Value{merged.Result(0, uint32(g)), merged.Result(1, uint32(g))}; got != [2]value.Value{median, distinct} {
				t.Fatalf("spread %d: group %d has %d, want %d and %d", lateSpread, g, got, median, distinct)
			}
		}
	}
}

// Very many runs each bring a few values, which repeat from run to run.
func TestAGroupOfManySmallPartsHasExactResults(t *testing.T) {
	const runs, each, distinct = 60_000, 5, 1000
	args := []*plan.Expr{{Op: plan.OpColumn, Type: value.Number}}
	calls, pool := []plan.Call{{Func: "count_distinct", Args: args}, {Func: "median", Args: args}}, value.NewPool()
	run, merged := aggregate.NewSet(pool, calls), aggregate.NewSet(pool, calls)
	merged.Overflow(t.Context(), 16<<20)
	defer merged.Close()
	merged.Resize(1)
	column := make([]value.Value, each)
	for i := range runs {
		for row := range column {
			column[row] = value.Value((each*i+row)%distinct) * value.One
		}
		run.Resize(0)
		run.Resize(1)
		run.Add(make([]uint32, each), [][][]value.Value{{column}, {column}})
		merged.Merge(0, run.Append(nil, 0))
	}
	if count, median := merged.Result(0, 0), merged.Result(1, 0); count != distinct*value.One || median != (distinct-1)*value.One/2 || merged.Err() != nil {
		t.Errorf("%s values, with the median %s; error: %v", pool.Decimal(count), pool.Decimal(median), merged.Err())
	}
}
