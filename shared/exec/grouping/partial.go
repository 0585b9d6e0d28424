// Package grouping is both ends of a Groups exchange: aggregating rows into partial groups, and merging
// those into each group's row.
package grouping

import (
	"slices"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/aggregate"
	"aerostat/shared/exec/group"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
)

// PartialAggregator groups one task's rows, and writes the groups' states as sorted runs.
type PartialAggregator struct {
	Segments []shuffle.Segment
	// Totals has, for each call under a share, the sum of the written groups' results.
	Totals []decimal.Decimal

	keyTypes    []value.Type
	calls       []plan.Call
	least, most int // partitions
	budget      int
	out         *shuffle.Writer

	// args has each distinct argument once, and argsOf says which of them each call takes.
	args       []*plan.Expr
	argsOf     [][]int
	argColumns [][]value.Value
	taken      [][][]value.Value // by call

	pool           *value.Pool
	table          *group.Table
	states         *aggregate.Set
	rowsSinceSpill int
	sample         sample
	sorts          bool // set once the groups are too many to hash
	backlog        backlog
}

// NewPartialAggregator writes each run in least partitions, times a power of two while that is under most.
func NewPartialAggregator(e *plan.Exchange, least, most, budget int, out *shuffle.Writer) *PartialAggregator {
	p := &PartialAggregator{keyTypes: plan.Types(e.Input[:e.Keys]), calls: e.Calls, least: least, most: most, budget: budget, out: out}
	p.table, p.argsOf = group.NewTable(p.keyTypes), make([][]int, len(e.Calls))
	for i, call := range e.Calls {
		for _, arg := range call.Args {
			same := slices.IndexFunc(p.args, arg.Equal)
			if same < 0 {
				same, p.args = len(p.args), append(p.args, arg)
			}
			p.argsOf[i] = append(p.argsOf[i], same)
		}
		if call.Share {
			p.Totals = append(p.Totals, decimal.Zero)
		}
	}
	p.states, p.argColumns, p.taken = &aggregate.Set{}, make([][]value.Value, len(p.args)), make([][][]value.Value, len(p.calls))
	return p
}

// TakesWide reports whether one of an exchange's columns may hold wide decimals.
func TakesWide(e *plan.Exchange, column int) bool {
	for _, call := range e.Calls {
		for i, arg := range call.Args {
			if arg.Column == column && !aggregate.DefinitionOf(call).Params[i].Wide {
				return false
			}
		}
	}
	return column >= e.Keys
}

// Push is part of Operator.
func (p *PartialAggregator) Push(batch *value.Batch) error {
	if batch.Pool != p.pool {
		p.pool, p.states = batch.Pool, aggregate.NewSet(batch.Pool, p.calls)
	}
	keys := batch.Columns[:len(p.keyTypes)]
	for i, arg := range p.args {
		p.argColumns[i] = batch.Columns[arg.Column][:batch.Rows]
	}
	p.rowsSinceSpill += batch.Rows
	if p.sorts {
		for i, column := range p.argColumns {
			if p.pool.WideCount() > 0 && p.args[i].Type == value.Number {
				p.pool.Canonicalize(column) // a wide decimal does not outlast its batch
			}
		}
		p.backlog.add(&rows{batch.Rows, p.table.NumberParts(keys, batch.Rows), p.argColumns})
		return nil
	}
	groups := p.table.Assign(keys, batch.Rows)
	p.add(groups, p.table.Len(), p.argColumns)
	return p.review(groups)
}

// Finish is part of Operator.
func (p *PartialAggregator) Finish() error { return p.Spill() }

// add updates the states, given each row's group and how many groups there are.
func (p *PartialAggregator) add(groups []uint32, count int, args [][]value.Value) {
	for i, taken := range p.taken {
		p.taken[i] = taken[:0]
		for _, arg := range p.argsOf[i] {
			p.taken[i] = append(p.taken[i], args[arg])
		}
	}
	p.states.Resize(count)
	p.states.Add(groups, p.taken)
}

// Bytes is part of Holder.
func (p *PartialAggregator) Bytes() int {
	total := p.table.Bytes() + p.states.Bytes() + backlogBytes(p.backlog.len, len(p.keyTypes), len(p.args))
	if len(p.keyTypes) > 1 { // each group is listed, and then copied to the backlog
		total += 2 * backlogBytes(p.table.Len(), len(p.keyTypes), 1)
	}
	return total
}
