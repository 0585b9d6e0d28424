package value_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"aerostat/shared/data/value"
)

func TestALongRunIsFoundWholeOrNotAtAll(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 3000 {
		first, second, third := 1+r.IntN(200), r.IntN(3)*r.IntN(40), r.IntN(2)*r.IntN(400)
		column := slices.Concat(make([]value.Value, first), slices.Repeat([]value.Value{value.Missing}, second), make([]value.Value, third))
		if second == 0 {
			first = len(column)
		}
		got := value.LongRun(column)
		if got != first && (got != 0 || first >= 64 && third == 0) || value.IsConstant(column) != (second == 0) {
			t.Fatalf("runs of %d, %d and %d: the first has %d", first, second, third, got)
		}
	}
}
