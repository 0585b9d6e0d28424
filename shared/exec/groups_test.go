package exec_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/exec"
	"aerostat/shared/exec/rowtest"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/exec/table"
	"aerostat/shared/plan"
)

func aggregateOf(name string, args ...*plan.Expr) plan.Call { return plan.Call{Func: name, Args: args} }

type key struct {
	site string
	day  int
}

// Each shape has more groups than fit in the cache. Unless its rows soon come back to them, its later rows are sorted.
func TestManyGroupsComeOutOnceEachWithTheirSums(t *testing.T) {
	const rows, hashed = 500_000, 200_000
	long := strings.Repeat("k", shuffle.MostShared-3)
	even := func(r *rand.Rand, _ int) key { return key{fmt.Sprintf("s%04d", r.IntN(2000)), r.IntN(40_000)} }
	shapes := []struct {
		name   string
		plan   exec.Partitioning
		keyOf  func(r *rand.Rand, row int) key
		sliced bool
		oneRun bool
	}{
		{name: "even", plan: exec.Partitioning{Least: 3, Most: 64}, keyOf: even},
		{name: "rows come back", plan: exec.Partitioning{Least: 1, Most: 1}, oneRun: true, keyOf: func(r *rand.Rand, row int) key {
			k := even(r, row)
			return key{k.site, k.day % 200}
		}},
		{name: "in time order", plan: exec.Partitioning{Least: 1, Most: 1}, keyOf: func(_ *rand.Rand, row int) key {
			return key{fmt.Sprintf("s%04d", row%500), row / 1750}
		}},
		{name: "long shared prefixes", plan: exec.Partitioning{Least: 1, Most: 2}, keyOf: func(r *rand.Rand, row int) key {
			k := even(r, row)
			return key{long + k.site, k.day}
		}},
		{name: "one site has most rows", plan: exec.Partitioning{Least: 1, Most: 1}, sliced: true, keyOf: func(r *rand.Rand, row int) key {
			if row < hashed || r.IntN(20) == 0 {
				return even(r, row)
			}
			return key{"s1000", r.IntN(3)}
		}},
	}
	const third = "0.33333333333333333" // whose products are wide, which must outlast their batch
	site, day := column(0, value.Text), column(1, value.Number)
	x, product := column(2, value.Number), column(3, value.Number)
	three, four := slots(value.Text, value.Number, value.Number), slots(value.Text, value.Number, value.Number, value.Number)
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 1<<30,
				plan.Exchange{Kind: plan.Groups, Input: four, Keys: 2, Calls: []plan.Call{aggregateOf("sum", x), aggregateOf("sum", product)}},
				plan.Exchange{Kind: plan.Sorted, Input: three, Order: ascending(value.Text, value.Number), Presorted: true, Keyed: true})
			h.partitioning = shape.plan
			r, want := rand.New(rand.NewPCG(1, 2)), map[key]int{}
			steps := []*plan.Step{calc(nil, []*plan.Expr{site, day, x, h.call("*", x, number(third))}, write(0))}
			h.scan(plan.Source{Output: three}, steps, func(runner *exec.Runner) {
				for row := 0; row < rows; {
					batch := value.Batch{Pool: runner.Pool(), Rows: r.IntN(3000), Columns: make([][]value.Value, 3)}
					for range batch.Rows {
						k, x := shape.keyOf(r, row), r.IntN(200)-100
						for i, v := range []value.Value{batch.Pool.Intern([]byte(k.site)), value.Value(k.day) * value.One, value.Value(x) * value.One} {
							batch.Columns[i] = append(batch.Columns[i], v)
						}
						want[k], row = want[k]+x, row+1
					}
					if failures, err := runner.Consume(&batch); len(failures) > 0 || err != nil {
						t.Fatal(failures, err)
					}
				}
			})
			if segments := len(h.written[0].Segments); shape.sliced && segments <= 2 {
				t.Errorf("%d segments, so the crowded bucket was sorted whole", segments)
			}
			if segments := len(h.written[0].Segments); shape.oneRun != (segments == 1) {
				t.Errorf("%d segments", segments)
			}
			sum := h.call("+", h.call("-", product, h.call("*", x, number(third))), x)
			h.check(h.run(plan.Source{Kind: plan.FromGroups, Exchanges: []int{0}, Output: four}, calc(nil, []*plan.Expr{site, day, sum}, write(1))))
			h.wantSums(table.Table{Exchange: h.Exchanges[1], Segments: h.written[1].Segments}, want)
		})
	}
}

