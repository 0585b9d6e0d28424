package value

import "math/bits"

// FixedWithin counts the leading numbers, in eights, that are missing, or fixed with one of so many coefficients from the first on.
func FixedWithin(column []Value, first int64, count uint64) int {
	first, last := max(first, -coefLimit+1), min(first+int64(count)-1, coefLimit-1)
	if len(column) < 8 || first > last {
		return 0
	}
	return within(column[:len(column)&^7], Value(first)<<tagBits, Value(last)<<tagBits)
}

func withinPortable(column []Value, least, greatest Value) (done int) {
	span := uint64(greatest-least) >> tagBits
	place := func(v Value) uint64 { // the rotation takes any tag past the span
		if v == Missing {
			v = least
		}
		return bits.RotateLeft64(uint64(v-least), -tagBits)
	}
	for ; done+8 <= len(column); done += 8 {
		v := (*[8]Value)(column[done:])
		if max(max(place(v[0]), place(v[1]), place(v[2]), place(v[3])), max(place(v[4]), place(v[5]), place(v[6]), place(v[7]))) > span {
			break
		}
	}
	return done
}
