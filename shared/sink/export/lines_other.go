//go:build purego || !amd64

package export

func join(out []byte, views []cellsView, rows int) (length int) {
	return joinPortable(out, views, rows)
}