func (h *harness) wantSums(sums table.Table, want map[key]int) {
	h.Helper()
	var last key
	err := sums.Read(h.Context(), h.store, func(rows *value.Batch) error {
		for row := range rows.Rows {
			day, _ := rows.Columns[1][row].Int()
			sum, _ := rows.Columns[2][row].Int()
			k := key{string(rows.Pool.Text(rows.Columns[0][row])), day}
			if wanted, known := want[k]; !known || sum != wanted || k.site < last.site || k.site == last.site && k.day <= last.day {
				return fmt.Errorf("%v has %d, and comes after %v; want %d (known: %t)", k, sum, last, wanted, known)
			}
			last = k
		}
		return nil
	})
	if err != nil || sums.Len() != int64(len(want)) {
		h.Errorf("%d groups of %d: %v", sums.Len(), len(want), err)
	}
}

func TestAFewGroupsWithLargeStatesGetMoreReducers(t *testing.T) {
	input := slots(value.Number, value.Number)
	for rows, want := range map[int]int{1000: 1, 1_000_000: 4} {
		h := newHarness(t, 1<<30, plan.Exchange{Kind: plan.Groups, Input: input, Keys: 1, Calls: []plan.Call{aggregateOf("median", column(1, value.Number))}})
		h.partitioning = exec.Partitioning{Least: 1, Most: 4}
		h.scan(plan.Source{Output: input}, []*plan.Step{write(0)}, func(runner *exec.Runner) {
			batch := value.Batch{Pool: runner.Pool(), Rows: rows, Columns: make([][]value.Value, 2)}
			for row := range value.Value(rows) {
				batch.Columns[0], batch.Columns[1] = append(batch.Columns[0], row%50*value.One), append(batch.Columns[1], row*value.One)
			}
			_, err := runner.Consume(&batch)
			h.check(err)
		})
		if got := h.written[0].Segments[0].Partitions; got != want {
			t.Errorf("%d rows went to %d partitions, want %d", rows, got, want)
		}
	}
}

func TestNoKeysAndNoRowsGiveOneRow(t *testing.T) {
	output := slots(value.Number)
	h := newHarness(t, 1<<30, plan.Exchange{Kind: plan.Groups, Calls: []plan.Call{aggregateOf("count")}}, plan.Exchange{Kind: plan.Ordered, Input: output})
	h.check(h.run(plan.Source{Kind: plan.FromGroups, Exchanges: []int{0}, Output: output}, write(1)))
	h.wantColumn(1, 0, "0")
}

// shares groups some texts, with each one's share of the rows. Exchange 1 is for the groups, in order.
func shares(t *testing.T, all ...string) (*harness, plan.Source) {
	t.Helper()
	types, output := []value.Type{value.Text}, slots(value.Text, value.Number)
	h := newHarness(t, 1,
		plan.Exchange{Kind: plan.Groups, Input: output[:1], Keys: 1, Calls: []plan.Call{{Func: "count", Share: true}}},
		plan.Exchange{Kind: plan.Sorted, Input: slots(value.Number, value.Text), Order: []plan.SortKey{{Expr: column(1, value.Text)}}, Presorted: true, Keyed: true})
	h.partitioning = exec.Partitioning{Least: 2, Most: 2}
	h.scanRows(types, rowtest.Append(nil, types, texts(value.NewPool(), all...)), write(0))
	return h, plan.Source{Kind: plan.FromGroups, Exchanges: []int{0}, Output: output, Label: "stage sites"}
}

func TestKeysFollowTheirRowsThroughAFilter(t *testing.T) {
	name, share := column(0, value.Text), column(1, value.Number)
	for _, byKey := range []bool{false, true} { // the second needs the keys decoded
		h, from := shares(t, "d", "b", "a", "d", "c", "b", "d", "e", "d", "d")
		where := h.call(">", share, number("0.1"))
		if byKey {
			where = h.call("in", name, plan.Literal(value.Text, "b"), plan.Literal(value.Text, "d"))
		}
		h.check(h.run(from, calc(where, []*plan.Expr{share, name}, write(1))))
		h.wantColumn(1, 0, "0.2", "0.5")
		h.wantColumn(1, 1, "b", "d")
	}
}

func TestAFailingGroupIsNamedByItsKey(t *testing.T) {
	h, from := shares(t, "north")
	failing := h.call("number", h.call("||", plan.Literal(value.Text, "x"), h.call("text", column(1, value.Number))))
	err := h.run(from, calc(nil, []*plan.Expr{failing, column(0, value.Text)}, write(1)))
	if failure, ok := errors.AsType[*exec.RowError](err); !ok || failure.Row != `stage sites, a "north"` {
		t.Errorf("got %v", err)
	}
}
