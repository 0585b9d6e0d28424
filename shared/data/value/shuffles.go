//go:build !purego && (amd64 || arm64)

package value

import "sync"

// shuffle says where in a field each of 16 digits is: eight whole ones, two zeros, and six decimals.
// Each place may have these flags, of which the shuffle itself heeds only the first.
type shuffle [16]uint8

const (
	zeroFlag     = 0x80 // the field has no such digit
	invalidFlag  = 0x40
	leadingFlag  = 0x20 // the first of several whole digits
	negativeFlag = 0x10 // in the first place
)

// shuffleTable is by a field's length less one, whether it has a minus, and the place of its point or end less one.
type shuffleTable [15][2][16]shuffle

var fixedShuffles = sync.OnceValue(func() *shuffleTable {
	table := new(shuffleTable)
	for length := 1; length <= len(table); length++ {
		for point := 1; point <= length; point++ {
			for sign := range 2 {
				table[length-1][sign][point-1] = shuffleFor(length, sign, point)
			}
		}
	}
	return table
})

func shuffleFor(length, sign, point int) (s shuffle) {
	const wholeEnd, firstDecimal = 8, 16 - fixedScale
	whole, decimals := point-sign, length-point-1
	if whole == 0 || whole > wholeEnd || decimals == 0 || decimals > fixedScale {
		return shuffle{invalidFlag}
	}
	for i := range s {
		s[i] = zeroFlag
	}
	for i := range whole {
		s[wholeEnd-whole+i] = uint8(sign + i)
	}
	for i := range decimals {
		s[firstDecimal+i] = uint8(point + 1 + i)
	}
	if whole > 1 {
		s[wholeEnd-whole] |= leadingFlag
	}
	s[0] |= uint8(sign) * negativeFlag
	return s
}
