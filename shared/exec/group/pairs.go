package group

import (
	"math/bits"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// pairs numbers the distinct pairs of two numberings.
type pairs struct {
	words *Dictionary // of the left number above the right one
	// While the possible pairs are few, or mostly there, grid holds each one's number plus 1, and words only lists them.
	grid    []uint32
	shift   uint
	scratch []value.Value
	// small is a grid that is worth having however few the pairs are.
	small int
}

const (
	smallGrid, cellsPerPair = 1 << 20, 4
	// noID marks a row whose pair the grid lacks. Reading the grid has no branch that depends on
	// the data, so the processor can wait for many cache misses at once.
	noID = ^uint32(0)
)

func pairWord(left, right uint32) value.Value { return value.Value(left)<<32 | value.Value(right) }

func splitPair(word value.Value) (left, right uint32) { return uint32(word >> 32), uint32(word) }

// assign fills out, given how many numbers each side has.
func (p *pairs) assign(left, right, out []uint32, lefts, rights int) {
	if !p.fitGrid(lefts, uint(bits.Len(uint(rights-1)))) {
		p.scratch = value.Sized(p.scratch, len(out))
		for row := range out {
			p.scratch[row] = pairWord(left[row], right[row])
		}
		p.words.Assign(p.scratch, out)
		return
	}
	if len(p.grid) > farSlots {
		for row := range out {
			out[row] = left[row]<<p.shift | right[row]
		}
		unchecked.Prefetch(p.grid, 1, out)
	}
	for row, unknown := 0, lookUpInGrid(out, left, right, unchecked.Of(p.grid), p.shift); unknown > 0; row++ {
		if out[row] != noID {
			continue
		}
		cell := &p.grid[left[row]<<p.shift|right[row]]
		if *cell == 0 {
			*cell = p.words.add(pairWord(left[row], right[row])) + 1
		}
		out[row], unknown = *cell-1, unknown-1
	}
}

// fitGrid makes the grid large enough, and reports whether it is worth having.
func (p *pairs) fitGrid(lefts int, shift uint) bool {
	cells, worth := lefts<<shift, cellsPerPair*len(p.words.Values())
	if p.grid != nil { // so that it is not dropped and made again batch after batch
		worth *= 2
	}
	switch {
	case cells > max(p.small, min(worth, 1<<30)):
		if p.grid != nil {
			p.grid = nil
			p.words.reindex()
		}
		return false
	case p.grid != nil && shift == p.shift:
		p.grid = value.ResizedTable(p.grid, cells)
		return true
	}
	p.grid, p.shift = value.ResizedTable(p.grid[:0], cells), shift
	for id, word := range p.words.Values() {
		left, right := splitPair(word)
		p.grid[left<<shift|right] = uint32(id + 1)
	}
	return true
}

//go:noinline
func lookUpInGrid(out, left, right []uint32, grid unchecked.View[uint32], shift uint) (unknown int) {
	left, right = left[:len(out)], right[:len(out)]
	for row := range out {
		id := grid.At(int(left[row]<<(shift&31)|right[row])) - 1
		out[row] = id
		unknown += int(id >> 31)
	}
	return unknown
}
