//go:build !purego

package value

import "aerostat/shared/data/unchecked"

func changesByEights(column []Value) (done int, changes, missing Value) {
	if done = len(column) &^ 7; done == 0 || !unchecked.HasAVX2 {
		return 0, 0, 0
	}
	changes, missing = changesAVX2(column[:done], Missing)
	return done, changes, missing
}

//go:noescape
func changesAVX2(column []Value, mark Value) (changes, marked Value)
