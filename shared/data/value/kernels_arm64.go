//go:build !purego

package value

import "aerostat/shared/data/unchecked"

func matchingByEights(rows []int32, column []Value, mark, negated Value) (done, n int) {
	if done = len(column) &^ 7; done == 0 {
		return 0, 0
	}
	return done, matchingNEON(&rows[0], column[:done], mark, 0xff*negated, &unchecked.BitPositions)
}

func countBySixteens(column []Value, mark Value) (done, n int) {
	if done = len(column) &^ 15; done == 0 {
		return 0, 0
	}
	return done, countNEON(column[:done], mark)
}

// stampsByTwos takes what stampsPortable does, but for leap days.
func stampsByTwos(out []Value, data []byte, edges []uint32, stride int, ending byte) (done int) {
	if done = len(out) &^ 1; done == 0 {
		return 0
	}
	_ = edges[(done-1)*stride+1]
	return stampsNEON(out[:done], &data[0], &edges[0], stride, ending, &stampVectors)
}

// stampVectors fill the registers from V16 on. A stamp is loaded as its bytes 0 to 15 and 3 to 18, and two of them
// become two rows of: second, minute, hour, day, month, month again, year of the century, century.
var stampVectors = [...][16]byte{
	{30, 14, 11, 8, 5, 5, 2, 0, 62, 46, 43, 40, 37, 37, 34, 32}, // where the tens are
	{31, 15, 12, 9, 6, 6, 3, 1, 63, 47, 44, 41, 38, 38, 35, 33}, // the ones
	{4, 7, 10, 13, 29, 4, 4, 4, 36, 39, 42, 45, 61, 36, 36, 36}, // the marks
	[16]byte([]byte("-- ::----- ::---")),
	[16]byte([]byte("--T::-----T::---")),
	{0, 0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1},                     // the least of each number
	{59, 59, 23, 0, 11, 11, 99, 98, 59, 59, 23, 0, 11, 11, 99, 98},       // how much greater it may be
	{16, 16, 16, 4, 16, 16, 16, 16, 16, 16, 16, 12, 16, 16, 16, 16},      // the month, in the day's place
	{0, 30, 27, 30, 29, 30, 29, 30, 30, 29, 30, 29, 30},                  // each month's length less one
	{64, 0, 32, 0, 0, 0, 100, 0, 64, 0, 32, 0, 0, 0, 100, 0},             // the weights that join bytes
	{0, 1 << 4, 0, 0, 1 << 4, 0, 0, 0, 0, 1 << 4, 0, 0, 1 << 4, 0, 0, 0}, // and pairs of them
	[16]byte([]byte("0000-00-00 00:00")),                                 // which gives a date its clock
	[16]byte([]byte("0-00-00 00:00:00")),
	{10: 0xff, 0xff, 0xff, 0xff, 0xff, 0xff},
}

// fixedByFours stops before four fields of which one is not a bare number of up to 15 bytes.
func fixedByFours(out []Value, data []byte, edges []uint32, stride int, allowed Spellings) (done int) {
	if done = len(out) &^ 3; done == 0 {
		return 0
	}
	_ = edges[(done-1)*stride+1]
	marks := 0xf | -uint64(FromBool(allowed.Point))
	return fixedNEON(out[:done], &data[0], &edges[0], stride, fixedShuffles(), marks, leadingFlag*uint64(FromBool(!allowed.LeadingZero)))
}

// fixedNEON looks for a minus or a point only in the places that have four bits in marks. Unpadded is leadingFlag to refuse leading zeros.
//
//go:noescape
func fixedNEON(out []Value, data *byte, edges *uint32, stride int, shuffles *shuffleTable, marks, unpadded uint64) int

//go:noescape
func stampsNEON(out []Value, data *byte, edges *uint32, stride int, ending byte, vectors *[14][16]byte) int

//go:noescape
func countNEON(column []Value, mark Value) int

//go:noescape
func matchingNEON(rows *int32, column []Value, mark, flip Value, positions *[256][8]uint8) int
