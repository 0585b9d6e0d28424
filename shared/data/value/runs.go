package value

import "sort"

// IsConstant reports whether a column has rows, and one word in them all.
func IsConstant(column []Value) bool {
	if len(column) == 0 || column[0] != column[len(column)-1] {
		return false
	}
	done, equal := countBySixteens(column, column[0])
	for equal == done && done < len(column) {
		done, equal = done+1, equal+int(FromBool(column[done] == column[0]))
	}
	return equal == len(column)
}

// LongRun is the length of a long run of one word that starts a column, as in a file in order, or else 0.
// It may miss a run whose word comes again later.
func LongRun(column []Value) int {
	const shortest = 64
	if len(column) < shortest || !IsConstant(column[:shortest]) {
		return 0
	}
	end := sort.Search(len(column), func(row int) bool { return column[row] != column[0] })
	if !IsConstant(column[:end]) {
		return 0
	}
	return end
}
