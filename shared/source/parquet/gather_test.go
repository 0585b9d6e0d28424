package parquet

import (
	"math/rand/v2"
	"testing"

	"aerostat/shared/data/value"
)

func TestGatherGivesEachEntrysValue(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		d, entries := dictionary{decoded: make([]value.Value, 1<<r.IntN(10))}, make([]uint32, r.IntN(300))
		for i := range d.decoded {
			d.decoded[i] = value.Value(r.Uint64())
		}
		for i := range entries {
			entries[i] = uint32(r.IntN(len(d.decoded)))
		}
		out := make([]value.Value, len(entries))
		d.gather(out, entries)
		for i, entry := range entries {
			if out[i] != d.decoded[entry] {
				t.Fatalf("row %d has %x, want entry %d of %d, %x", i, out[i], entry, len(d.decoded), d.decoded[entry])
			}
		}
	}
}
