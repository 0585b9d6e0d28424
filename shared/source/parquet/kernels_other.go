//go:build purego || !amd64

package parquet

import "aerostat/shared/data/value"

func spreadByWords(_, _ []value.Value, _ *presence) (done int) { return 0 }

func gatherSmall([]value.Value, []uint32, *dictionary) (done int) { return 0 }
