package value

import (
	"math"
	"math/bits"
)

// These are WideSum and WideProduct for columns, in which numbers may be missing. Each stops at the first pair that has
// no quick way, and returns how many it did. A result that is not plainly fixed is left wide even if a word could hold it:
// among floats of 17 digits, that is a branch which no processor can predict.

// WideSums adds the right column times a sign, 1 or -1, to the left.
func (p *Pool) WideSums(out, left, right []Value, sign Value) int {
	const safe = 1 << 61 // two fixed numbers under this add as they are
	left, right = left[:len(out)], right[:len(out)]
	for row := range out {
		a, b := left[row], right[row]
		if BothFixed(a, b) && uint64(a+safe)|uint64(b+safe) < 2*safe {
			out[row] = a + sign*b
			continue
		}
		if a == Missing || b == Missing {
			out[row] = Missing
			continue
		}
		x, scaleA := p.short(a)
		y, scaleB := p.short(b)
		y *= int64(sign)
		if scaleA < scaleB {
			x, y, scaleA, scaleB = y, x, scaleB, scaleA
		}
		if scaleB < 0 || scaleA-scaleB >= len(powersOfTen) {
			return row
		}
		unit := uint64(powersOfTen[scaleA-scaleB])
		high, low := bits.Mul64(uint64(y), unit)
		low, carry := bits.Add64(low, uint64(x), 0)
		high += carry + uint64(x>>63) - uint64(y>>63)&unit
		negative := uint64(int64(high) >> 63)
		low, borrow := bits.Sub64(low^negative, negative, 0)
		out[row] = p.appendWide(long{high: (high ^ negative) - negative - borrow, low: low, negative: negative != 0, scale: scaleA})
	}
	return len(out)
}

// WideProducts multiplies two columns.
func (p *Pool) WideProducts(out, left, right []Value) int {
	const million = 1_000_000
	left, right = left[:len(out)], right[:len(out)]
	for row := range out {
		a, b := left[row], right[row]
		if BothFixed(a, b) {
			if n, ok := product(a.Coefficient(), b.Coefficient()); ok && n%million == 0 {
				out[row] = Value(n/million) << tagBits
				continue
			}
		}
		if a == Missing || b == Missing {
			out[row] = Missing
			continue
		}
		x, scaleA := p.short(a)
		y, scaleB := p.short(b)
		if scaleA|scaleB < 0 || scaleA+scaleB > maxScale {
			return row
		}
		high, low := bits.Mul64(magnitude(x), magnitude(y))
		out[row] = p.appendWide(long{high: high, low: low, negative: x^y < 0, scale: scaleA + scaleB})
	}
	return len(out)
}

// short gives a number whose coefficient is under 2^63. For any other, the scale is negative.
func (p *Pool) short(v Value) (coefficient int64, scale int) {
	const tenth = One / 10
	switch tag := v.Tag(); {
	case tag == 0 && v%tenth == 0:
		return int64(v / tenth), 1
	case tag == 0:
		return reduced(v)
	case tag != pooledTag:
		return v.Coefficient(), tag - 1
	case v < 0:
		if n := &p.wide[^v.Coefficient()]; n.high|n.low>>63 == 0 {
			return n.signed(n.low), n.scale
		}
	}
	return 0, -1
}

// Quotients is Divide for the pairs of columns' rows that are fixed, and not too long for a float. It lists the other rows, whose
// results it leaves arbitrary. Dividing in a loop of its own lets one division begin while the last is under way.
func (p *Pool) Quotients(out, left, right []Value, others []int32) []int32 {
	left, right = left[:len(out)], right[:len(out)]
	for row := range out {
		a, b := left[row], right[row]
		if !BothFixed(a, b) || b == 0 || magnitude(a.Coefficient())|magnitude(b.Coefficient()) > exactFloats {
			others, a, b = append(others, int32(row)), 0, One
		}
		out[row] = Value(math.Float64bits(float64(a.Coefficient()) / float64(b.Coefficient())))
	}
	for row, word := range out {
		if word != 0 {
			out[row] = p.FromFloat(math.Float64frombits(uint64(word)))
		}
	}
	return others
}
