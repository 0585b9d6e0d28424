package aggregate

import (
	"encoding/binary"
	"math"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// cells has the words that a set's states update for each row. A group's lie side by side, so a row waits for memory
// once, however many aggregates it feeds. The cells also count each group's rows, in the same loop that adds up sums.
type cells struct {
	words         []int64
	groups, width int
	// rowCell counts rows, if counting is set.
	counting bool
	rowCell  int
	// queued is in the order of the cells, which all come after rowCell.
	queued []queuedSum
}

type queuedSum struct {
	cell   int
	column []value.Value
}

// claim gives a new state some cells in each group, and returns the first.
func (c *cells) claim(count int) int {
	c.width += count
	return c.width - count
}

// countRows has the cells count each group's rows.
func (c *cells) countRows() {
	if !c.counting {
		c.counting, c.rowCell = true, c.claim(1)
	}
}

func (c *cells) resize(groups int) {
	c.groups, c.words = groups, value.ResizedTable(c.words, groups*c.width)
}

func (c *cells) at(g uint32, cell int) *int64 { return &c.words[int(g)*c.width+cell] }

// column views one cell of each group, every width words.
func (c *cells) column(cell int) unchecked.View[int64] { return unchecked.Of(c.words[cell:]) }

// prefetch asks for each cache line that a group's cells may lie in.
func (c *cells) prefetch(groups []uint32) {
	const wordsInLine = 8
	for cell := 0; cell < c.width; cell += wordsInLine {
		unchecked.Prefetch(c.words[cell:], c.width, groups)
	}
	if c.width > 2 {
		unchecked.Prefetch(c.words[c.width-1:], c.width, groups)
	}
}

func (c *cells) rows(g uint32) uint64 { return uint64(*c.at(g, c.rowCell)) }

// finishBatch counts a batch's rows, and adds the queued columns' terms to their cells.
func (c *cells) finishBatch(groups []uint32) {
	if !c.counting {
		return
	}
	rows, queued := c.column(c.rowCell), c.queued
	if len(queued) == 0 {
		c.countOnly(groups)
	}
	for step := int64(1); len(queued) > 0; step = 0 {
		switch q := queued; len(q) {
		case 1:
			addOne(groups, c.width, rows, step, c.column(q[0].cell), q[0].column)
		case 2:
			addTwo(groups, c.width, rows, step, c.column(q[0].cell), c.column(q[1].cell), q[0].column, q[1].column)
		default:
			done := 0
			if step == 1 && q[2].cell == c.rowCell+3 {
				done = addThreeByFours(groups, c.width, rows, q[0].column, q[1].column, q[2].column)
			}
			addThree(groups[done:], c.width, rows, step, c.column(q[0].cell), c.column(q[1].cell), c.column(q[2].cell), q[0].column[done:], q[1].column[done:], q[2].column[done:])
		}
		queued = queued[min(len(queued), 3):]
	}
	c.queued = c.queued[:0]
}

// countOnly counts a few groups in the bytes of one word, since each increment in memory must wait for the last.
func (c *cells) countOnly(groups []uint32) {
	rows, width := c.column(c.rowCell), c.width
	for c.groups <= 8 && len(groups) > 0 {
		some := groups[:min(len(groups), math.MaxUint8)]
		var tallies int64
		for _, g := range some {
			tallies += tallyOf[g%8]
		}
		for g := range c.groups {
			*rows.Ref(g * width) += tallies >> (8 * g) & 0xff
		}
		groups = groups[len(some):]
	}
	for _, g := range groups {
		*rows.Ref(int(g) * width)++
	}
}

var tallyOf = [8]int64{1, 1 << 8, 1 << 16, 1 << 24, 1 << 32, 1 << 40, 1 << 48, 1 << 56}

//go:noinline
func addOne(groups []uint32, width int, rows unchecked.View[int64], step int64, sumX unchecked.View[int64], xs []value.Value) {
	xs = xs[:len(groups)]
	for row, g := range groups {
		at := int(g) * width
		*rows.Ref(at) += step
		*sumX.Ref(at) += xs[row].Term()
	}
}

//go:noinline
func addTwo(groups []uint32, width int, rows unchecked.View[int64], step int64, sumX, sumY unchecked.View[int64], xs, ys []value.Value) {
	xs, ys = xs[:len(groups)], ys[:len(groups)]
	for row, g := range groups {
		at := int(g) * width
		*rows.Ref(at) += step
		*sumX.Ref(at) += xs[row].Term()
		*sumY.Ref(at) += ys[row].Term()
	}
}

//go:noinline
func addThree(groups []uint32, width int, rows unchecked.View[int64], step int64, sumX, sumY, sumZ unchecked.View[int64], xs, ys, zs []value.Value) {
	xs, ys, zs = xs[:len(groups)], ys[:len(groups)], zs[:len(groups)]
	for row, g := range groups {
		at := int(g) * width
		*rows.Ref(at) += step
		*sumX.Ref(at) += xs[row].Term()
		*sumY.Ref(at) += ys[row].Term()
		*sumZ.Ref(at) += zs[row].Term()
	}
}

// append leads a group's record with its count of rows. Each state writes its own cells.
func (c *cells) append(dst []byte, g uint32) []byte {
	if !c.counting {
		return dst
	}
	return binary.AppendUvarint(dst, c.rows(g))
}

func (c *cells) merge(g uint32, src []byte) []byte {
	if !c.counting {
		return src
	}
	rows, src := cutUvarint(src)
	*c.at(g, c.rowCell) += int64(rows)
	return src
}

// cutUvarint trusts its bytes, which the engine wrote.
func cutUvarint(src []byte) (n uint64, rest []byte) {
	for i := 0; ; i++ {
		n |= uint64(src[i]&0x7f) << (7 * i & 63)
		if src[i] < 0x80 {
			return n, src[i+1:]
		}
	}
}
