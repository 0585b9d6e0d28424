//go:build purego || !amd64

package value

func plainNumbers(out []Value, data []byte, edges []uint32, stride int, leadingZero bool) int {
	return numbersPortable(out, data, edges, stride, leadingZero)
}

func probeBuckets(out []Value, buckets []bucket, probes []shortProbe) int {
	return probePortable(out, buckets, probes)
}

func within(column []Value, least, greatest Value) int {
	return withinPortable(column, least, greatest)
}

func millionthsByFours(out []Value, floats []byte) int { return millionthsPortable(out, floats) }

// These kernels only do a part of their callers' work, so where there is none, that part is empty.

func takeBitsByFours(_, _ []Value, _, _ uint64, _ Value) (done int) { return 0 }

func putNumbersByFours([]byte, []Span, []Value) (done int, skipped bool) { return 0, false }
