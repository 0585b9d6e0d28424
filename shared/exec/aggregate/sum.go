package aggregate

import (
	"encoding/binary"
	"math/bits"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
)

// sum adds batches of ordinary fixed numbers in one cell, with no check for each row, and all other batches in totals.
type sum struct {
	count
	cell int
	// No cell is further from zero than cellLimit plus grown, and grown is at most cellLimit.
	grown  int64
	totals totals
}

const (
	cellBits  = 60
	cellLimit = 1 << cellBits
)

func sumOf(pool *value.Pool, call parameters) sum {
	return sum{count: countOf(pool, call), cell: call.cells.claim(1)}
}

func newSum(pool *value.Pool, call parameters) State { return new(sumOf(pool, call)) }

func (s *sum) Resize(groups int) {
	s.count.Resize(groups)
	s.totals.resize(groups)
}

func (s *sum) Bytes() int { return s.count.Bytes() + s.totals.bytes() }

func (s *sum) Add(groups []uint32, args [][]value.Value) {
	s.add(groups, args, value.MagnitudeOf(args[0][:len(groups)]))
}

func (s *sum) add(groups []uint32, args [][]value.Value, m value.Magnitude) {
	column := args[0][:len(groups)]
	if m.HasMissing {
		s.count.Add(groups, args)
	}
	if m.IsFixed() && s.makeRoom(len(groups), m.Bits()) {
		s.cells.queued = append(s.cells.queued, queuedSum{s.cell, column})
		return
	}
	for row := s.addRun(groups, column, 0); row < len(groups); row = s.addRun(groups, column, row+1) {
		g, v := groups[row], column[row]
		addTerm := func(coefficient int64, tag int) { s.totals.of(tag)[g].add(widen(coefficient)) }
		if v.Tag() != value.Tags {
			addTerm(v.Coefficient(), v.Tag())
		} else if !s.pool.Terms(v, addTerm) {
			s.totals.addLong(g, s.pool.Decimal(v))
		}
	}
}

// makeRoom sees to it that no cell can overflow with some terms. It declines those so large that it would be looking at every cell too often.
func (s *sum) makeRoom(terms, termBits int) bool {
	const fewestTerms = 16 // which also keeps each within what Term takes
	if termBits+bits.Len(uint(max(terms, s.cells.groups, fewestTerms))) > cellBits {
		return false
	}
	growth := int64(terms) << termBits
	if s.grown+growth > cellLimit {
		for g := range uint32(s.cells.groups) {
			if !isWithinLimit(*s.cells.at(g, s.cell)) {
				s.carry(g)
			}
		}
		s.grown = 0
	}
	s.grown += growth
	return true
}

func isWithinLimit(cell int64) bool { return uint64(cell+cellLimit) <= 2*cellLimit }

// carry moves a cell to the totals.
func (s *sum) carry(g uint32) {
	cell := s.cells.at(g, s.cell)
	s.totals.of(0)[g].add(widen(*cell))
	*cell = 0
}

// addRun adds from a row on, up to the first number with a tag that is not in use, and returns that row.
func (s *sum) addRun(groups []uint32, column []value.Value, row int) int {
	byTag := &s.totals.byTag
	column = column[:len(groups)]
	for ; uint(row) < uint(len(groups)); row++ {
		g, v := int(groups[row]), column[row]
		if v == value.Missing {
			continue
		}
		if v.Tag() >= value.Tags || g >= len(byTag[v.Tag()]) {
			break
		}
		byTag[v.Tag()][g].add(widen(v.Coefficient()))
	}
	return row
}

// An encoded sum is a byte with these flags and the length of its cell, that many bytes of the cell, and what the flags announce.
// Unlike a varint, that takes no branch on the length.
const (
	hasAbsences = 0x10
	hasTotals   = 0x20
	cellLength  = 0x0f
)

func (s *sum) Append(dst []byte, g uint32) []byte {
	cell, start := *s.cells.at(g, s.cell), len(dst)
	zigzag := uint64(cell<<1 ^ cell>>63)
	length := (bits.Len64(zigzag) + 7) / 8
	dst = binary.LittleEndian.AppendUint64(append(dst, byte(length)), zigzag)[:start+1+length]
	if s.absentIn(g) > 0 {
		dst[start] |= hasAbsences
		dst = s.count.Append(dst, g)
	}
	if !s.totals.isUnused() {
		dst[start] |= hasTotals
		dst = s.totals.append(dst, g)
	}
	return dst
}

func (s *sum) Merge(g uint32, src []byte) []byte {
	lead, src := src[0], src[1:]
	padded, length := src, lead&cellLength
	if cap(src) < 8 {
		padded = append(make([]byte, 0, 8), src...)
	}
	zigzag := binary.LittleEndian.Uint64(padded[:8]) & (1<<(8*length) - 1)
	cell, src := s.cells.at(g, s.cell), src[length:]
	*cell += int64(zigzag>>1) ^ -int64(zigzag&1)
	if !isWithinLimit(*cell) {
		s.carry(g)
	}
	if lead&hasAbsences != 0 {
		src = s.count.Merge(g, src)
	}
	if lead&hasTotals != 0 {
		src = s.totals.merge(g, src)
	}
	return src
}

// short returns a group's total as one coefficient, if it is no more than that.
func (s *sum) short(g uint32) (coefficient int64, scale int, ok bool) {
	cell := *s.cells.at(g, s.cell)
	if !s.totals.isUnused() {
		coefficient, scale, ok = s.totals.short(g)
		if !ok || coefficient != 0 {
			return coefficient, scale, ok && cell == 0
		}
	}
	return cell, value.TagScale(0), true
}

func (s *sum) total(g uint32) decimal.Decimal {
	if coefficient, scale, ok := s.short(g); ok {
		return decimal.New(coefficient, int32(-scale))
	}
	return s.totals.decimal(g).Add(decimal.New(*s.cells.at(g, s.cell), int32(-value.TagScale(0))))
}

func (s *sum) Result(g uint32) value.Value {
	if s.present(g) == 0 {
		return value.Missing
	}
	if coefficient, scale, ok := s.short(g); ok {
		return s.pool.Scaled(coefficient, scale)
	}
	return s.pool.FromDecimal(s.total(g))
}

type mean struct{ sum }

func newMean(pool *value.Pool, call parameters) State { return &mean{sumOf(pool, call)} }

func (m *mean) Result(g uint32) value.Value {
	if coefficient, scale, ok := m.short(g); ok { // with no rows, this divides by zero and is missing
		return m.pool.Divide(m.pool.Scaled(coefficient, scale), m.count.Result(g))
	}
	return m.pool.Quotient(m.total(g), decimal.NewFromUint64(m.present(g)))
}
