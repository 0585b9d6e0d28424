//go:build !purego

package value

import "aerostat/shared/data/unchecked"

// fixedByFours stops before four fields of which one is not a bare number of up to 15 bytes.
func fixedByFours(out []Value, data []byte, edges []uint32, stride int, allowed Spellings) (done int) {
	if done = len(out) &^ 3; done == 0 || !unchecked.HasAVX2 {
		return 0
	}
	_ = edges[(done-1)*stride+1]
	marks := 1 | -uint64(FromBool(allowed.Point))
	return fixedAVX2(out[:done], &data[0], &edges[0], stride, fixedShuffles(), marks, uint64(FromBool(allowed.LeadingZero))-1)
}

// fixedAVX2 looks for a minus or a point only in the places that marks has. Unpadded is all ones to refuse leading zeros.
//
//go:noescape
func fixedAVX2(out []Value, data *byte, edges *uint32, stride int, shuffles *shuffleTable, marks, unpadded uint64) int
