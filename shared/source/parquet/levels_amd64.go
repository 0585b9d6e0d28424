//go:build !purego

package parquet

import (
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

func spreadByWords(out, values []value.Value, p *presence) (done int) {
	done = len(out) &^ 63
	if done == 0 || !unchecked.HasAVX2 {
		return 0
	}
	_ = values[p.before(done)+spreadSlack-1]
	spreadAVX2(out[:done], &values[0], p, &spreadings, value.Missing)
	return done
}

// spreadings has, for the bits of four rows, where each half of each value comes from. That of a row with none is negative.
var spreadings = func() (table [16][8]int32) {
	for mask := range table {
		for row, next := 0, int32(0); row < 4; row++ {
			table[mask][2*row], table[mask][2*row+1] = -1, -1
			if mask>>row&1 != 0 {
				table[mask][2*row], table[mask][2*row+1] = next, next+1
				next += 2
			}
		}
	}
	return table
}()

//go:noescape
func spreadAVX2(out []value.Value, values *value.Value, p *presence, table *[16][8]int32, missing value.Value)
