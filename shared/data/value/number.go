package value

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"

	"github.com/shopspring/decimal"
)

// A number is an exact decimal: a 58-bit coefficient over a 6-bit tag. Each number has one form,
// the first of these that can hold it:
//
//	tag 0       "fixed": the coefficient counts millionths, so such words add and compare as integers
//	tag 1..62   the coefficient has tag-1 decimals, and no zero that fewer decimals would drop
//	tag 63      the coefficient is the Pool entry that holds its digits
const (
	tagBits    = 6
	tagMask    = 1<<tagBits - 1
	pooledTag  = tagMask
	fixedScale = 6
	maxScale   = pooledTag - 2
	coefLimit  = 1 << (63 - tagBits)

	// Tags is the number of tags under which a word holds its own coefficient.
	Tags = pooledTag
	// One is the number 1. Any small multiple of it is that integer.
	One Value = 1_000_000 << tagBits
)

var powersOfTen = func() (powers [19]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 10 * powers[i-1]
	}
	return powers
}()

// BothFixed reports whether two numbers are present and in the fixed form.
func BothFixed(a, b Value) bool { return (a|b)&tagMask == 0 }

// Tag says which form a number has. It is Tags for a missing or pooled one.
func (v Value) Tag() int { return int(v & tagMask) }

// Coefficient is a number's digits as an integer, unless it is missing or pooled.
func (v Value) Coefficient() int64 { return int64(v >> tagBits) }

// TagScale is the number of decimals in the coefficient under a tag.
func TagScale(tag int) int {
	if tag == 0 {
		return fixedScale
	}
	return tag - 1
}

// Int returns a number as an integer, if it is a whole one of ordinary size.
func (v Value) Int() (int, bool) {
	return int(v / One), v%One == 0
}

// Scaled returns the number coefficient × 10^-scale.
func (p *Pool) Scaled(coefficient int64, scale int) Value {
	if v, ok := pack(coefficient, scale); ok {
		return v
	}
	return p.pooled(decimal.New(coefficient, int32(-scale)))
}

// FromInt is Scaled for an integer.
func (p *Pool) FromInt(n int64) Value {
	if magnitude(n) < coefLimit/1_000_000 {
		return Value(n) * One
	}
	return p.Scaled(n, 0)
}

// Shifted is the integer nearest to v × 10^digits, if it fits. A half goes to even.
func (p *Pool) Shifted(v Value, digits int) (int64, bool) {
	if v.Tag() != pooledTag && TagScale(v.Tag()) <= digits {
		return shifted(v.Coefficient(), digits-TagScale(v.Tag()))
	}
	if n, whole := v.Int(); whole {
		return shifted(int64(n), digits)
	}
	exact := p.Decimal(v).Shift(int32(digits)).RoundBank(0).BigInt()
	return exact.Int64(), exact.IsInt64()
}

func pack(coefficient int64, scale int) (Value, bool) {
	for scale > fixedScale && coefficient%10 == 0 {
		coefficient, scale = coefficient/10, scale-1
	}
	if scale <= fixedScale {
		if millionths, ok := shifted(coefficient, fixedScale-scale); ok && fits(millionths) {
			return Value(millionths << tagBits), true
		}
		for scale > 0 && coefficient%10 == 0 {
			coefficient, scale = coefficient/10, scale-1
		}
	}
	ok := true
	if scale < 0 {
		coefficient, ok = shifted(coefficient, -scale)
		scale = 0
	}
	return Value(coefficient<<tagBits | int64(scale+1)), ok && fits(coefficient) && scale <= maxScale
}

func fits(coefficient int64) bool { return -coefLimit < coefficient && coefficient < coefLimit }

// shifted multiplies by 10^digits, if the product is under 2^62.
func shifted(coefficient int64, digits int) (int64, bool) {
	if digits >= len(powersOfTen) {
		return 0, coefficient == 0
	}
	return product(coefficient, powersOfTen[digits])
}

func product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low < 1<<62
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

// Decimal returns a number in the form that the slow, general arithmetic uses.
func (p *Pool) Decimal(v Value) decimal.Decimal {
	v = p.canonical(v)
	if v.Tag() == pooledTag {
		return decimal.RequireFromString(string(p.Text(v >> tagBits)))
	}
	return decimal.New(v.Coefficient(), int32(-TagScale(v.Tag())))
}

