package columnar

import (
	"math"
	"math/bits"

	"aerostat/shared/data/value"
)

// Range numbers a column's words from 0 to Last, in their order, in few bits: a word is Min plus its code times a step.
type Range struct {
	Min  value.Value
	Last uint64
	// Bits has each bit that some word has. Like the rest, it leaves out missing values.
	Bits       value.Value
	HasMissing bool

	// The step is odd<<shift. Multiplying by inverse divides a multiple of odd by it.
	shift        uint
	odd, inverse uint64
}

// RangeOf measures a column. The step of numbers takes in powers of ten, since most have few decimals.
func RangeOf(t value.Type, column []value.Value) Range {
	b := boundsOf(column)
	r := Range{Min: b.least, Bits: b.any, HasMissing: b.missing != 0, shift: uint(bits.TrailingZeros64(uint64(b.differing))) & 63, odd: 1, inverse: 1}
	if t == value.Number && b.differing != 0 {
		r.findPowerOfFive(column, b.most)
	}
	r.Last = r.Code(b.most)
	return r
}

// bounds has a column's extremes, the bits that any of its words has, and those in which they differ. With no value, all are 0.
type bounds struct{ least, most, any, differing, missing value.Value }

func boundsOf(column []value.Value) bounds {
	first := value.Value(0)
	for _, v := range column {
		if v != value.Missing {
			first = v
			break
		}
	}
	b := bounds{least: first, most: first}
	column = column[boundsByFours(&b, column):]
	least, most, differing, missing := b.least, b.most, b.differing, b.missing
	for _, v := range column {
		if v == value.Missing {
			v, missing = first, 1
		}
		least, most, differing = min(least, v), max(most, v), differing|(v^first)
	}
	return bounds{least, most, first | differing, differing, missing}
}

func (r *Range) findPowerOfFive(column []value.Value, most value.Value) {
	const oddPartOfMillion, sample = 15625, 16
	for r.odd < oddPartOfMillion {
		const inverseOfFive = 0xcccccccccccccccd
		r.odd, r.inverse = 5*r.odd, inverseOfFive*r.inverse
	}
	// The first few values nearly always settle it, and a kernel then only has to agree.
	first := min(len(column), sample)
	r.lowerToDivide(column[:first])
	if r.odd > 1 {
		rest := column[first:]
		r.lowerToDivide(rest[multiplesByFours(rest, r.Min, r.inverse, uint64(most-r.Min)/r.odd, math.MaxUint64/r.odd):])
	}
}

// lowerToDivide lowers the power of five until it divides each value's distance from the least.
func (r *Range) lowerToDivide(column []value.Value) {
	// Just the multiples of an odd number have a product with its inverse that is no more than this.
	limit, least, inverse := math.MaxUint64/r.odd, r.Min, r.inverse
	for _, v := range column {
		for uint64(v-least)*inverse > limit && v != value.Missing {
			r.odd, r.inverse = r.odd/5, 5*r.inverse
			if r.odd == 1 {
				return
			}
			limit, inverse = math.MaxUint64/r.odd, r.inverse
		}
	}
}

// Code takes one of the column's words that is not missing.
func (r *Range) Code(v value.Value) uint64 { return uint64(v-r.Min) >> (r.shift & 63) * r.inverse }

// CodeOfAny takes any word, and gives more than Last for one that is outside the range or between its steps.
func (r *Range) CodeOfAny(v value.Value) uint64 { return r.Steps().To(v) }

// Steps is what CodeOfAny needs of a range, which a loop can keep in registers.
type Steps struct {
	from     value.Value
	inverse  uint64
	rotation int
}

// Steps counts from the range's least word.
func (r *Range) Steps() Steps { return Steps{r.Min, r.inverse, -int(r.shift)} }

// From counts from another word.
func (s Steps) From(v value.Value) Steps { return Steps{v, s.inverse, s.rotation} }

// To is CodeOfAny.
func (s Steps) To(v value.Value) uint64 {
	return bits.RotateLeft64(uint64(v-s.from)*s.inverse, s.rotation)
}

func (r *Range) step() uint64 { return r.odd << r.shift }

// Pad widens the range by some steps at each end.
func (r *Range) Pad(steps uint64) { r.Min, r.Last = r.Min-value.Value(steps*r.step()), r.Last+2*steps }
