package decode

import (
	"math/rand/v2"
	"slices"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

func TestShortCacheFindsOnlyWhatWasAdded(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for _, longest := range []int{3, 8, 9, 16, 17, 28} {
		fields := scan.Column{Edges: []uint32{0}, Stride: 1, Rows: 5000}
		for range fields.Rows {
			for range r.IntN(longest + 1) {
				fields.Data = append(fields.Data, "\x00aaaaaaaaaaa"[r.IntN(12)])
			}
			fields.Data = append(fields.Data, ',')
			fields.Edges = append(fields.Edges, uint32(len(fields.Data)))
		}
		fields.Data = slices.Grow(fields.Data, scan.Padding)
		var table shortCache
		table.resize(fewestShort)
		meanings, found := map[string]value.Value{"": value.Missing}, 0
		got, twin := make([]value.Value, fields.Rows), make([]value.Value, fields.Rows)
		for row := 0; row < fields.Rows; row++ {
			stop := table.find(&fields, got, row)
			if twinStop := table.findPortable(&fields, twin, row); stop != twinStop || !slices.Equal(got[row:stop], twin[row:stop]) {
				t.Fatalf("from row %d the kernel stops at %d, and its twin at %d", row, stop, twinStop)
			}
			for ; row < stop; row, found = row+1, found+1 {
				if want, added := meanings[string(fields.Field(row))]; !added || got[row] != want {
					t.Fatalf("%q: got %d, want %d", fields.Field(row), got[row], want)
				}
			}
			if row < fields.Rows && len(fields.Field(row)) <= shortField {
				if _, added := meanings[string(fields.Field(row))]; !added {
					meanings[string(fields.Field(row))] = value.Value(row)
				}
				table.add(fields.Field(row), meanings[string(fields.Field(row))])
			}
		}
		if found < fields.Rows/5 {
			t.Errorf("with fields of up to %d bytes, only %d were found", longest, found)
		}
	}
}
