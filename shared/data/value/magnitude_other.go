//go:build purego || !(amd64 || arm64)

package value

func changesByEights([]Value) (done int, changes, missing Value) { return 0, 0, 0 }
