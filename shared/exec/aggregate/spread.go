package aggregate

import (
	"math/bits"

	"aerostat/shared/data/floats"
	"aerostat/shared/data/value"
)

// A statistic of ordinary numbers is worked out in 128-bit integers and pairs of floats. That gives the same
// float as the general decimals, many times sooner, and leaves to those the rare result that it is unsure of.

// shortSpread is centred for sums that are all in cells. It counts millionths of millionths.
type shortSpread struct {
	size     wide
	negative bool
}

// unitsInSquare is how many of those make 1.
const unitsInSquare = 1e12

func (p *products) shortSpread(g uint32, x, y *sum) (s shortSpread, ok bool) {
	sumX, scaleX, okX := x.short(g)
	sumY, scaleY, okY := y.short(g)
	n, total := x.present(g), p.inCells(g)
	if !okX || !okY || scaleX != value.TagScale(0) || scaleY != scaleX || !p.low.isUnused() || !p.high.isUnused() ||
		bits.Len64(n)+bits.Len64(uint64(total.high^total.high>>63)) > 60 {
		return s, false
	}
	carry, low := bits.Mul64(total.low, n)
	s.size = wide{low, total.high*int64(n) + int64(carry)}
	productLow, productHigh := signedProduct(sumX, sumY)
	s.size.add(wide{uint64(productLow), productHigh + productLow>>63}.negated())
	if s.size.high < 0 {
		s.size, s.negative = s.size.negated(), true
	}
	return s, true
}

func (w wide) negated() wide {
	low, borrow := bits.Sub64(0, w.low, 0)
	return wide{low, -w.high - int64(borrow)}
}

func (s shortSpread) isZero() bool { return s.size == wide{} }

func (s shortSpread) fraction() floats.Fraction { return floats.One.Times(s.size.high, s.size.low) }

// over gives the covariance of more rows than the estimate gives up.
func (s shortSpread) over(e estimate, rows uint64) floats.Fraction {
	high, low := bits.Mul64(rows, rows-uint64(e))
	return s.fraction().Over(int64(high), low).Over(0, unitsInSquare)
}

// signed gives the number nearest to a fraction or its root, with the spread's sign.
func (s shortSpread) signed(pool *value.Pool, f floats.Fraction, root bool) (v value.Value, sure bool) {
	nearest, sure := f.Nearest(root)
	if s.negative {
		nearest = -nearest
	}
	return pool.FromFloat(nearest), sure
}
