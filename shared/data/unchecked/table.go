package unchecked

// Table is make, for a table with no pointers that is read all over. A large one asks for huge pages,
// since otherwise most look-ups would also miss the processor's cache of addresses.
func Table[T any](n int) []T {
	table := make([]T, n)
	adviseHugePages(table)
	clear(table) // a fresh page that is read before it is written faults twice
	return table
}
