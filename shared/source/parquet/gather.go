package parquet

import (
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// planes is a small dictionary's values, a byte of each at a time, so that a kernel can hold them all in its registers.
type planes struct {
	bytes   [8][128]byte
	current bool
}

// gather looks entries up, each of which must be within decoded.
func (d *dictionary) gather(out []value.Value, entries []uint32) {
	done := gatherSmall(out, entries, d)
	gatherPortable(out[done:], entries[done:], d.decoded)
}

//go:noinline
func gatherPortable(out []value.Value, entries []uint32, table []value.Value) {
	decoded := unchecked.Of(table)
	at := func(entry uint32) value.Value { return decoded.At(int(entry)) }
	for len(entries) >= 8 && len(out) >= 8 {
		out[0], out[1], out[2], out[3] = at(entries[0]), at(entries[1]), at(entries[2]), at(entries[3])
		out[4], out[5], out[6], out[7] = at(entries[4]), at(entries[5]), at(entries[6]), at(entries[7])
		out, entries = out[8:], entries[8:]
	}
	for i, entry := range entries {
		out[i] = at(entry)
	}
}
