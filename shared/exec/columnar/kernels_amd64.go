//go:build !purego

package columnar

import (
	"math/bits"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// wholeFours is how many of so many values the kernels take.
func wholeFours(count int) int {
	if !unchecked.HasAVX2 {
		return 0
	}
	return count &^ 3
}

// boundsByFours widens bounds that have only the column's first value.
func boundsByFours(b *bounds, column []value.Value) (done int) {
	if done = wholeFours(len(column)); done == 0 {
		return 0
	}
	var lanes [4][4]value.Value
	boundsAVX2(&lanes, column[:done], b.least)
	for i := range 4 {
		b.least, b.most = min(b.least, lanes[0][i]), max(b.most, lanes[1][i])
		b.differing, b.missing = b.differing|lanes[2][i], b.missing|lanes[3][i]
	}
	return done
}

// multiplesByFours counts the leading values that it finds to be the least plus a multiple of an odd number:
// nearly all, or none. Most is the greatest such multiplier.
func multiplesByFours(column []value.Value, least value.Value, inverse, most, limit uint64) (done int) {
	allowed := uint64(1)<<bits.Len64(most) - 1
	if done = wholeFours(len(column)); done == 0 || allowed > limit || !productsFitAVX2(column[:done], least, inverse, allowed) {
		return 0
	}
	return done
}

// Byte shuffles between four codes of each width, and four words of 32 or 64 bits. A byte from 0xff is zero.
var narrowings, widenings = func() (narrowings [5][16]byte, widenings [5][32]byte) {
	for _, width := range []int{1, 2, 4} {
		for i := range widenings[width] {
			widenings[width][i] = 0xff
		}
		for i := range 4 * width {
			narrowings[width][i], widenings[width][i/width*8+i%width] = byte(i/width*4+i%width), byte(i)
		}
	}
	return narrowings, widenings
}()

func packByFours(out []byte, column []value.Value, r *Range, width int) (done int) {
	if done = wholeFours(len(column)); done == 0 {
		return 0
	}
	_ = out[(done-4)*width+vectorBytes-1]
	packAVX2(&out[0], column[:done], r.Min, uint64(r.shift), r.inverse, width, &narrowings[width])
	return done
}

func unpackByFours(out []value.Value, p *packedWords, from int) (done int) {
	if p.width == 0 || p.width == 8 {
		return 0
	}
	codes, shift := p.codes[from*p.width:], bits.TrailingZeros64(uint64(p.step))
	if done = wholeFours(min(len(out), (len(codes)-vectorBytes)>>(p.width/2))); done <= 0 {
		return 0
	}
	unpackAVX2(out[:done], &codes[0], p.least-p.step, uint64(shift), uint64(p.step)>>shift, p.width, &widenings[p.width])
	return done
}

//go:noescape
func boundsAVX2(lanes *[4][4]value.Value, column []value.Value, first value.Value)

//go:noescape
func productsFitAVX2(column []value.Value, least value.Value, inverse, allowed uint64) bool

//go:noescape
func packAVX2(out *byte, column []value.Value, least value.Value, shift, inverse uint64, width int, narrowing *[16]byte)

//go:noescape
func unpackAVX2(out []value.Value, codes *byte, base value.Value, shift, odd uint64, width int, widening *[32]byte)
