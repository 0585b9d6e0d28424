package value

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// FromFloat returns the shortest decimal that reads back as the finite float f.
func (p *Pool) FromFloat(f float64) Value {
	// At most one decimal of 15 digits or fewer reads back as f, so finding one ends the search.
	if millionths := math.RoundToEven(f * 1e6); math.Abs(millionths) < 1e15 && millionths/1e6 == f {
		return Value(millionths) << tagBits
	}
	const fractionBits, bias = 52, 1075
	word := math.Float64bits(math.Abs(f))
	return p.shortest(f, word&(1<<fractionBits-1), fractionBits, bias-int(word>>fractionBits))
}

// FromFloat32 returns the shortest decimal that reads back as the finite float32 f.
func (p *Pool) FromFloat32(f float32) Value {
	const fractionBits, bias, wholeUpTo = 23, 150, 1 << 24
	if whole := int64(f); -wholeUpTo <= whole && whole <= wholeUpTo && float32(whole) == f {
		return Value(whole) * One
	}
	word := math.Float32bits(f) << 1 >> 1
	return p.shortest(float64(f), uint64(word&(1<<fractionBits-1)), fractionBits, bias-int(word>>fractionBits))
}

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// shortest takes a float that is a one and a fraction of so many bits, over 2^shift. It scales the float by the power of
// ten that puts its neighbours from 1 to 10 away. Of the integers that read back as it, at most one is then a
// multiple of ten, which is the shortest. If none is, the nearest serves.
func (p *Pool) shortest(f float64, fraction uint64, fractionBits, shift int) Value {
	const log2 = 78913 // the logarithm of 2, times 2^18
	scale := shift*log2>>18 + 1
	if shift < 2 || scale >= len(powersOfFive) || fraction == 0 { // a power of two has one neighbour nearer than the other
		p.scratch[0] = strconv.AppendFloat(p.scratch[0][:0], f, 'f', -1, 32<<(fractionBits/32))
		return p.fromDigits(p.scratch[0])
	}
	halves, five, down := 2*(fraction|1<<(fractionBits&63)), powersOfFive[scale], uint(shift-scale+1)&63
	scaled := func(halves uint64) (whole, rest uint64) {
		high, low := bits.Mul64(halves, five)
		return high<<(-down&63) | low>>down, low << (-down & 63)
	}
	below, _ := scaled(halves - 1)
	above, _ := scaled(halves + 1)
	digits, rest := scaled(halves)
	digits += uint64(FromBool(rest|digits&1 > 1<<63)) // a tie goes to the even one
	if tens := above / 10; 10*tens > below {
		digits, scale = tens, scale-1
	}
	sign := int64(math.Float64bits(f)) >> 63
	if scale > fixedScale && digits%10 != 0 && digits < coefLimit { // as Scaled would find
		return Value((int64(digits)^sign-sign)<<tagBits | int64(scale+1))
	}
	return p.Scaled(int64(digits)^sign-sign, scale)
}

// FromFloats is FromFloat for little-endian float64s, of which NaN is missing. It stops at an infinity,
// and returns how many it converted.
func (p *Pool) FromFloats(out []Value, floats []byte) int {
	const stretch = 32 // how many to convert singly before the kernel is tried again
	for i := 0; i < len(out); {
		i += millionthsByFours(out[i:], floats[8*i:])
		for end := min(i+stretch, len(out)); i < end; i++ {
			switch f := math.Float64frombits(binary.LittleEndian.Uint64(floats[8*i:])); {
			case math.IsNaN(f):
				out[i] = Missing
			case math.IsInf(f, 0):
				return i
			default:
				out[i] = p.FromFloat(f)
			}
		}
	}
	return len(out)
}

// millionthsPortable is FromFloats up to the first float that FromFloat's first test does not settle.
func millionthsPortable(out []Value, floats []byte) int {
	const rounder = 3 << 51 // adding it leaves the nearest integer in the low bits
	for i := range out {
		f := math.Float64frombits(binary.LittleEndian.Uint64(floats[8*i : 8*i+8]))
		sum := float64(f*1e6) + rounder
		if !(math.Abs(sum-rounder) < 1e15 && (sum-rounder)/1e6 == f) {
			return i
		}
		out[i] = Value(math.Float64bits(sum)-math.Float64bits(rounder)) << tagBits
	}
	return len(out)
}

// ScaleAll is Scaled, in place, for a column that holds coefficients.
func (p *Pool) ScaleAll(column []Value, scale int) {
	var unit, limit Value
	if 0 <= scale && scale <= fixedScale {
		unit = Value(powersOfTen[fixedScale-scale])
		limit = (coefLimit - 1) / unit
	}
	for i, n := range column {
		if uint64(n+limit) <= uint64(2*limit) {
			column[i] = n * unit << tagBits
		} else {
			column[i] = p.Scaled(int64(n), scale)
		}
	}
}

// FromAllMicros is FromMicros, in place, for a column that holds microseconds. It stops at the first
// that is out of range, and returns how many it converted.
func FromAllMicros(column []Value) int {
	date, midnight := dateOfDays(0), int64(0)
	for i, micros := range column {
		since := uint64(int64(micros) - midnight)
		if since >= MicrosPerDay {
			days, rest := floorDivide(int64(micros), MicrosPerDay)
			if days < firstDay || days > lastDay {
				return i
			}
			date, midnight, since = dateOfDays(int(days)), days*MicrosPerDay, uint64(rest)
		}
		seconds := since / 1_000_000
		minutes := uint32(seconds) / 60
		hours := minutes / 60
		column[i] = date | Value(hours)<<hourShift | Value(minutes-60*hours)<<minuteShift |
			Value(uint32(seconds)-60*minutes)<<secondShift | Value(since-1_000_000*seconds)<<microShift
	}
	return len(column)
}
