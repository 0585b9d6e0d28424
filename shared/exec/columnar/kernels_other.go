//go:build purego || !amd64

package columnar

import "aerostat/shared/data/value"

// These kernels only do a part of their callers' work, so where there is none, that part is empty.

func boundsByFours(*bounds, []value.Value) (done int) { return 0 }

func multiplesByFours(_ []value.Value, _ value.Value, _, _, _ uint64) (done int) { return 0 }

func packByFours([]byte, []value.Value, *Range, int) (done int) { return 0 }

func unpackByFours([]value.Value, *packedWords, int) (done int) { return 0 }
