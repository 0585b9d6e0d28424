package exec_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/exec"
	"aerostat/shared/exec/rowtest"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
)

func within(rows []rowtest.Row, limit *plan.RowRange) []rowtest.Row {
	if limit == nil {
		return rows
	}
	rows = rows[min(int(limit.Offset), len(rows)):]
	if limit.Count == plan.NoLimit {
		return rows
	}
	return rows[:min(int(limit.Count), len(rows))]
}

// One scan writes every kind of exchange that holds rows, and each kind of source reads them on.
func TestRowsCrossEveryExchangeWithinAnyBudget(t *testing.T) {
	const ordered, sorted, hashed, ranged, partitioned, whole, copied = 0, 1, 2, 3, 4, 5, 6
	for seed := range uint64(45) {
		r := rand.New(rand.NewPCG(seed, 1))
		types := rowtest.Types(r, 1+r.IntN(4))
		rows, order, input := rowtest.Rows(r, types, r.IntN(9000)>>r.IntN(5)), rowtest.Order(r, types), slots(types...)
		limit := []*plan.RowRange{nil, {Count: 5}, {Offset: r.Int64N(3000), Count: r.Int64N(3000)}, {Offset: r.Int64N(3000), Count: plan.NoLimit}}[r.IntN(4)]
		keys := r.IntN(2)
		byKey := slices.Concat(ascending(types[:keys]...), order)
		h := newHarness(t, []int{1, 200_000, 1 << 30}[seed%3],
			plan.Exchange{Kind: plan.Ordered, Input: input, Limit: limit},
			plan.Exchange{Kind: plan.Sorted, Input: input, Order: order, Limit: limit},
			plan.Exchange{Kind: plan.Hashed, Input: input, Keys: keys, Order: order},
			plan.Exchange{Kind: plan.Ordered, Input: input},
			plan.Exchange{Kind: plan.Sorted, Input: input, Order: byKey, Presorted: true, Keyed: seed%2 == 0, Limit: limit},
			plan.Exchange{Kind: plan.Ordered, Input: input},
			plan.Exchange{Kind: plan.Ordered, Input: input})
		h.partitioning.Least = 1 + r.IntN(5)
		h.scanRows(types, rows, write(ordered), write(sorted), write(hashed), write(whole))
		h.check(h.run(plan.Source{Kind: plan.FromRange, Exchanges: []int{sorted}, Output: input}, write(ranged)))
		h.check(h.run(plan.Source{Kind: plan.FromPartition, Exchanges: []int{hashed}, Output: input}, write(partitioned)))
		h.check(h.run(plan.Source{Kind: plan.FromRows, Exchanges: []int{whole}, Output: input}, write(copied)))

		out := shuffle.NewWriter(t.Context(), h.store, "mem://combined")
		h.check(exec.Combine(t.Context(), h.store, &h.Program, sorted, exec.Input{Segments: h.written[sorted].Segments}, out))
		h.written[sorted].Segments = out.End(nil, shuffle.PartitionID{})
		h.check(out.Commit())

		inOrder := within(rowtest.Sorted(rows, order), limit)
		for exchange, want := range map[int][]rowtest.Row{
			ordered: within(rows, limit), sorted: inOrder, ranged: inOrder, partitioned: within(rowtest.Sorted(rows, byKey), limit), copied: rows,
		} {
			if got := h.rows(exchange); !rowtest.Equal(got, want) {
				t.Fatalf("seed %d: exchange %d has %d rows of %d, or the wrong ones", seed, exchange, len(got), len(want))
			}
		}
	}
}

// The steps make so much text that the task replaces its pool while the sorter still has rows in the first.
func TestAPartitionOutlastsThePoolThatItWasSortedIn(t *testing.T) {
	const rows = 6000
	padding := strings.Repeat("x", 2000)
	h := newHarness(t, 8<<20, plan.Exchange{Kind: plan.Hashed, Input: slots(value.Text), Keys: 1}, plan.Exchange{Kind: plan.Ordered, Input: slots(value.Text)})
	var names, want []string
	for i := range rows {
		names, want = append(names, fmt.Sprint("s", rows-1-i)), append(want, fmt.Sprint("s", i, padding))
	}
	h.scanRows([]value.Type{value.Text}, rowtest.Append(nil, []value.Type{value.Text}, texts(value.NewPool(), names...)), write(0))
	padded := h.call("||", column(0, value.Text), plan.Literal(value.Text, padding))
	h.check(h.run(plan.Source{Kind: plan.FromPartition, Exchanges: []int{0}, Output: slots(value.Text)}, calc(nil, []*plan.Expr{padded}, write(1))))
	h.wantColumn(1, 0, want...)
}

