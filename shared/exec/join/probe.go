package join

import (
	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/expr"
	"aerostat/shared/exec/operator"
)

// prober looks batches up in one table.
type prober struct {
	*Join
	side  *side
	table *Table
	// matched is by row of the batch, and tableMatched by row of the table, if that side is outer.
	matched, tableMatched []bool

	batch *value.Batch
	// first has, by row of the batch, the next row of the table to pair it with.
	first         []int32
	pairs, padded pairs
	keys          [][]value.Value
	keyCopies     [][]value.Value
	finder        columnar.Finder

	frame    expr.Frame
	selector expr.Selector
	output   assembler
}

// pairs lists rows of the batch, in order, each with a row of the table.
type pairs struct{ probe, build []int32 }

func (p *pairs) resize(n int) { p.probe, p.build = value.Sized(p.probe, n), value.Sized(p.build, n) }

func (p *pairs) add(probe, build int32) {
	p.probe, p.build = append(p.probe, probe), append(p.build, build)
}

func (j *Join) newProber(s *side, table *Table) *prober {
	table.index()
	p := &prober{Join: j, side: s, table: table, keyCopies: make([][]value.Value, len(s.keys)), output: j.newAssembler()}
	if table.side.outer {
		p.tableMatched = make([]bool, table.rows)
	}
	return p
}

// probe joins a batch. If the build side comes in several tables, then matched carries from one to the next
// which of the batch's rows have had a match, and last says that there is no other to come.
func (p *prober) probe(batch *value.Batch, matched []bool, last bool) error {
	p.batch = batch
	p.findFirst()
	if matched == nil && p.residual == nil && p.tableMatched == nil && (p.table.next == nil || p.side.marked) {
		return p.emitFirst()
	}
	if matched == nil {
		p.matched = value.Resized(p.matched[:0], batch.Rows)
		matched = p.matched
	}
	for done := 0; done < batch.Rows; {
		from := done
		done = p.listPairs(from, matched)
		if err := p.applyResidual(); err != nil {
			return err
		}
		if err := p.noteMatches(matched); err != nil {
			return err
		}
		if err := p.emitPairs(matched, from, done, last); err != nil {
			return err
		}
	}
	if !p.side.marked || !last {
		return nil
	}
	return p.emit(p.output.alone(p.side, batch, matched))
}

func (p *prober) findFirst() {
	p.keys = p.side.keysOf(p.keys, p.batch)
	for i, key := range p.side.keys {
		p.keys[i] = p.finder.Find(&p.keyCopies[i], p.side.types[key], p.keys[i], p.batch.Pool, p.table.Pool())
	}
	p.first = value.Sized(p.first, p.batch.Rows)
	p.table.find(p.first, p.keys)
}

// emitFirst is the quick path, on which a row's first match is all there is to know.
func (p *prober) emitFirst() error {
	if p.side.marked {
		p.matched = value.Sized(p.matched, len(p.first))
		for row, first := range p.first {
			p.matched[row] = first != 0
		}
		return p.emit(p.output.alone(p.side, p.batch, p.matched))
	}
	kept := pairs{build: p.first}
	if !p.side.outer {
		p.pairs.resize(len(p.first))
		probe, build, n := p.pairs.probe, p.pairs.build, 0
		for row, first := range p.first {
			probe[n], build[n] = int32(row), first
			n += int(value.FromBool(first != 0))
		}
		if n < len(p.first) {
			kept = pairs{probe[:n], build[:n]}
		}
	}
	return p.emit(p.output.paired(p.side, p.batch, p.table, kept))
}

// listPairs lists a batch of pairs with equal keys, from one row on. It returns the first row that may have more.
func (p *prober) listPairs(row int, matched []bool) int {
	p.pairs.resize(operator.BatchRows)
	probe, build, next, n := p.pairs.probe, p.pairs.build, p.table.next, 0
	for ; row < len(p.first); row++ {
		at := p.first[row]
		// One match settles a mark. With no residual, the rows of one key are all marked together.
		if p.side.marked && matched[row] || p.table.side.marked && p.residual == nil && p.tableMatched[at] {
			continue
		}
		for ; at != 0; n++ {
			if n == len(probe) {
				p.first[row] = at
				return row
			}
			probe[n], build[n], at = int32(row), at, following(next, at)
		}
	}
	p.pairs.resize(n)
	return row
}

func following(next []int32, row int32) int32 {
	if next == nil {
		return 0
	}
	return next[row]
}

func (p *prober) applyResidual() error {
	if p.residual == nil || len(p.pairs.probe) == 0 {
		return nil
	}
	frame, pool := &p.frame, p.batch.Pool
	if frame.Pool != pool {
		*frame = expr.Frame{Pool: pool, Conversions: p.conversions, Columns: make([][]value.Value, len(p.left.types)+len(p.right.types))}
		p.selector = p.residual.BindSelector(frame)
	}
	for _, column := range p.tested {
		frame.Columns[column] = p.output.column(column, p.side, p.batch, p.table, p.pairs)
	}
	frame.Rows, frame.Selected = len(p.pairs.probe), nil
	defer pool.DropWide(pool.WideCount())
	p.selector()
	if len(frame.Failures) > 0 {
		return &PairError{frame.Failures[0].Err}
	}
	for i, kept := range frame.Selected {
		p.pairs.probe[i], p.pairs.build[i] = p.pairs.probe[kept], p.pairs.build[kept]
	}
	p.pairs.resize(frame.Rows)
	return nil
}

func (p *prober) noteMatches(matched []bool) error {
	if err := p.side.note(matched, p.pairs.probe); err != nil {
		return err
	}
	return p.table.side.note(p.tableMatched, p.pairs.build)
}

func (s *side) note(matched []bool, rows []int32) error {
	if !s.outer {
		return nil
	}
	for _, row := range rows {
		if s.single && matched[row] {
			return &PairError{ErrSecondMatch}
		}
		matched[row] = true
	}
	return nil
}

// emitPairs gives the pairs, and in their places those rows of a range which are now known to have no match.
func (p *prober) emitPairs(matched []bool, from, to int, last bool) error {
	if p.left.marked {
		return p.emit(&value.Batch{Pool: p.batch.Pool})
	}
	kept := p.pairs
	if p.side.outer && last {
		p.padded.resize(0)
		i := 0
		for row := int32(from); int(row) <= to; row++ {
			for ; i < len(kept.probe) && kept.probe[i] == row; i++ {
				p.padded.add(row, kept.build[i])
			}
			if int(row) < to && !matched[row] {
				p.padded.add(row, 0)
			}
		}
		kept = p.padded
	}
	return p.emit(p.output.paired(p.side, p.batch, p.table, kept))
}

// finish gives the table's unmatched or marked rows, once the whole probe side has been looked up.
func (p *prober) finish() error {
	s := p.table.side
	var picked value.Batch
	for from := 1; s.outer && from < p.table.rows; from += operator.BatchRows {
		to, rows := min(from+operator.BatchRows, p.table.rows), p.first[:0]
		for row := from; row < to; row++ {
			if s.marked || !p.tableMatched[row] {
				rows = append(rows, int32(row))
			}
		}
		if err := p.emit(p.output.alone(s, p.table.gather(&picked, rows), p.tableMatched[from:to])); err != nil {
			return err
		}
	}
	return nil
}
