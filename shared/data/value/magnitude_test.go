package value_test

import (
	"math/rand/v2"
	"testing"

	"aerostat/shared/data/value"
)

func TestMagnitudeBoundsEachNumberTightly(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 3000 {
		column, shift := make([]value.Value, r.IntN(40)), 6+r.IntN(58)
		fixed, missing, largest := true, false, int64(0)
		for row := range column {
			coefficient := int64(r.Uint64()) >> shift
			column[row] = value.Value(coefficient << 6)
			switch r.IntN(40) {
			case 0:
				column[row], missing = value.Missing, true
				continue
			case 1:
				column[row], fixed = column[row]|value.Value(1+r.IntN(62)), false
			}
			largest = max(largest, coefficient, -coefficient)
		}
		m := value.MagnitudeOf(column)
		if bound := int64(1) << m.Bits(); m.IsFixed() != fixed || m.HasMissing != missing || largest > bound || bound > 2*max(largest, 1) {
			t.Fatalf("%x: fixed %t, missing %t, %d bits", column, m.IsFixed(), m.HasMissing, m.Bits())
		}
		for _, v := range column {
			if want := v.Coefficient() * int64(value.FromBool(v != value.Missing)); m.Bits() < 56 && v.Term() != want {
				t.Fatalf("the term of %x is %x", v, v.Term())
			}
		}
	}
}
