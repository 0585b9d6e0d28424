package aggregate

import (
	"math"
	"math/bits"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/group"
)

// grid counts how often each group has each value, with a row for each group and a column for each distinct value.
type grid struct {
	typ      value.Type
	rows     int               // that it has been offered
	distinct *group.Dictionary // nil unless the grid is in use
	counts   []uint32
	shift    uint
	ids      []uint32
}

const (
	rowsBeforeGrid = 1 << 14
	mostGridCells  = 1 << 21
	// manyValues is the count from which hashing values that seldom repeat costs more than it saves.
	manyValues = 1 << 15
)

func (g *grid) reset() {
	g.rows = 0
	g.drop()
}

func (g *grid) drop() { g.distinct, g.counts = nil, g.counts[:0] }

func (g *grid) bytes() int {
	if g.distinct == nil {
		return 0
	}
	return 4*len(g.counts) + g.distinct.Bytes()
}

func (g *grid) groups() int { return len(g.counts) >> g.shift }

// add takes a batch, unless it is too early to tell if a grid will pay, or it no longer does.
func (g *grid) add(groups []uint32, column []value.Value, groupCount int) bool {
	if g.rows < rowsBeforeGrid && g.rows+len(groups) >= rowsBeforeGrid {
		g.distinct = group.NewDictionary(g.typ)
	}
	g.rows += len(groups)
	if g.distinct == nil {
		return false
	}
	g.ids = value.Sized(g.ids, len(column))
	g.distinct.Assign(column, g.ids)
	shift := uint(bits.Len(uint(len(g.distinct.Values()))))
	seldomRepeat := !g.distinct.IsDirect() && len(g.distinct.Values()) > max(manyValues, g.rows/2)
	if groupCount<<shift > mostGridCells || g.rows > math.MaxUint32 || seldomRepeat {
		return false
	}
	if shift != g.shift && len(g.counts) > 0 {
		wider := unchecked.Table[uint32](groupCount << shift)
		for row := range g.groups() {
			copy(wider[row<<shift:], g.counts[row<<g.shift:(row+1)<<g.shift])
		}
		g.counts = wider
	}
	g.counts, g.shift = value.ResizedTable(g.counts, groupCount<<shift), shift
	countInGrid(g.counts, groups, g.ids, shift)
	return true
}

//go:noinline
func countInGrid(grid, groups, ids []uint32, shift uint) {
	for row, id := range ids[:len(groups)] {
		grid[groups[row]<<(shift&31)|id]++
	}
}

func (g *grid) appendBars(bars []bar, group uint32) []bar {
	if int(group) >= g.groups() {
		return bars
	}
	for id, count := range g.counts[group<<g.shift : (group+1)<<g.shift] {
		if count > 0 && g.distinct.Values()[id] != value.Missing {
			bars = append(bars, bar{g.distinct.Values()[id], uint64(count)})
		}
	}
	return bars
}
