package aggregate

import (
	"encoding/binary"

	"aerostat/shared/data/value"
)

// count counts rows, or those in which its argument is present. The set's cells count all rows, so it only notes the others.
type count struct {
	pool  *value.Pool
	cells *cells
	// absent is nil until a value is missing.
	absent  []uint64
	missing []int32
}

func countOf(pool *value.Pool, call parameters) count {
	call.cells.countRows()
	return count{pool: pool, cells: call.cells}
}

func newCount(pool *value.Pool, call parameters) State { return new(countOf(pool, call)) }

func (c *count) Resize(groups int) {
	if c.absent != nil {
		c.absent = value.Resized(c.absent, groups)
	}
}

func (c *count) Bytes() int { return 8 * len(c.absent) }

func (c *count) Add(groups []uint32, args [][]value.Value) {
	if len(args) == 0 {
		return
	}
	c.missing = value.Sized(c.missing, len(groups))
	found := value.Matching(c.missing, args[0][:len(groups)], value.Missing, value.False)
	if found == 0 {
		return
	}
	absent := c.absences()
	for _, row := range c.missing[:found] {
		absent[groups[row]]++
	}
}

func (c *count) absences() []uint64 {
	if c.absent == nil {
		c.absent = make([]uint64, c.cells.groups)
	}
	return c.absent
}

func (c *count) absentIn(g uint32) uint64 {
	if c.absent == nil {
		return 0
	}
	return c.absent[g]
}

func (c *count) present(g uint32) uint64 { return c.cells.rows(g) - c.absentIn(g) }

func (c *count) Append(dst []byte, g uint32) []byte { return binary.AppendUvarint(dst, c.absentIn(g)) }

func (c *count) Merge(g uint32, src []byte) []byte {
	absent, rest := cutUvarint(src)
	if absent > 0 {
		c.absences()[g] += absent
	}
	return rest
}

func (c *count) Result(g uint32) value.Value { return c.pool.FromInt(int64(c.present(g))) }

type countIf struct {
	pool     *value.Pool
	counts   []uint64
	matching []int32
}

func newCountIf(pool *value.Pool, _ parameters) State { return &countIf{pool: pool} }

func (c *countIf) Resize(groups int) { c.counts = value.Resized(c.counts, groups) }
func (c *countIf) Bytes() int        { return 8 * len(c.counts) }

func (c *countIf) Add(groups []uint32, args [][]value.Value) {
	c.matching = value.Sized(c.matching, len(groups))
	counts := c.counts
	for _, row := range c.matching[:value.Matching(c.matching, args[0][:len(groups)], value.True, value.False)] {
		counts[groups[row]]++
	}
}

func (c *countIf) Append(dst []byte, g uint32) []byte { return binary.AppendUvarint(dst, c.counts[g]) }

func (c *countIf) Merge(g uint32, src []byte) []byte {
	n, rest := cutUvarint(src)
	c.counts[g] += n
	return rest
}

func (c *countIf) Result(g uint32) value.Value { return c.pool.FromInt(int64(c.counts[g])) }
