package expr

import (
	"math/rand/v2"
	"slices"
	"testing"

	"aerostat/shared/data/value"
)

// One row alone never reaches a vector kernel.
func TestAColumnGetsWhatEachOfItsRowsWouldAlone(t *testing.T) {
	f := &Frame{Pool: value.NewPool()}
	conditions := []value.Value{value.False, value.True, value.Missing}
	numbers := append(slices.Repeat([]value.Value{-value.One, 0, value.One, value.Missing}, 9), f.Pool.Scaled(1, 9))
	type columnFunc struct {
		draws [3][]value.Value
		apply func(out, a, b, c []value.Value)
	}
	funcs := []columnFunc{
		{[3][]value.Value{conditions, numbers, numbers}, chooseRows},
		{[3][]value.Value{numbers, numbers, numbers}, func(out, a, b, _ []value.Value) {
			copy(out, a)
			fillGaps(out, b)
		}},
	}
	for _, decisive := range conditions[:2] {
		funcs = append(funcs, columnFunc{[3][]value.Value{conditions, conditions, conditions}, func(out, a, b, _ []value.Value) { decide(out, a, b, decisive) }})
	}
	for wanted := less; wanted < less|equal|greater; wanted++ {
		funcs = append(funcs, columnFunc{[3][]value.Value{numbers, numbers, numbers}, func(out, a, b, _ []value.Value) { compareColumns(f, number, out, a, b, wanted) }})
	}
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 2000 {
		fn, rows := funcs[round%len(funcs)], r.IntN(30)
		var in [3][]value.Value
		for i, draws := range fn.draws {
			for range rows {
				in[i] = append(in[i], draws[r.IntN(len(draws))])
			}
		}
		got, want := make([]value.Value, rows), make([]value.Value, rows)
		fn.apply(got, in[0], in[1], in[2])
		for row := range rows {
			fn.apply(want[row:row+1], in[0][row:], in[1][row:], in[2][row:])
		}
		if !slices.Equal(got, want) {
			t.Fatalf("function %d of %x gives %x, want %x", round%len(funcs), in, got, want)
		}
	}
}
