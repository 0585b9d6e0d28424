package group_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/group"
)

// Each draw leads a dictionary between indexing and hashing in its own way.
func TestNumbersHoldHoweverTheWordsLie(t *testing.T) {
	draws := map[string]func(r *rand.Rand, row int) value.Value{
		"few, far apart": func(r *rand.Rand, _ int) value.Value { return value.Value(r.IntN(9)-4) << 50 },
		"fill a range":   func(r *rand.Rand, _ int) value.Value { return value.Value(r.IntN(300_000)-1000) * value.One },
		"falling":        func(_ *rand.Rand, row int) value.Value { return value.Value(-row/3) * value.One },
		"rising": func(r *rand.Rand, row int) value.Value {
			return value.Value(row/4*min(row%4, 1)+row/90_000*r.IntN(9)) * value.One
		},
		"long runs":       func(r *rand.Rand, row int) value.Value { return value.Value(row/5000 + r.IntN(9000)/8999) },
		"ever finer":      func(r *rand.Rand, row int) value.Value { return value.Value(r.IntN(50)) * (value.One >> (row / 9000)) },
		"late outliers":   func(r *rand.Rand, row int) value.Value { return value.Value(r.IntN(100) + row/70_000*r.IntN(1<<40)) },
		"no order at all": func(r *rand.Rand, _ int) value.Value { return value.Value(value.Hash(value.Value(r.IntN(60_000)))) },
	}
	for name, draw := range draws {
		for _, missingFrom := range []int{30_000, math.MaxInt} {
			r, d, want := rand.New(rand.NewPCG(8, 8)), group.NewDictionary(value.Number), map[value.Value]uint32{}
			for row := 0; row < 100_000; {
				column := make([]value.Value, r.IntN(6000))
				for i := range column {
					column[i], row = draw(r, row), row+1
					if row > missingFrom && r.IntN(10) == 0 {
						column[i] = value.Missing
					}
				}
				ids := make([]uint32, len(column))
				d.Assign(column, ids)
				for i, v := range column {
					if _, seen := want[v]; !seen {
						want[v] = uint32(len(want))
					}
					if ids[i] != want[v] {
						t.Fatalf("%s: %x has the number %d, want %d", name, v, ids[i], want[v])
					}
				}
			}
		}
	}
}

func TestNoWordIsReserved(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 300 {
		d, seen := group.NewDictionary(value.Number), map[value.Value]bool{}
		for range 3 {
			column := make([]value.Value, r.IntN(60))
			for row := range column {
				column[row] = []value.Value{0, math.MinInt64, value.Missing, math.MaxInt64}[r.IntN(4)] + value.Value((r.IntN(5)-2)<<(6*r.IntN(2)))
				seen[column[row]] = true
			}
			ids := make([]uint32, len(column))
			d.Assign(column, ids)
			for row, id := range ids {
				if int(id) >= len(d.Values()) || d.Values()[id] != column[row] {
					t.Fatalf("%x has the number %d", column[row], id)
				}
			}
		}
		if len(d.Values()) != len(seen) {
			t.Fatalf("%d numbers for %d words", len(d.Values()), len(seen))
		}
	}
}
