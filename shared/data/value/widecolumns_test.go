package value_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/data/value/valuetest"
)

func TestArithmeticOnColumnsIsExact(t *testing.T) {
	r, pool := rand.New(rand.NewPCG(1, 2)), value.NewPool()
	draw := func() []value.Value {
		spelling := valuetest.Any(r)
		if r.IntN(2) == 0 {
			spelling = strconv.FormatFloat(100*r.NormFloat64(), 'f', r.IntN(20)-1, 64)
		}
		v, _ := pool.ParseNumber([]byte(spelling))
		return []value.Value{v}
	}
	quick := 0
	for range 20_000 {
		a, b, c, sign := draw(), draw(), draw(), value.Value(1-2*r.IntN(2))
		product, sum := make([]value.Value, 1), make([]value.Value, 1)
		if pool.WideProducts(product, a, b) == 0 {
			continue
		}
		got, want := product, pool.Decimal(a[0]).Mul(pool.Decimal(b[0]))
		if pool.WideSums(sum, c, product, sign) == 1 {
			if quick++; sign < 0 {
				want = want.Neg()
			}
			got, want = sum, want.Add(pool.Decimal(c[0]))
		}
		if f := pool.Float(got[0]); f != want.InexactFloat64() {
			t.Fatalf("%v as a float is %v", want, f)
		}
		if divisor := pool.Decimal(product[0]); !divisor.IsZero() && pool.Divide(got[0], product[0]) != pool.Quotient(want, divisor) {
			t.Fatalf("%v / %v is wrong", want, divisor)
		}
		if !want.IsZero() && pool.Divide(c[0], got[0]) != pool.Quotient(pool.Decimal(c[0]), want) {
			t.Fatalf("%v / %v is wrong", pool.Decimal(c[0]), want)
		}
		if zero := make([]value.Value, 1); pool.WideSums(zero, a, a, -1) == 1 && pool.Divide(b[0], zero[0]) != value.Missing {
			t.Fatalf("%v less itself divides", pool.Decimal(a[0]))
		}
		if q := make([]value.Value, 1); pool.Quotients(q, a, b, nil) == nil && q[0] != pool.Divide(a[0], b[0]) {
			t.Fatalf("%v / %v is wrong in a column", pool.Decimal(a[0]), pool.Decimal(b[0]))
		}
		pool.Canonicalize(got)
		if got[0] != pool.FromDecimal(want) {
			t.Fatalf("got %v, want %v", pool.Decimal(got[0]), want)
		}
		if b[0] != 0 && pool.Divide(a[0], b[0]) != pool.Quotient(pool.Decimal(a[0]), pool.Decimal(b[0])) {
			t.Fatalf("%v / %v is wrong", pool.Decimal(a[0]), pool.Decimal(b[0]))
		}
		if f, want := pool.Float(a[0]), pool.Decimal(a[0]).InexactFloat64(); f != want {
			t.Fatalf("%v as a float is %v", want, f)
		}
	}
	if quick < 2000 {
		t.Errorf("only %d sums took the quick way", quick)
	}
}
