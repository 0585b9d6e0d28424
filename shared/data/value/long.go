package value

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// long is a decimal with a 128-bit coefficient. It is the step between words and the general
// arithmetic, which allocates: any product of two floats of 17 digits fits in it.
type long struct {
	high, low uint64 // under 2^126
	negative  bool
	scale     int
}

const longDigits = 37

func longOf(coefficient int64, scale int) long {
	return long{low: magnitude(coefficient), negative: coefficient < 0, scale: scale}
}

func (n long) signed(digits uint64) int64 { return int64(digits) * int64(1-2*FromBool(n.negative)) }

// long fails for a number with more digits.
func (p *Pool) long(v Value) (n long, ok bool) {
	if v.Tag() != pooledTag {
		return longOf(reduced(v)), true
	}
	if v.IsWide() {
		return p.wideDecimal(v), true
	}
	whole, fraction, negative := p.pooledDigits(v)
	n = long{negative: negative, scale: len(fraction)}
	if len(whole)+len(fraction) > longDigits {
		return n, false
	}
	for _, digits := range [...][]byte{whole, fraction} {
		for ; len(digits) > 0; digits = digits[min(len(digits), termDigits):] {
			term := digits[:min(len(digits), termDigits)]
			n, _ = n.times(uint64(powersOfTen[len(term)]))
			n = n.plus(long{low: uint64(termOf(term)), negative: negative})
		}
	}
	return n, true
}

func (p *Pool) pooledDigits(v Value) (whole, fraction []byte, negative bool) {
	whole = p.Text(v >> tagBits)
	negative = whole[0] == '-'
	if negative {
		whole = whole[1:]
	}
	if point := bytes.IndexByte(whole, '.'); point >= 0 {
		return whole[:point], whole[point+1:], negative
	}
	return whole, nil, negative
}

// termDigits always fit in a word's coefficient.
const termDigits = 17

func termOf(digits []byte) (n int64) {
	for ; len(digits) >= 8; digits = digits[8:] {
		eight, _ := eightDigits(binary.LittleEndian.Uint64(digits))
		n = 1e8*n + eight
	}
	for _, digit := range digits {
		n = 10*n + int64(digit-'0')
	}
	return n
}

// Terms gives a pooled number as a sum of coefficients under tags, unless it is too large or too fine for that.
func (p *Pool) Terms(v Value, visit func(coefficient int64, tag int)) bool {
	if v.IsWide() && p.wideDecimal(v).terms(visit) {
		return true
	}
	v = p.canonical(v)
	if v.Tag() != pooledTag {
		visit(v.Coefficient(), v.Tag())
		return true
	}
	whole, fraction, negative := p.pooledDigits(v)
	if len(whole) > termDigits+1 || len(fraction) > maxScale {
		return false
	}
	sign := 1 - 2*int64(FromBool(negative))
	visit(sign*termOf(whole), 1)
	for done := 0; done < len(fraction); done += termDigits {
		term := fraction[done:min(done+termDigits, len(fraction))]
		// Padding keeps the tags in use few.
		scale := min(done+termDigits, maxScale)
		visit(sign*termOf(term)*powersOfTen[scale-done-len(term)], scale+1)
	}
	return true
}

func (n long) times(factor uint64) (long, bool) {
	over, high := bits.Mul64(n.high, factor)
	carried, low := bits.Mul64(n.low, factor)
	high, carry := bits.Add64(high, carried, 0)
	n.high, n.low = high, low
	return n, over|carry|high>>62 == 0
}

func (n long) atScale(scale int) (long, bool) {
	ok := true
	for ok && n.scale < scale {
		step := min(scale-n.scale, termDigits)
		n, ok = n.times(uint64(powersOfTen[step]))
		n.scale += step
	}
	return n, ok
}

// alignedLongs returns both numbers at one scale, if they fit.
func (p *Pool) alignedLongs(a, b Value) (x, y long, ok bool) {
	x, okA := p.long(a)
	y, okB := p.long(b)
	if !okA || !okB {
		return x, y, false
	}
	x, okA = x.atScale(y.scale)
	y, okB = y.atScale(x.scale)
	return x, y, okA && okB
}

