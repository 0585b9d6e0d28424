package plan

import (
	"slices"
	"strings"

	"aerostat/shared/data/value"
)

// markCarried finds the texts that a fragment only passes on, or reads the bytes of. Nothing compares their words, so equal ones
// need not be looked up to share a word, which is most of the cost of a text that seldom repeats.
func (p *Program) markCarried() {
	for i := range p.Fragments {
		f := &p.Fragments[i]
		switch from := &f.Source; from.Kind {
		case FromFiles:
			for i := range from.Scan.Columns {
				from.Scan.Columns[i].Carried = from.Output[i].Type == value.Text && p.OnlyCarry(f.Steps, i)
			}
		case FromJoin:
			left := p.Exchanges[from.Exchanges[0]].Input
			for i, slot := range slices.Concat(left, p.Exchanges[from.Exchanges[1]].Input) {
				isKey := slices.Contains(from.Join.RightKeys, i-len(left))
				from.Carried = append(from.Carried, slot.Type == value.Text && !isKey && p.joinCarries(from.Join, f.Steps, i))
			}
		default:
		}
	}
}

// OnlyCarry reports whether steps do nothing with a column but pass it on, or read its bytes.
func (p *Program) OnlyCarry(steps []*Step, column int) bool {
	return !slices.ContainsFunc(steps, func(s *Step) bool { return !p.carries(s, column) })
}

func (p *Program) carries(s *Step, column int) bool {
	switch {
	case s.Calc != nil:
		for i, e := range s.Calc.Exprs {
			if e.compares(column) || isColumn(e) && e.Column == column && !p.OnlyCarry(s.Next, i) {
				return false
			}
		}
		return !s.Calc.Where.compares(column)
	case s.Broadcast != nil:
		return p.joinCarries(&s.Broadcast.JoinSpec, s.Next, column)
	case s.Write != nil:
		e := &p.Exchanges[s.Write.Exchange]
		isAggregated := slices.ContainsFunc(e.Calls, func(c Call) bool {
			return c.Func != "count" && slices.ContainsFunc(c.Args, func(arg *Expr) bool { return arg.Reads(column) })
		})
		return !isAggregated && column >= e.Keys && !slices.ContainsFunc(e.Order, func(key SortKey) bool { return key.Expr.Reads(column) })
	}
	return false
}

// joinCarries reports whether a join and the steps after it only pass a column on. The caller rules out the right keys.
func (p *Program) joinCarries(j *JoinSpec, next []*Step, column int) bool {
	for i, emitted := range j.Emit {
		if emitted == column && !p.OnlyCarry(next, i) {
			return false
		}
	}
	return !slices.Contains(j.LeftKeys, column) && !j.Residual.Reads(column)
}

// Reads reports whether an expression, which may be nil, uses a column.
func (e *Expr) Reads(column int) bool {
	return e.Any(func(part *Expr) bool { return isColumn(part) && part.Column == column })
}

// bytewise has the functions that go by their texts' bytes alone, and cost a row less than a look-up among many texts does.
var bytewise = strings.Fields(`is_null like ilike contains starts_with ends_with length len strpos instr || concat concat_ws
	lower upper substr substring trim ltrim rtrim left right replace split_part number try_number time try_time`)

// IsBytewise reports whether a call needs none of its arguments interned.
func (e *Expr) IsBytewise() bool { return slices.Contains(bytewise, e.Op) || e.IsSearch() }

// IsSearch reports whether a call only asks if a text that varies is one of some literals.
func (e *Expr) IsSearch() bool {
	return (e.Op == OpEqual || e.Op == "!=" || e.Op == "in") && e.Args[0].Type == value.Text && !e.Args[0].IsConstant() &&
		!slices.ContainsFunc(e.Args[1:], func(arg *Expr) bool { return !arg.IsConstant() })
}

// compares reports whether a call in an expression, which may be nil, needs a column's texts interned.
func (e *Expr) compares(column int) bool {
	return e.Any(func(part *Expr) bool {
		return !part.IsBytewise() && slices.ContainsFunc(part.Args, func(arg *Expr) bool { return isColumn(arg) && arg.Column == column })
	})
}
