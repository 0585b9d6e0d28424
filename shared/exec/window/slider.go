package window

import (
	"errors"
	"fmt"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/aggregate"
	"aerostat/shared/exec/operator"
	"aerostat/shared/plan"
)

// ErrFrameTooLarge is for an aggregate that must hold its frame's values, such as a median, when they do not fit.
var ErrFrameTooLarge = errors.New("the values of one frame do not fit in a task's memory; narrow the frame, or give more memory")

// leastFrameBytes is what a frame may hold however small the budget is.
const leastFrameBytes = 32 << 20

// accumulator is an aggregate of consecutive rows. They leave in the order in which they came.
type accumulator interface {
	// reset empties it. The next row to be added is that one.
	reset(row int)
	add(from, to int)
	remove(from, to int)
	result() value.Value
	// moveFrom takes the words that it holds from a pool to its view's.
	moveFrom(old *value.Pool)
	bytes() int
}

// slider is an aggregate over a frame. It has a view of its own, since its words must outlast the task's pool.
type slider struct {
	view
	call  plan.WindowCall
	typ   value.Type
	rows  *positions
	frame *frame
	// The accumulators for blocks that are held and for those in pages, which may be one, and the one in use.
	forHeld, forPaged, current accumulator
	budget, poolLimit          int

	// The accumulator has the rows from start up to end, whose result is last.
	start, end int
	last       value.Value
}

func newSlider(call plan.WindowCall, rows *positions, budget int) (*slider, error) {
	s := &slider{view: view{pool: value.NewPool()}, call: call, rows: rows, budget: budget}
	s.typ, _ = aggregate.ResultOf(call.Call)
	s.forHeld, s.forPaged = s.accumulators()
	var err error
	s.frame, err = rows.frameOf(call.Frame)
	return s, err
}

func (s *slider) accumulators() (forHeld, forPaged accumulator) {
	call, frame, v := s.call, s.call.Frame, &s.view
	if frame.Start.Unbounded && frame.End.Unbounded || frame.Range && len(s.rows.order) == 0 {
		return both(newStacks(s)) // a frame that never slides
	}
	switch call.Func {
	case "count", "count_if", "countif":
		return both(newCount(v, call))
	case "sum", "mean", "avg":
		if call.Args[0].Type == value.Number {
			return both(newSum(v, call.Args[0], call.Func != "sum"))
		}
	case "min", "max": // a deque can grow as long as its frame
		return newDeque(v, call.Args[0], call.Func == "max"), newStacks(s)
	case "median", "percentile", "quantile_cont", "quantile_disc", "quantile":
		return both(newQuantile(v, call))
	case "count_distinct":
		return both(newDistinct(v, call.Args[0]))
	case "mode":
		return both(newMode(v, call.Args[0]))
	}
	return both(newStacks(s))
}

func both(a accumulator) (forHeld, forPaged accumulator) { return a, a }

// enter starts on a block.
func (s *slider) enter(b *block) {
	s.block, s.current, s.last = b, s.forHeld, value.Missing
	pool := b.held.Pool
	if b.isPaged() {
		s.current, pool = s.forPaged, value.NewPool()
	}
	s.setPool(pool)
	s.start, s.end, s.poolLimit = -1, -1, s.budget/8
}

// trimPool drops what earlier pages have left in the pool. No word may be in use but the accumulator's.
func (s *slider) trimPool() {
	if old := s.pool; s.block.isPaged() && old.Bytes() > s.poolLimit {
		s.setPool(value.NewPool())
		s.current.moveFrom(old)
		s.last = s.pool.Import(old, s.typ, s.last)
		s.poolLimit = s.budget/8 + 2*(s.pool.Bytes()+s.current.bytes())
	}
}

func (s *slider) fill(out []value.Value) error {
	if s.rows.from == s.rows.block.first {
		s.enter(s.rows.block)
	}
	done := 0
	if total, ok := s.current.(*sum); ok && !s.block.isPaged() {
		done = total.slideFixed(out, s)
	}
	for i := done; i < len(out); i++ {
		if start, end := s.frame.starts[i], s.frame.ends[i]; start != s.start || end != s.end {
			if err := s.slide(start, end); err != nil {
				return err
			}
		}
		out[i] = s.last
		if s.pool != s.rows.pool {
			out[i] = s.rows.pool.Import(s.pool, s.typ, s.last)
		}
	}
	return s.relieve()
}

func (s *slider) slide(start, end int) error {
	a := s.current
	if start >= s.end || start < s.start || end < s.end {
		a.reset(start)
		s.end = start
	} else if start > s.start {
		a.remove(s.start, start)
	}
	for ; end-s.end > operator.BatchRows; s.end += operator.BatchRows {
		a.add(s.end, s.end+operator.BatchRows)
		if err := s.relieve(); err != nil {
			return err
		}
	}
	a.add(s.end, end)
	s.start, s.end, s.last = start, end, a.result()
	return nil
}

func (s *slider) relieve() error {
	s.trimPool()
	if s.block.isPaged() && s.current.bytes() > max(s.budget, leastFrameBytes) {
		return fmt.Errorf("%s: %w", s.call.Func, ErrFrameTooLarge)
	}
	return s.block.err
}
