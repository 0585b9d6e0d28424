package window

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

// frame finds the rows that each row's function sees. An empty frame ends where it starts.
type frame struct {
	extents
	spec       plan.Frame
	start, end bound
}

// bound fills in one end of each row's frame.
type bound func(out []int)

// frameOf shares one frame among the calls that have it.
func (p *positions) frameOf(spec plan.Frame) (*frame, error) {
	for _, f := range p.frames {
		if reflect.DeepEqual(f.spec, spec) {
			return f, nil
		}
	}
	start, startErr := p.newBound(spec.Range, spec.Start, false)
	end, endErr := p.newBound(spec.Range, spec.End, true)
	f := &frame{spec: spec, start: start, end: end}
	p.frames = append(p.frames, f)
	return f, cmp.Or(startErr, endErr)
}

func (f *frame) advance(rows int) {
	f.resize(rows)
	f.start(f.starts)
	f.end(f.ends)
	for i, start := range f.starts {
		f.ends[i] = max(f.ends[i], start)
	}
}

func (e *extents) side(isEnd bool) []int {
	if isEnd {
		return e.ends
	}
	return e.starts
}

// farthest is more rows, or microseconds, than any partition spans, and small enough to add to either.
const farthest = 1 << 61

func (p *positions) newBound(isRange bool, spec plan.FrameBound, isEnd bool) (bound, error) {
	switch {
	case spec.Unbounded:
		return func(out []int) { copy(out, p.partitions.side(isEnd)) }, nil
	case isRange && spec.Offset == nil:
		p.wantPeers()
		return func(out []int) { copy(out, p.peers.side(isEnd)) }, nil
	case isRange:
		return p.newRangeBound(spec, isEnd)
	}
	shift := 0
	if spec.Offset != nil {
		shift = int(scaled(spec.Offset, 1))
	}
	if !spec.Following {
		shift = -shift
	}
	if isEnd {
		shift++
	}
	return func(out []int) {
		for i := range out {
			out[i] = min(max(p.from+i+shift, p.partitions.starts[i]), p.partitions.ends[i])
		}
	}, nil
}

// scaled is a literal number of some unit, up to farthest.
func scaled(literal *plan.Expr, unit int64) int64 {
	return decimal.Min(decimal.RequireFromString(literal.Literal).Mul(decimal.NewFromInt(unit)), decimal.NewFromInt(farthest)).IntPart()
}

// rangeBound lies at a distance from each row's key. It walks along with the rows, so a row costs the same however far that is.
type rangeBound struct {
	rows       *positions
	key        plan.SortKey
	isEnd      bool
	own, other *cursor
	// typ is that of the cursors' words, and targets shifts those by the distance.
	typ     value.Type
	targets func(out []value.Value)
	shifted []value.Value

	row      int
	byMonths bool
}

func (p *positions) newRangeBound(spec plan.FrameBound, isEnd bool) (bound, error) {
	if len(p.order) != 1 {
		return nil, errors.New("a RANGE frame with an offset needs just one ORDER BY key")
	}
	key := p.order[0]
	b := &rangeBound{rows: p, key: key, isEnd: isEnd, own: p.newCursor(key.Expr), other: p.newCursor(key.Expr), typ: value.Place}
	sign := int64(-1)
	if spec.Following != key.Descending {
		sign = 1
	}
	switch by, offset := key.Expr.Type, spec.Offset.Type; {
	case by == value.Number && offset == value.Number:
		b.shiftNumbers(spec.Offset, sign)
	case by == value.Date && offset == value.Number:
		b.shiftTimes(0, sign*scaled(spec.Offset, value.MicrosPerDay))
	case by.Fits(value.Time) && offset == value.Interval:
		months, micros := value.IntervalParts(constant(value.NewPool(), spec.Offset))
		b.shiftTimes(sign*months, sign*micros)
	default:
		return nil, fmt.Errorf("a RANGE frame cannot measure an order by %s with an offset of type %s", by, offset)
	}
	return b.fill, nil
}

func (b *rangeBound) shiftNumbers(offset *plan.Expr, sign int64) {
	b.typ = value.Number
	b.targets = func(out []value.Value) {
		pool := b.rows.pool
		distance := constant(pool, offset)
		if sign < 0 {
			distance = pool.Negate(distance)
		}
		b.own.read(out, b.rows.from)
		for i := range out {
			if out[i] != value.Missing {
				out[i] = add(pool, out[i], distance)
			}
		}
	}
}

// unusualBits is 0 for an ordinary number: a fixed one that is small enough for two such to add as words.
func unusualBits(v value.Value) uint64 { return uint64(v+1<<61) & (3<<62 | value.Tags) }

// add is Pool.Add, with no call for ordinary numbers.
func add(pool *value.Pool, a, b value.Value) value.Value {
	if unusualBits(a)|unusualBits(b) == 0 {
		return a + b
	}
	return pool.Add(a, b)
}

// shiftTimes compares times as microseconds.
func (b *rangeBound) shiftTimes(months, micros int64) {
	b.other.convert, b.byMonths = value.AllMicros, months != 0
	if months == 0 {
		b.own.convert = value.AllMicros
	}
	byMonths, _ := value.NewInterval(months, 0)
	b.targets = func(out []value.Value) {
		b.own.read(out, b.rows.from)
		for i, t := range out {
			if t == value.Missing {
				continue
			}
			if months != 0 {
				shifted, ok := value.AddInterval(t, byMonths)
				t = value.Value(cmp.Compare(months, 0)) * farthest
				if ok {
					t = value.Value(value.Micros(shifted))
				}
			}
			out[i] = t + value.Value(micros)
		}
	}
}

// isPast reports whether the bound at a target lies past a row with that key.
func (b *rangeBound) isPast(key, target value.Value) bool {
	switch {
	case key == target:
		return b.isEnd
	case key == value.Missing || target == value.Missing:
		return (key == value.Missing) == b.key.NullsFirst
	case b.typ != value.Number || value.BothFixed(key, target):
		return (key < target) != b.key.Descending
	}
	return (b.rows.pool.Compare(value.Number, key, target) < 0) != b.key.Descending
}

func (b *rangeBound) fill(out []int) {
	b.shifted = value.Sized(b.shifted, len(out))
	b.targets(b.shifted)
	row, partitions := b.row, &b.rows.partitions
	rising, inclusive := b.typ != value.Number && !b.key.Descending, value.FromBool(b.isEnd) // such times compare with no call
	for i, target := range b.shifted {
		start, end := partitions.starts[i], partitions.ends[i]
		row = max(row, start)
		// Months can take a later time to an earlier one, since the last days of a long month share one day of a short one.
		for b.byMonths && row > start && !b.isPast(b.other.at(row-1), target) {
			row--
		}
		for ; row < end; row++ {
			if key := b.other.at(row); rising && key != value.Missing && target != value.Missing {
				if key >= target+inclusive {
					break
				}
			} else if !b.isPast(key, target) {
				break
			}
		}
		out[i] = row
	}
	b.row = row
}
