//go:build !purego

package expr

import (
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// Each kernel does the first part of its caller's loop, and returns how many rows that was.

func inFours(column []value.Value) int {
	if !unchecked.HasAVX2 {
		return 0
	}
	return len(column) &^ 3
}

// compareByFours stops before a pair that is present and has one of the bits of mask.
func compareByFours(out, left, right []value.Value, wanted outcomes, mask value.Value) (done int) {
	if done = inFours(out); done == 0 {
		return 0
	}
	ifLess, ifEqual, ifGreater := value.Value(wanted&1), value.Value(wanted>>1&1), value.Value(wanted>>2)
	return compareAVX2(out[:done], &left[:done][0], &right[:done][0], &[...]value.Value{value.Missing, mask, ifEqual, ifLess ^ ifEqual, ifGreater ^ ifEqual})
}

func decideByFours(out, left, right []value.Value, decisive value.Value) (done int) {
	done = inFours(out)
	if done > 0 {
		decideAVX2(out[:done], &left[:done][0], &right[:done][0], decisive)
	}
	return done
}

func chooseByFours(out, conditions, yes, no []value.Value) (done int) {
	done = inFours(out)
	if done > 0 {
		chooseAVX2(out[:done], &conditions[:done][0], &yes[:done][0], &no[:done][0])
	}
	return done
}

func fillGapsByFours(out, from []value.Value) (done int) {
	done = inFours(out)
	if done > 0 {
		fillGapsAVX2(out[:done], &from[:done][0], value.Missing)
	}
	return done
}

//go:noescape
func compareAVX2(out []value.Value, left, right *value.Value, constants *[5]value.Value) int

//go:noescape
func decideAVX2(out []value.Value, left, right *value.Value, decisive value.Value)

//go:noescape
func chooseAVX2(out []value.Value, conditions, yes, no *value.Value)

//go:noescape
func fillGapsAVX2(out []value.Value, from *value.Value, missing value.Value)
