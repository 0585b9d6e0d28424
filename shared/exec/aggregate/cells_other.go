//go:build purego || !amd64

package aggregate

import (
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

func addThreeByFours(_ []uint32, _ int, _ unchecked.View[int64], _, _, _ []value.Value) (done int) {
	return 0
}
