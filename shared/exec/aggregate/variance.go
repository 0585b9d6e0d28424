package aggregate

import (
	"math/big"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
)

// estimate is how many degrees of freedom a variance gives up.
type estimate uint64

const (
	ofPopulation estimate = 0
	ofSample     estimate = 1
)

// divisor turns a centred sum of products into a covariance.
func (e estimate) divisor(rows uint64) decimal.Decimal {
	return decimal.NewFromUint64(rows).Mul(decimal.NewFromUint64(rows - uint64(e)))
}

// variance works from exact sums of the numbers and of their squares. With root, it is the standard deviation.
type variance struct {
	sum
	squares products
	estimate
	root bool
}

func newVariance(e estimate) func(*value.Pool, parameters) State {
	return func(pool *value.Pool, call parameters) State {
		return &variance{sumOf(pool, call), productsOf(call), e, false}
	}
}

func newDeviation(e estimate) func(*value.Pool, parameters) State {
	return func(pool *value.Pool, call parameters) State {
		return &variance{sumOf(pool, call), productsOf(call), e, true}
	}
}

func (v *variance) Resize(groups int) {
	v.sum.Resize(groups)
	v.squares.resize(groups)
}

func (v *variance) Bytes() int { return v.sum.Bytes() + v.squares.bytes() }

func (v *variance) Add(groups []uint32, args [][]value.Value) {
	v.add(groups, args, value.MagnitudeOf(args[0][:len(groups)]))
}

func (v *variance) add(groups []uint32, args [][]value.Value, m value.Magnitude) {
	v.sum.add(groups, args, m)
	v.squares.add(v.pool, groups, args[0], args[0], m, m)
}

func (v *variance) Append(dst []byte, g uint32) []byte {
	return v.squares.append(v.sum.Append(dst, g), g)
}
func (v *variance) Merge(g uint32, src []byte) []byte { return v.squares.merge(g, v.sum.Merge(g, src)) }

// spread is n² times the variance of the population.
func (v *variance) spread(g uint32) decimal.Decimal {
	total := v.total(g)
	return v.squares.centred(g, decimal.NewFromUint64(v.present(g)), total, total)
}

func (v *variance) Result(g uint32) value.Value {
	rows := v.present(g)
	if rows <= uint64(v.estimate) {
		return value.Missing
	}
	if s, ok := v.squares.shortSpread(g, &v.sum, &v.sum); ok {
		if result, sure := s.signed(v.pool, s.over(v.estimate, rows), v.root); sure {
			return result
		}
	}
	divisor := v.divisor(rows)
	if v.root {
		return v.pool.FromBigFloat(rootOfFraction(v.spread(g), divisor))
	}
	return v.pool.Quotient(v.spread(g), divisor)
}

// rootOfFraction rounds once: it takes an integer root with bits to spare, and a last bit that says if more follow.
func rootOfFraction(numerator, denominator decimal.Decimal) *big.Float {
	numerator, denominator = decimal.RescalePair(numerator, denominator)
	above, below := numerator.Coefficient(), denominator.Coefficient()
	const spareBits = 60
	shift := max(spareBits-(above.BitLen()-below.BitLen())/2, 0)
	var square, remainder, root big.Int
	square.QuoRem(above.Lsh(above, uint(2*shift)), below, &remainder)
	root.Sqrt(&square)
	exact := remainder.Sign() == 0 && square.Cmp(remainder.Mul(&root, &root)) == 0
	root.Lsh(&root, 1)
	if !exact {
		root.SetBit(&root, 0, 1)
	}
	rounded := new(big.Float).SetPrec(53).SetInt(&root)
	return rounded.SetMantExp(rounded, -shift-1)
}