// FromDecimal is the inverse of Decimal.
func (p *Pool) FromDecimal(d decimal.Decimal) Value {
	if coefficient := d.Coefficient(); coefficient.BitLen() < 63 {
		return p.Scaled(coefficient.Int64(), int(-d.Exponent()))
	}
	return p.pooled(d)
}

func (p *Pool) pooled(d decimal.Decimal) Value { return p.fromDigits([]byte(d.String())) }

// fromDigits takes a number as Format writes it. Dropping trailing zeros may have left one that a word can hold.
func (p *Pool) fromDigits(digits []byte) Value {
	if coefficient, scale, ok := shortDecimal(digits); ok {
		if v, ok := pack(coefficient, scale); ok {
			return v
		}
	}
	return p.Intern(digits)<<tagBits | pooledTag
}

// Digits bounds the length of a number as Format writes it.
func (p *Pool) Digits(v Value) int {
	if v.Tag() == pooledTag && !v.IsWide() {
		return len(p.Text(v >> tagBits))
	}
	return maxScale + len("-0.")
}

// aligned returns both coefficients at one scale, if they then stay under 2^62.
func aligned(a, b Value) (x, y int64, scale int, ok bool) {
	if a.Tag() == pooledTag || b.Tag() == pooledTag {
		return 0, 0, 0, false
	}
	scaleA, scaleB := TagScale(a.Tag()), TagScale(b.Tag())
	scale = max(scaleA, scaleB)
	x, okA := shifted(a.Coefficient(), scale-scaleA)
	y, okB := shifted(b.Coefficient(), scale-scaleB)
	return x, y, scale, okA && okB
}

var roughUnits = func() (units [tagMask + 1]float64) {
	for tag := range units {
		units[tag] = math.Pow10(-TagScale(tag))
	}
	units[pooledTag] = math.NaN()
	return units
}()

// RoughOrder compares two numbers that are so far apart, as most are, that rough floats settle it. It has no branch.
// For any others, and if one is missing or pooled, it is 0.
func RoughOrder(a, b Value) Value {
	x, y := float64(a>>tagBits)*roughUnits[a&tagMask], float64(b>>tagBits)*roughUnits[b&tagMask]
	margin := 1e-9 * math.Abs(x)
	return FromBool(x-y > margin) - FromBool(y-x > margin)
}

func (p *Pool) compareNumbers(a, b Value) int {
	if a.Tag() == pooledTag || b.Tag() == pooledTag {
		x, y, ok := p.alignedLongs(a, b)
		if !ok {
			return p.Decimal(a).Cmp(p.Decimal(b))
		}
		y.negative = !y.negative
		difference := x.plus(y)
		return int(FromBool(difference.high|difference.low != 0) * (1 - 2*FromBool(difference.negative)))
	}
	if order := RoughOrder(a, b); order != 0 {
		return int(order)
	}
	sign, shift := 1, TagScale(b.Tag())-TagScale(a.Tag())
	if shift < 0 {
		a, b, sign, shift = b, a, -1, -shift
	}
	x, ok := shifted(a.Coefficient(), shift)
	if !ok { // so it outweighs any coefficient
		return sign * cmp.Compare(a, 0)
	}
	return sign * cmp.Compare(x, b.Coefficient())
}

// formatNumber writes the shortest plain form: no exponent, and no trailing zeros.
func (p *Pool) formatNumber(dst []byte, v Value) []byte {
	switch {
	case fitsSlot(v):
		var s slot
		start, end := s.putNumber(v)
		return append(dst, s[start:end]...)
	case v.Tag() == pooledTag:
		return append(dst, p.Text(v>>tagBits)...)
	}
	var buffer [20]byte
	return appendDecimal(dst, v < 0, strconv.AppendUint(buffer[:0], magnitude(v.Coefficient()), 10), TagScale(v.Tag()))
}

func appendDecimal(dst []byte, negative bool, coefficient []byte, scale int) []byte {
	for scale > 0 && len(coefficient) > 0 && coefficient[len(coefficient)-1] == '0' {
		coefficient, scale = coefficient[:len(coefficient)-1], scale-1
	}
	if len(coefficient) == 0 {
		return append(dst, '0')
	}
	if negative {
		dst = append(dst, '-')
	}
	point := len(coefficient) - scale
	switch {
	case scale == 0:
	case point > 0:
		dst, coefficient = append(append(dst, coefficient[:point]...), '.'), coefficient[point:]
	default:
		for dst = append(dst, "0."...); point < 0; point++ {
			dst = append(dst, '0')
		}
	}
	return append(dst, coefficient...)
}
