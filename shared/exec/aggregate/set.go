package aggregate

import (
	"context"
	"encoding/binary"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// Set is the states of several calls on the same rows. Calls that need each value of one column share a histogram of it.
type Set struct {
	// GroupBytes is the least memory that a group takes.
	GroupBytes int

	states []State
	cells  cells
	// counted has, for each state, the histogram that it writes, or nil.
	counted []*histogram
	// empty has each state's encoding of no rows.
	empty      [][]byte
	emptyCells []byte
	spillSpace *spillSpace
}

func newSet(pool *value.Pool, calls []plan.Call) *Set {
	s, histograms, hourlies := &Set{}, map[int]*histogram{}, map[[2]int]*hourly{}
	for _, call := range calls {
		p := parametersOf(call)
		p.cells = &s.cells
		if len(call.Args) > 0 {
			p.histograms, p.column = histograms, call.Args[0].Column
			p.hourlies, p.lastColumn = hourlies, call.Args[len(call.Args)-1].Column
		}
		s.states = append(s.states, DefinitionOf(call).newState(pool, p))
	}
	return s
}

// NewSet returns empty states for calls whose arguments are columns.
func NewSet(pool *value.Pool, calls []plan.Call) *Set {
	s := newSet(pool, calls)
	s.Resize(1)
	s.GroupBytes, s.emptyCells = s.Bytes(), s.cells.append(nil, 0)
	for _, state := range s.states {
		var h *histogram
		if v, ok := state.(interface{ owned() *histogram }); ok && v.owned() != nil {
			h = v.owned()
			h.inParts = true
		}
		s.counted, s.empty = append(s.counted, h), append(s.empty, state.Append(nil, 0))
	}
	s.Resize(0)
	if !slices.ContainsFunc(s.counted, func(h *histogram) bool { return h != nil }) {
		s.counted = nil
	}
	return s
}

// Overflow lets a set that merges one group after another keep a large group's values in that much memory,
// and then in temporary files. Close frees them.
func (s *Set) Overflow(ctx context.Context, budget int) {
	s.spillSpace = &spillSpace{ctx: ctx, store: store.NewMemory(int64(budget))}
	for _, h := range s.counted {
		if h != nil {
			h.overflow = &overflow{s.spillSpace, map[uint32]*spool{}}
		}
	}
}

// Err is the first fault of the temporary files, after which no result holds.
func (s *Set) Err() error {
	if s.spillSpace == nil {
		return nil
	}
	return s.spillSpace.err
}

// Close frees the temporary files. The set may be nil.
func (s *Set) Close() {
	if s != nil && s.spillSpace != nil {
		s.Resize(0)
		_ = s.spillSpace.store.Close() // it holds nothing that is still wanted
	}
}

// Resize is State.Resize for each.
func (s *Set) Resize(groups int) {
	s.cells.resize(groups)
	for _, state := range s.states {
		state.Resize(groups)
	}
}

// Bytes is the memory in use.
func (s *Set) Bytes() (total int) {
	for _, state := range s.states {
		total += state.Bytes()
	}
	return total + 8*len(s.cells.words)
}

// Add takes a batch of rows, given each row's group and each call's arguments.
func (s *Set) Add(groups []uint32, args [][][]value.Value) {
	if len(groups) == 0 {
		return
	}
	s.cells.prefetch(groups)
	for i, state := range s.states {
		state.Add(groups, args[i])
	}
	s.cells.finishBatch(groups)
}

// Result is one call's for a group.
func (s *Set) Result(call int, g uint32) value.Value { return s.states[call].Result(g) }

// Prefetch asks for the states of some groups that there are.
func (s *Set) Prefetch(groups []uint32) {
	s.cells.prefetch(groups)
	for _, state := range s.states {
		if large, ok := state.(interface{ prefetch([]uint32) }); ok {
			large.prefetch(groups)
		}
	}
}

// Merge takes in a record's value, and returns what follows it.
func (s *Set) Merge(g uint32, src []byte) (rest []byte) {
	src = s.cells.merge(g, src)
	for _, state := range s.states {
		src = state.Merge(g, src)
	}
	return src
}

// Append appends the value of a group's first record. If HasRest then holds, EachRest must follow.
func (s *Set) Append(dst []byte, g uint32) []byte {
	dst = s.cells.append(dst, g)
	for _, state := range s.states {
		dst = state.Append(dst, g)
	}
	return dst
}

// HasRest reports whether the group that was last appended has too many values for one record.
func (s *Set) HasRest(g uint32) bool {
	for _, h := range s.counted {
		if h != nil && (h.hasRest() || h.overflow.of(g) != nil) {
			return true
		}
	}
	return false
}

// EachRest visits the values of the group's further records, each with a part of one histogram and nothing else.
func (s *Set) EachRest(g uint32, visit func(value []byte)) {
	var record []byte
	for i, h := range s.counted {
		if h == nil {
			continue
		}
		before, after := slices.Concat(s.emptyCells, slices.Concat(s.empty[:i]...)), slices.Concat(s.empty[i+1:]...)
		for h.hasRest() {
			record = append(h.appendPart(append(record[:0], before...)), after...)
			visit(record)
		}
		if large := h.overflow.of(g); large != nil {
			large.note(large.eachPart(func(part []byte) error {
				record = binary.LittleEndian.AppendUint32(append(record[:0], before...), uint32(len(part)))
				record = append(append(record, part...), after...)
				visit(record)
				return nil
			}))
		}
	}
}
