//go:build purego || !(amd64 || arm64)

package value

func matchingByEights([]int32, []Value, Value, Value) (done, n int) { return 0, 0 }

func stampsByTwos([]Value, []byte, []uint32, int, byte) (done int) { return 0 }

func fixedByFours([]Value, []byte, []uint32, int, Spellings) (done int) { return 0 }

func countBySixteens([]Value, Value) (done, n int) { return 0, 0 }
