package aggregate

import (
	"math"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// extreme is max if its sign is positive, and otherwise min. A group's cell has its best word times the sign, counted
// from the lowest integer, which is no value. So an empty cell is 0, and among fixed words the greater cell is the better.
type extreme struct {
	pool  *value.Pool
	typ   value.Type
	sign  int
	cells *cells
	cell  int
	// mixed says that some group holds a word that does not compare as an integer.
	mixed bool
	rows  int // added so far
}

func extremeOf(pool *value.Pool, call parameters, arg, sign int) extreme {
	return extreme{pool: pool, typ: call.types[arg], sign: sign, cells: call.cells, cell: call.cells.claim(1)}
}

func newExtreme(sign int) func(*value.Pool, parameters) State {
	return func(pool *value.Pool, call parameters) State { return new(extremeOf(pool, call, 0, sign)) }
}

func (e *extreme) Resize(groups int) {
	if groups == 0 {
		e.mixed, e.rows = false, 0
	}
}

func (e *extreme) Bytes() int { return 0 }

func score(v value.Value, sign int) uint64 { return uint64(v*value.Value(sign) ^ math.MinInt64) }

func (e *extreme) best(g uint32) value.Value {
	cell := *e.cells.at(g, e.cell)
	if cell == 0 {
		return value.Missing
	}
	return value.Value(cell^math.MinInt64) * value.Value(e.sign)
}

func (e *extreme) keep(g uint32, v value.Value) {
	*e.cells.at(g, e.cell), e.mixed = int64(score(v, e.sign)), e.mixed || v.Tag() != 0
}

// byWords reports whether a column's words, and those that are held, compare as integers.
func (e *extreme) byWords(column []value.Value) bool {
	return e.typ != value.Text && !e.mixed && value.MagnitudeOf(column).IsFixed()
}

func (e *extreme) Add(groups []uint32, args [][]value.Value) {
	column := args[0][:len(groups)]
	const largeGroup = 64
	e.rows += len(groups)
	switch {
	case column[0] == value.Missing && value.IsConstant(column):
	case !e.byWords(column):
		for row := e.losers(groups, column, 0); row < len(groups); row = e.losers(groups, column, row+1) {
			e.offer(groups[row], column[row])
		}
	case e.rows < largeGroup*e.cells.groups:
		keepBest(e.cells.column(e.cell), e.cells.width, groups, column, e.sign)
	default:
		keepRareBest(e.cells.column(e.cell), e.cells.width, groups, column, e.sign)
	}
}

// keepBest has no branch, since in small groups a new best is common. Without its tag, a missing value scores 0.
//
//go:noinline
func keepBest(cells unchecked.View[int64], width int, groups []uint32, column []value.Value, sign int) {
	column = column[:len(groups)]
	for row, g := range groups {
		cell := cells.Ref(int(g) * width)
		*cell = int64(max(uint64(*cell), score(column[row]&^value.Tags, sign)))
	}
}

// keepRareBest is keepBest with a branch, and so mostly with no store to wait for.
//
//go:noinline
func keepRareBest(cells unchecked.View[int64], width int, groups []uint32, column []value.Value, sign int) {
	column = column[:len(groups)]
	for row, g := range groups {
		if cell, offered := cells.Ref(int(g)*width), score(column[row]&^value.Tags, sign); offered > uint64(*cell) {
			*cell = int64(offered)
		}
	}
}

// losers passes over the rows whose words alone show them to be no better than their group's best, and returns the first other.
func (e *extreme) losers(groups []uint32, column []value.Value, row int) int {
	numbers, sign := e.typ == value.Number, value.Value(e.sign)
	for column = column[:len(groups)]; row < len(groups); row++ {
		v, best := column[row], e.best(groups[row])
		if numbers && value.RoughOrder(best, v) == sign { // as plainlyBeats would find, but with no call
			continue
		}
		if v != best && v != value.Missing && !e.plainlyBeats(best, v) {
			break
		}
	}
	return row
}

func (e *extreme) plainlyBeats(best, v value.Value) bool {
	if e.typ == value.Number {
		return value.RoughOrder(best, v) == value.Value(e.sign)
	}
	return e.typ != value.Text && value.BothFixed(v, best) && score(v, e.sign) < score(best, e.sign)
}

// rank is positive if v beats the group's best, and zero if they tie.
func (e *extreme) rank(g uint32, v value.Value) int {
	best := e.best(g)
	switch {
	case v == value.Missing:
		return -1
	case best == value.Missing:
		return 1
	}
	return e.sign * e.pool.Compare(e.typ, v, best)
}

// offer keeps the least word among spellings of one instant, so that the order of rows does not decide.
func (e *extreme) offer(g uint32, v value.Value) {
	if rank := e.rank(g, v); rank > 0 || rank == 0 && v < e.best(g) {
		e.keep(g, v)
	}
}

func (e *extreme) Append(dst []byte, g uint32) []byte { return e.pool.Append(dst, e.typ, e.best(g)) }

func (e *extreme) Merge(g uint32, src []byte) []byte {
	v, rest := e.pool.Read(e.typ, src)
	e.offer(g, v)
	return rest
}

func (e *extreme) Result(g uint32) value.Value { return e.best(g) }

// argExtreme is the least label among the rows with the extreme measure.
type argExtreme struct{ labels, measures extreme }

func newArgExtreme(sign int) func(*value.Pool, parameters) State {
	return func(pool *value.Pool, call parameters) State {
		return &argExtreme{extremeOf(pool, call, 0, -1), extremeOf(pool, call, 1, sign)}
	}
}

func (a *argExtreme) Resize(groups int) {
	a.labels.Resize(groups)
	a.measures.Resize(groups)
}

func (a *argExtreme) Bytes() int { return 0 }

func (a *argExtreme) Add(groups []uint32, args [][]value.Value) {
	labels, measures := args[0][:len(groups)], args[1][:len(groups)]
	for row, g := range groups {
		if v := measures[row]; !a.measures.plainlyBeats(a.measures.best(g), v) {
			a.offer(g, labels[row], v)
		}
	}
}

func (a *argExtreme) offer(g uint32, label, measure value.Value) {
	switch rank := a.measures.rank(g, measure); {
	case label == value.Missing:
	case rank > 0:
		a.labels.keep(g, label)
		a.measures.keep(g, measure)
	case rank == 0:
		a.labels.offer(g, label)
	}
}

func (a *argExtreme) Append(dst []byte, g uint32) []byte {
	return a.measures.Append(a.labels.Append(dst, g), g)
}

func (a *argExtreme) Merge(g uint32, src []byte) []byte {
	label, src := a.labels.pool.Read(a.labels.typ, src)
	measure, src := a.labels.pool.Read(a.measures.typ, src)
	a.offer(g, label, measure)
	return src
}

func (a *argExtreme) Result(g uint32) value.Value { return a.labels.best(g) }
