//go:build !purego

package value

import "aerostat/shared/data/unchecked"

// putNumbersByFours fills the slot and the span of each short fixed number, and gives any other an empty span.
// Skipped says that some of those are not missing.
func putNumbersByFours(slots []byte, spans []Span, column []Value) (done int, skipped bool) {
	if done = len(column) &^ 3; done == 0 || !unchecked.HasAVX2 {
		return 0, false
	}
	_, _ = slots[done*CellSlack-1], spans[done-1]
	return done, putNumbersAVX2(&slots[0], &spans[0], column[:done])
}

//go:noescape
func putNumbersAVX2(slots *byte, spans *Span, column []Value) (skipped bool)
