//go:build !purego

package parquet

import (
	"golang.org/x/sys/cpu"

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

var hasBytePermutes = unchecked.HasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI

func gatherSmall(out []value.Value, entries []uint32, d *dictionary) (done int) {
	p := &d.planes
	done = len(entries) &^ 63
	if done == 0 || len(d.decoded) > len(p.bytes[0]) || !hasBytePermutes {
		return 0
	}
	for i := 0; !p.current && i < len(d.decoded); i++ {
		for plane := range p.bytes {
			p.bytes[plane][i] = byte(d.decoded[i] >> (8 * plane))
		}
	}
	p.current = true
	gatherAVX512(out[:done], &entries[0], &p.bytes, &interleaving)
	return done
}

// interleaving picks the low bytes of 32 entries, in the order that the kernel's unpacking turns into that of the rows.
var interleaving = func() (picks [64]byte) {
	for i := range picks {
		lane, place := i/16, i%8
		picks[i] = byte(4 * (place/2*8 + 2*lane + place%2))
	}
	return picks
}()

//go:noescape
func gatherAVX512(out []value.Value, entries *uint32, planes *[8][128]byte, picks *[64]byte)
