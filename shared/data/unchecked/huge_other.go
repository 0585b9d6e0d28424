//go:build purego || !linux

package unchecked

func adviseHugePages[T any]([]T) {}
