//go:build purego || !(amd64 || arm64)

package unchecked

// Prefetch is only a hint, which plain Go cannot give.
func Prefetch[T any](_ []T, _ int, _ []uint32) {}
