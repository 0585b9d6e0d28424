package parquet

import (
	"encoding/binary"
	"math/bits"

	"aerostat/shared/data/value"
)

// presence has a bit for each of a block's rows, which is set if the row has a value.
type presence [blockRows/64 + 1]uint64

// add sets up to 56 bits from a row on.
func (p *presence) add(row int, some uint64) {
	p[row/64] |= some << (row % 64)
	p[row/64+1] |= some >> 1 >> (63 - row%64)
}

func (p *presence) has(row int) bool { return p[row/64]>>(row%64)&1 != 0 }

// before counts the values in the rows before one.
func (p *presence) before(row int) int {
	count := bits.OnesCount64(p[row/64] & (1<<(row%64) - 1))
	for _, word := range p[:row/64] {
		count += bits.OnesCount64(word)
	}
	return count
}

// rowOf finds the row that has so many values before its own.
func (p *presence) rowOf(before int) int {
	i := 0
	for ; bits.OnesCount64(p[i]) <= before; i++ {
		before -= bits.OnesCount64(p[i])
	}
	word := p[i]
	for range before {
		word &= word - 1
	}
	return 64*i + bits.TrailingZeros64(word)
}

// levels reads a page's definition levels.
type levels struct {
	hybrid
	// used counts the bits of the first byte that have been read, where a level is one bit.
	used int
	wide []uint32
}

func (l *levels) reset(data []byte, defined uint32) {
	l.hybrid, l.used = hybrid{data: data, width: uint(bits.Len32(defined))}, 0
}

// read marks which of the next n rows have the level of a value.
func (l *levels) read(p *presence, n int, defined uint32) error {
	*p = presence{}
	if l.width == 1 {
		return l.readBits(p, n)
	}
	l.wide = value.Sized(l.wide, n)
	err := l.hybrid.read(l.wide)
	for row, level := range l.wide {
		p.add(row, uint64(value.FromBool(level == defined)))
	}
	return err
}

// readBits is for a column that lies in no optional group, whose packed levels are the very bits that are wanted.
func (l *levels) readBits(p *presence, n int) error {
	for row := 0; row < n; {
		if l.left == 0 {
			if err := l.nextRun(); err != nil {
				return err
			}
			continue
		}
		some, word := min(l.left, n-row, 56), -uint64(value.FromBool(l.repeated == 1))
		if l.packed {
			word = binary.LittleEndian.Uint64(l.data[:8]) >> l.used
			l.data, l.used = l.data[(l.used+some)/8:], (l.used+some)%8
		}
		p.add(row, word&(1<<some-1))
		row, l.left = row+some, l.left-some
	}
	return nil
}

// spreadSlack is how many values spread may load past the last.
const spreadSlack = 4

// spread puts values in the rows that have one, and Missing in the others.
func spread(out, values []value.Value, p *presence) {
	done := spreadByWords(out, values, p)
	spreadFrom(done, out, values[p.before(done):], p)
}

func spreadFrom(row int, out, values []value.Value, p *presence) {
	for next := 0; row < len(out); row++ {
		bit := value.Value(p[uint(row)/64] >> (uint(row) % 64) & 1)
		out[row] = value.Missing ^ (value.Missing^values[next])&-bit
		next += int(bit)
	}
}
