//go:build !purego

package value

func changesByEights(column []Value) (done int, changes, missing Value) {
	if done = len(column) &^ 7; done == 0 {
		return 0, 0, 0
	}
	changes, missing = changesNEON(column[:done], Missing)
	return done, changes, missing
}

//go:noescape
func changesNEON(column []Value, mark Value) (changes, marked Value)
