//go:build !purego

package aggregate

import (
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// addThreeByFours is addThree for a count and three sums that lie side by side. It returns how many rows it did.
func addThreeByFours(groups []uint32, width int, rows unchecked.View[int64], xs, ys, zs []value.Value) (done int) {
	if done = len(groups) &^ 3; done == 0 || !unchecked.HasAVX2 || comeInRuns(groups) {
		return 0
	}
	addThreeAVX2(rows.Ref(0), 8*width, groups[:done], &xs[:done][0], &ys[:done][0], &zs[:done][0])
	return done
}

// comeInRuns judges by the first rows. A vector waits far longer than a word does for the last store to its place.
func comeInRuns(groups []uint32) bool {
	repeats := 0
	for row := 1; row < min(len(groups), 32); row++ {
		repeats += int(value.FromBool(groups[row] == groups[row-1]))
	}
	return repeats > 4
}

//go:noescape
func addThreeAVX2(cells *int64, stride int, groups []uint32, xs, ys, zs *value.Value)
