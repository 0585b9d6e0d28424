//go:build !purego

package export

import "aerostat/shared/data/unchecked"

func join(out []byte, views []cellsView, rows int) (length int) {
	if !unchecked.HasAVX2 || rows == 0 {
		return joinPortable(out, views, rows)
	}
	return joinAVX2(&out[0], views, rows)
}

//go:noescape
func joinAVX2(out *byte, views []cellsView, rows int) (length int)
