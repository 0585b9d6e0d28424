//go:build purego || !amd64

package expr

import "aerostat/shared/data/value"

// These kernels only do a part of their callers' work, so where there is none, that part is empty.

func compareByFours(_, _, _ []value.Value, _ outcomes, _ value.Value) (done int) { return 0 }

func decideByFours(_, _, _ []value.Value, _ value.Value) (done int) { return 0 }

func chooseByFours(_, _, _, _ []value.Value) (done int) { return 0 }

func fillGapsByFours(_, _ []value.Value) (done int) { return 0 }
