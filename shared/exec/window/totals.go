package window

import (
	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

// count counts rows, values or true conditions.
type count struct {
	view *view
	// One cursor follows each end of the frame. Both read 1 in the rows that count.
	entering, leaving *cursor
	n                 int
}

func newCount(v *view, call plan.WindowCall) *count {
	counted, newCursor := plan.Literal(value.Bool, "true"), v.newCursor
	if len(call.Args) > 0 {
		counted = call.Args[0]
	}
	if call.Func == "count" {
		newCursor = v.newPresenceCursor
	}
	return &count{view: v, entering: newCursor(counted), leaving: newCursor(counted)}
}

func countTrue(c *cursor, from, to int) (n int) {
	for row := from; row < to; row++ {
		n += int(value.FromBool(c.at(row) == value.True))
	}
	return n
}

func (c *count) reset(int)           { c.n = 0 }
func (c *count) add(from, to int)    { c.n += countTrue(c.entering, from, to) }
func (c *count) remove(from, to int) { c.n -= countTrue(c.leaving, from, to) }
func (c *count) result() value.Value { return c.view.pool.FromInt(int64(c.n)) }
func (*count) moveFrom(*value.Pool)  {}
func (*count) bytes() int            { return 0 }

// sum is a sum or a mean. Arithmetic is exact, so taking a value away leaves no trace of it.
type sum struct {
	view              *view
	entering, leaving *cursor
	total             value.Value
	n                 int
	// means, which is nil for a sum, remembers quotients: finding one's shortest digits costs more than all the rest of a row.
	means *[1 << meanBits]knownMean
}

const meanBits = 14

type knownMean struct {
	total, mean value.Value
	n           int
}

func newSum(v *view, terms *plan.Expr, isMean bool) *sum {
	s := &sum{view: v, entering: v.newCursor(terms), leaving: v.newCursor(terms)}
	if isMean {
		s.means = new([1 << meanBits]knownMean)
	}
	return s
}

func (s *sum) reset(int) { s.total, s.n = 0, 0 }

func (s *sum) add(from, to int) {
	for row := from; row < to; row++ {
		if v := s.entering.at(row); v != value.Missing {
			s.total, s.n = add(s.view.pool, s.total, v), s.n+1
		}
	}
}

func (s *sum) remove(from, to int) {
	for row := from; row < to; row++ {
		if v := s.leaving.at(row); v.Tag() == 0 {
			s.total, s.n = add(s.view.pool, s.total, -v), s.n-1
		} else if v != value.Missing {
			s.total, s.n = s.view.pool.Subtract(s.total, v), s.n-1
		}
	}
}

// slideFixed does a slider's work for the leading rows of a held block, with no call for most.
// It stops at a number that is not an ordinary one, or a frame that moves back, and returns how many it did.
func (s *sum) slideFixed(out []value.Value, frames *slider) (done int) {
	if s.entering.source.IsConstant() {
		return 0
	}
	first := frames.block.first
	terms, starts, ends := frames.block.held.Columns[s.entering.source.Column], frames.frame.starts, frames.frame.ends
	for ; done < len(out); done++ {
		start, end := starts[done], ends[done]
		total, n, from, to := s.total, s.n, frames.start, frames.end
		if start >= to {
			total, n, from, to = 0, 0, start, start
		} else if start < from || end < to {
			break
		}
		unusual := unusualBits(total)
		for _, v := range terms[from-first : start-first] {
			if v != value.Missing {
				total, n = total-v, n-1
				unusual |= unusualBits(v) | unusualBits(total)
			}
		}
		for _, v := range terms[to-first : end-first] {
			if v != value.Missing {
				total, n = total+v, n+1
				unusual |= unusualBits(v) | unusualBits(total)
			}
		}
		if unusual != 0 {
			break
		}
		s.total, s.n, frames.start, frames.end = total, n, start, end
		frames.last = s.result()
		out[done] = frames.last
	}
	return done
}

func (s *sum) result() value.Value {
	switch {
	case s.n == 0:
		return value.Missing
	case s.means == nil:
		return s.total
	}
	known := &s.means[value.Hash(s.total+value.Value(s.n))>>(64-meanBits)]
	if known.total == s.total && known.n == s.n {
		return known.mean
	}
	// A quotient of up to 15 digits is the shortest form of the float nearest to it.
	if total, n := s.total.Coefficient(), int64(s.n); s.total.Tag() == 0 && total%n == 0 && max(total, -total) < 1e15 {
		*known = knownMean{s.total, s.total / value.Value(n), s.n}
		return known.mean
	}
	mean := s.view.pool.Divide(s.total, s.view.pool.FromInt(int64(s.n)))
	if s.total.Tag() != value.Tags && mean.Tag() != value.Tags { // neither needs the pool
		*known = knownMean{s.total, mean, s.n}
	}
	return mean
}

func (s *sum) moveFrom(old *value.Pool) { s.total = s.view.pool.Import(old, value.Number, s.total) }
func (*sum) bytes() int                 { return 0 }
