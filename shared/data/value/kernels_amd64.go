//go:build !purego

package value

import "aerostat/shared/data/unchecked"

func matchingByEights(rows []int32, column []Value, mark, negated Value) (done, n int) {
	if done = len(column) &^ 7; done == 0 || !unchecked.HasAVX2 {
		return 0, 0
	}
	return done, matchingAVX2(&rows[0], column[:done], mark, 0xff*negated, &unchecked.BitPositions)
}

func countBySixteens(column []Value, mark Value) (done, n int) {
	if done = len(column) &^ 15; done == 0 || !unchecked.HasAVX2 {
		return 0, 0
	}
	return done, countAVX2(column[:done], mark)
}

// stampsByTwos takes what stampsPortable does, but for leap days.
func stampsByTwos(out []Value, data []byte, edges []uint32, stride int, ending byte) (done int) {
	if done = len(out) &^ 1; done == 0 || !unchecked.HasAVX2 {
		return 0
	}
	_ = edges[(done-1)*stride+1]
	return stampsAVX2(out[:done], &data[0], &edges[0], stride, ending)
}

func plainNumbers(out []Value, data []byte, edges []uint32, stride int, leadingZero bool) int {
	if !unchecked.HasAVX2 {
		return numbersPortable(out, data, edges, stride, leadingZero)
	}
	_ = edges[(len(out)-1)*stride+1]
	refused := uint64(0x3030) // as a number's first byte, and the high half of its second
	if leadingZero {
		refused = 1 << 16
	}
	return numbersAVX2(out, &data[0], &edges[0], stride, &powersOfTen, refused)
}

// takeBitsByFours stops before a time that is neither plain nor missing.
func takeBitsByFours(out, times []Value, shift, mask uint64, factor Value) (done int) {
	if done = len(out) &^ 3; done == 0 || !unchecked.HasAVX2 {
		return 0
	}
	return partsAVX2(&out[0], times[:done], shift, mask, factor)
}

// millionthsByFours stops before a float that has more than six decimals, or more than 15 digits with those.
func millionthsByFours(out []Value, floats []byte) (done int) {
	if done = len(out) &^ 3; done == 0 || !unchecked.HasAVX2 {
		return millionthsPortable(out, floats)
	}
	_ = floats[8*done-1]
	return millionthsAVX2(out[:done], &floats[0])
}

//go:noescape
func millionthsAVX2(out []Value, floats *byte) int

//go:noescape
func partsAVX2(out *Value, times []Value, shift, mask uint64, factor Value) int

//go:noescape
func numbersAVX2(out []Value, data *byte, edges *uint32, stride int, powers *[19]int64, refused uint64) int

//go:noescape
func matchingAVX2(rows *int32, column []Value, mark, flip Value, positions *[256][8]uint8) int

//go:noescape
func stampsAVX2(out []Value, data *byte, edges *uint32, stride int, ending byte) int

//go:noescape
func countAVX2(column []Value, mark Value) int

func probeBuckets(out []Value, buckets []bucket, probes []shortProbe) int {
	if !unchecked.HasAVX2 {
		return probePortable(out, buckets, probes)
	}
	return probeAVX2(&out[0], buckets, probes)
}

//go:noescape
func probeAVX2(out *Value, buckets []bucket, probes []shortProbe) int

func within(column []Value, least, greatest Value) int {
	if !unchecked.HasAVX2 {
		return withinPortable(column, least, greatest)
	}
	return withinAVX2(column, least, greatest, Missing)
}

//go:noescape
func withinAVX2(column []Value, least, greatest, missing Value) int
