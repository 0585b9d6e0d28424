//go:build !purego

package decode

import (
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

func (r *shortCache) find(fields *scan.Column, out []value.Value, row int) int {
	if !unchecked.HasAVX2 {
		return r.findPortable(fields, out, row)
	}
	return row + findAVX2(out[row:], &fields.Data[0], &fields.Edges[row*fields.Stride], fields.Stride, r, &fieldMasks)
}

//go:noescape
func findAVX2(out []value.Value, data *byte, edges *uint32, stride int, r *shortCache, masks *[shortField + 1][4]uint64) int