// plus takes the other to be at the same scale.
func (n long) plus(other long) long {
	var carry uint64
	if n.negative == other.negative {
		n.low, carry = bits.Add64(n.low, other.low, 0)
		n.high += other.high + carry
		return n
	}
	if n.high < other.high || n.high == other.high && n.low < other.low {
		n.high, n.low, n.negative, other = other.high, other.low, other.negative, n
	}
	n.low, carry = bits.Sub64(n.low, other.low, 0)
	n.high -= other.high + carry
	return n
}

func (p *Pool) fromLong(n long) Value {
	var digits [64]byte
	upper, lower := bits.Div64(n.high, n.low, 1e19)
	coefficient := strconv.AppendUint(digits[:0], lower, 10)
	if upper > 0 {
		const zeros = "0000000000000000000"
		coefficient = append(append(strconv.AppendUint(digits[20:20], upper, 10), zeros[len(coefficient):]...), coefficient...)
	}
	p.scratch[0] = appendDecimal(p.scratch[0][:0], n.negative, coefficient, n.scale)
	return p.fromDigits(p.scratch[0])
}

// quotient is a/b for a and b that are not zero, rounded once.
func quotient(a, b uint64) float64 {
	shiftA, shiftB := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	a, b = a<<shiftA, b<<shiftB
	q, remainder := bits.Div64(a>>2, a<<62, b) // 62 or 63 bits, so the last can say that more follow
	return float64(int64(q)|int64(FromBool(remainder != 0))) * powerOfTwo(shiftB-shiftA-62)
}

func (n long) isZero() bool { return n.high|n.low == 0 }

// over is the quotient by a number that is not zero, rounded once. It aligns the two by a power
// of five, which leaves more room than one of ten, and fails if even that is too little.
func (n long) over(divisor long) (float64, bool) {
	if n.isZero() {
		return 0, true
	}
	up := divisor.scale - n.scale
	n, okN := n.timesFiveTo(up)
	divisor, okD := divisor.timesFiveTo(-up)
	if !okN || !okD {
		return 0, false
	}
	xHigh, xLow, shiftX := n.normalized()
	yHigh, yLow, shiftY := divisor.normalized()
	// The divisor's high word gives 62 or 63 bits that are at most 2 too much.
	q, restHigh := bits.Div64(xHigh>>2, xHigh<<62|xLow>>2, yHigh)
	overHigh, overLow := bits.Mul64(q, yLow)
	restLow, borrow := bits.Sub64(xLow<<62, overLow, 0)
	restHigh, borrow = bits.Sub64(restHigh, overHigh, borrow)
	for ; borrow != 0; q-- {
		var carry uint64
		restLow, carry = bits.Add64(restLow, yLow, 0)
		restHigh, carry = bits.Add64(restHigh, yHigh, carry)
		borrow -= carry
	}
	size := float64(int64(q)|int64(FromBool(restHigh|restLow != 0))) * powerOfTwo(shiftY-shiftX-62+up)
	return size * float64(1-2*FromBool(n.negative != divisor.negative)), true
}

// timesFiveTo leaves the number as it is for a power under 1.
func (n long) timesFiveTo(power int) (_ long, ok bool) {
	const most = len(powersOfFive) - 1
	for ok = true; ok && power > 0; power -= most {
		n, ok = n.times(powersOfFive[min(power, most)])
	}
	return n, ok
}

// normalized shifts a coefficient that is not zero up to its top bit.
func (n long) normalized() (high, low uint64, shift int) {
	if n.high == 0 {
		shift = bits.LeadingZeros64(n.low)
		return n.low << (shift & 63), 0, 64 + shift
	}
	shift = bits.LeadingZeros64(n.high)
	return n.high<<shift | n.low>>(64-shift), n.low << shift, shift
}

func powerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(1023+exponent) << 52) }