func TestABatchWithAFailingRowLeavesNoTrace(t *testing.T) {
	text := column(0, value.Text)
	h := newHarness(t, 1<<30, plan.Exchange{Kind: plan.Ordered, Input: slots(value.Text, value.Place)}, plan.Exchange{Kind: plan.Ordered, Input: slots(value.Number)})
	except := func(skipped string, next ...*plan.Step) *plan.Step {
		return calc(h.call("!=", text, plan.Literal(value.Text, skipped)), []*plan.Expr{text}, next...)
	}
	steps := []*plan.Step{write(0), except("p", except("q", calc(nil, []*plan.Expr{h.call("number", text)}, write(1))))}
	h.scan(plan.Source{Output: slots(value.Text, value.Place), Place: true}, steps, func(runner *exec.Runner) {
		failures, err := runner.Consume(texts(runner.Pool(), "p", "1", "q", "bad", "p", "2", "worse"))
		if err != nil || len(failures) != 2 || failures[0].Row != 3 || failures[1].Row != 6 || failures[0].Value != "bad" {
			t.Fatal(failures, err)
		}
		for _, batch := range [][]string{{"p", "1", "q"}, {"2"}} {
			if failures, err = runner.Consume(texts(runner.Pool(), batch...)); err != nil || failures != nil {
				t.Fatal(failures, err)
			}
		}
	})
	h.wantColumn(0, 0, "p", "1", "q", "2")
	h.wantColumn(1, 0, "1", "2")
	places := rowtest.Batch(value.NewPool(), []value.Type{value.Text, value.Place}, h.rows(0)).Columns[1]
	if !slices.IsSorted(places) || places[3]-places[0] != 3 {
		t.Errorf("the places are %v", places)
	}
}

func TestATaskHasEnoughOnceAllItsWindowsAreFull(t *testing.T) {
	first := func(count int64) plan.Exchange {
		return plan.Exchange{Kind: plan.Ordered, Input: slots(value.Text), Limit: &plan.RowRange{Offset: 1, Count: count}}
	}
	h := newHarness(t, 1<<30, first(1), first(2))
	h.scan(plan.Source{Output: slots(value.Text)}, []*plan.Step{write(0), write(1)}, func(runner *exec.Runner) {
		_, err := runner.Consume(texts(runner.Pool(), "a", "b"))
		h.check(err)
		if _, err = runner.Consume(texts(runner.Pool(), "c", "d")); !errors.Is(err, exec.ErrEnough) {
			t.Errorf("got %v", err)
		}
	})
	h.wantColumn(0, 0, "b")
	h.wantColumn(1, 0, "b", "c")
}

func TestCopyingDistinctTextsKeepsThePoolSmall(t *testing.T) {
	h := newHarness(t, 1<<30, plan.Exchange{Kind: plan.Ordered, Input: slots(value.Text)})
	h.scan(plan.Source{Output: slots(value.Text)}, []*plan.Step{write(0)}, func(runner *exec.Runner) {
		for i := range 300 {
			_, err := runner.Consume(texts(runner.Pool(), fmt.Sprintf("%100000d", i)))
			if err != nil || runner.Pool().Bytes() > 10<<20 {
				t.Fatalf("the pool has %d bytes: %v", runner.Pool().Bytes(), err)
			}
		}
	})
	if written := h.written[0]; written.Rows != 300 || len(written.Segments) < 2 {
		t.Errorf("%d rows in %d segments", written.Rows, len(written.Segments))
	}
}

func TestRowsThatStartInOrderAreSortedWithThoseThatFollow(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 2))
		types := rowtest.Types(r, 1+r.IntN(3))
		rows, order := rowtest.Rows(r, types, 9000), rowtest.Order(r, types)
		inOrder := min(r.IntN(12_000), len(rows))
		copy(rows, rowtest.Sorted(rows[:inOrder], order))
		sorted := plan.Exchange{Kind: plan.Sorted, Input: slots(types...), Order: order}
		h := newHarness(t, []int{200_000, 1 << 30}[seed/2%2], sorted, sorted)
		steps := []*plan.Step{write(0), write(1)}[:1+seed%2]
		h.scanRows(types, rows, steps...)
		for exchange := range steps {
			if !rowtest.Equal(h.rows(exchange), rowtest.Sorted(rows, order)) {
				t.Fatalf("seed %d: %d rows came in order, and the result is not", seed, inOrder)
			}
		}
	}
}
