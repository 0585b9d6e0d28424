//go:build purego || !amd64

package value

func plainNumbers(out []Value, data []byte, edges []uint32, stride int, leadingZero bool) int {
	return numbersPortable(out, data, edges, stride, leadingZero)
}

func probeBuckets(out []Value, buckets []bucket, probes []shortProbe) int {
	return probePortable(out, buckets, probes)
}

// These kernels only do a part of their callers' work, so where there is none, that part is empty.

func stampsByTwos([]Value, []byte, []uint32, int, byte) (done int) { return 0 }

func fixedByFours([]Value, []byte, []uint32, int, Spellings) (done int) { return 0 }

func takeBitsByFours(_, _ []Value, _, _ uint64, _ Value) (done int) { return 0 }

func millionthsByFours([]Value, []byte) (done int) { return 0 }

func countBySixteens([]Value, Value) (done, n int) { return 0, 0 }

func putNumbersByFours([]byte, []Span, []Value) (done int, skipped bool) { return 0, false }
