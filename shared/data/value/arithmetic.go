package value

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/shopspring/decimal"
)

// The operations in this file take numbers that are not missing.

// exactFloats is the size up to which every integer is a float64.
const exactFloats = 1 << 53

// Add is exact.
func (p *Pool) Add(a, b Value) Value { return p.final(p.WideSum(a, b)) }

// WideSum is Add that may take and give wide decimals.
func (p *Pool) WideSum(a, b Value) Value {
	if x, y, scale, ok := aligned(a, b); ok {
		return p.holdWide(longOf(x+y, scale))
	}
	if x, y, ok := p.alignedLongs(a, b); ok {
		return p.holdWide(x.plus(y))
	}
	return p.FromDecimal(p.Decimal(a).Add(p.Decimal(b)))
}

// Negate is exact.
func (p *Pool) Negate(v Value) Value {
	if v.IsWide() {
		n := p.wideDecimal(v)
		n.negative = !n.negative
		return p.holdWide(n)
	}
	if v.Tag() == pooledTag {
		digits, negative := bytes.CutPrefix(p.Text(v>>tagBits), []byte("-"))
		p.scratch[0] = append(append(p.scratch[0][:0], "-"[:FromBool(!negative)]...), digits...)
		return p.fromDigits(p.scratch[0])
	}
	return -(v &^ tagMask) | v&tagMask
}

// Subtract is exact.
func (p *Pool) Subtract(a, b Value) Value { return p.Add(a, p.Negate(b)) }

// Multiply is exact.
func (p *Pool) Multiply(a, b Value) Value { return p.final(p.WideProduct(a, b)) }

// WideProduct is Multiply that may take and give wide decimals.
func (p *Pool) WideProduct(a, b Value) Value {
	if b.Tag() == pooledTag {
		a, b = b, a
	}
	if x, ok := p.long(a); ok && b.Tag() != pooledTag {
		factor, scale := reduced(b)
		x.negative, x.scale = x.negative != (factor < 0), x.scale+scale
		x, ok = x.times(magnitude(factor))
		if ok {
			return p.holdWide(x)
		}
	}
	return p.FromDecimal(p.Decimal(a).Mul(p.Decimal(b)))
}

// reduced drops the padding of an ordinary fixed number, to leave room for a product.
func reduced(v Value) (coefficient int64, scale int) {
	const thousandth = One / 1000
	switch {
	case v%One == 0:
		return int64(v / One), 0
	case v%thousandth == 0:
		return int64(v / thousandth), 3
	}
	return v.Coefficient(), TagScale(v.Tag())
}

// Remainder is exact and has the sign of a. It is missing if b is zero.
func (p *Pool) Remainder(a, b Value) Value {
	if b == 0 {
		return Missing
	}
	if x, y, scale, ok := aligned(a, b); ok {
		return p.Scaled(x%y, scale)
	}
	switch x, y, ok := p.alignedLongs(a, b); {
	case ok && x.high < y.high:
		return a
	case ok && y.high == 0:
		x.high, x.low = 0, bits.Rem64(x.high, x.low, y.low)
		return p.final(p.holdWide(x))
	}
	return p.FromDecimal(p.Decimal(a).Mod(p.Decimal(b)))
}

// Divide rounds the quotient once, to the nearest float64. It is missing if b is zero. Both may be wide decimals.
func (p *Pool) Divide(a, b Value) Value {
	if b == 0 || b.IsWide() && p.wideDecimal(b).isZero() {
		return Missing
	}
	if x, y, _, ok := aligned(a, b); ok {
		// IEEE division rounds correctly, so it is right when both operands are exact floats.
		if x == 0 || magnitude(x) <= exactFloats && magnitude(y) <= exactFloats {
			return p.FromFloat(float64(x) / float64(y))
		}
		return p.FromFloat(math.Copysign(quotient(magnitude(x), magnitude(y)), float64(x^y)))
	}
	x, okA := p.long(a)
	y, okB := p.long(b)
	if okA && okB {
		if q, ok := x.over(y); ok {
			return p.FromFloat(q)
		}
	}
	return p.Quotient(p.Decimal(a), p.Decimal(b))
}

// Quotient is Divide for any two decimals, of which b is not zero.
func (p *Pool) Quotient(a, b decimal.Decimal) Value {
	a, b = decimal.RescalePair(a, b)
	var x, y, quotient big.Float
	return p.FromBigFloat(quotient.SetPrec(53).Quo(x.SetInt(a.Coefficient()), y.SetInt(b.Coefficient())))
}

// FromBigFloat takes a 53-bit float, which may lie outside the range of float64.
func (p *Pool) FromBigFloat(f *big.Float) Value {
	if small, accuracy := f.Float64(); accuracy == big.Exact {
		return p.FromFloat(small)
	}
	return p.FromDecimal(decimal.RequireFromString(f.Text('e', -1)))
}

// Rounding is a way to drop decimals.
type Rounding uint8

// The roundings.
const (
	HalfToEven Rounding = iota
	TowardZero
	Floor
	Ceiling
	HalfAwayFromZero
)

var generalRoundings = [...]func(decimal.Decimal, int32) decimal.Decimal{
	decimal.Decimal.RoundBank, decimal.Decimal.RoundDown, decimal.Decimal.RoundFloor, decimal.Decimal.RoundCeil, decimal.Decimal.Round,
}

// Round keeps that many decimals. A negative count rounds to tens, hundreds and so on.
func (p *Pool) Round(v Value, decimals int, how Rounding) Value {
	dropped := TagScale(v.Tag()) - decimals
	if v.Tag() == pooledTag || dropped >= len(powersOfTen) {
		return p.FromDecimal(generalRoundings[how](p.Decimal(v), int32(decimals)))
	}
	if dropped <= 0 {
		return v
	}
	unit := powersOfTen[dropped]
	kept, rest := v.Coefficient()/unit, v.Coefficient()%unit
	away := how == Floor && rest < 0 || how == Ceiling && rest > 0 ||
		how == HalfToEven && 2*magnitude(rest)+uint64(kept&1) > uint64(unit) ||
		how == HalfAwayFromZero && 2*magnitude(rest) >= uint64(unit)
	if away {
		kept += rest>>63 | 1
	}
	return p.Scaled(kept, decimals)
}

// Float is the float64 nearest to a number, or an infinity past their range.
func (p *Pool) Float(v Value) float64 {
	if scale := TagScale(v.Tag()); scale < len(powersOfTen) {
		n, unit := v.Coefficient(), powersOfTen[scale]
		if magnitude(n) <= exactFloats {
			return float64(n) / float64(unit)
		}
		return math.Copysign(quotient(magnitude(n), uint64(unit)), float64(n))
	}
	if n, ok := p.long(v); ok {
		if f, ok := n.over(long{low: 1}); ok {
			return f
		}
	}
	var buffer [64]byte
	f, _ := strconv.ParseFloat(string(p.formatNumber(buffer[:0], p.canonical(v))), 64)
	return f
}
