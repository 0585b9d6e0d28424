package value

// Matching fills rows with the indexes of the values that are mark, or if negated is True that are
// not, and returns their number. Rows must be as long as the column.
func Matching(rows []int32, column []Value, mark, negated Value) int {
	rows = rows[:len(column)]
	done, n := matchingByEights(rows, column, mark, negated)
	return matchingFrom(done, n, rows, column, mark, negated)
}

func matchingFrom(row, n int, rows []int32, column []Value, mark, negated Value) int {
	for ; row < len(column); row++ {
		rows[n] = int32(row)
		n += int(FromBool(column[row] == mark) ^ negated)
	}
	return n
}

// CountMissing counts a column's missing values.
func CountMissing(column []Value) int { return Count(column, Missing) }

// Count counts the values that are mark.
func Count(column []Value, mark Value) int {
	done, n := countBySixteens(column, mark)
	for column = column[done:]; len(column) >= 4; column = column[4:] {
		n += int(FromBool(column[0] == mark) + FromBool(column[1] == mark) + FromBool(column[2] == mark) + FromBool(column[3] == mark))
	}
	for _, v := range column {
		n += int(FromBool(v == mark))
	}
	return n
}
