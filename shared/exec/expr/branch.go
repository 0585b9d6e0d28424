package expr

import "aerostat/shared/data/value"

// branch is an argument that only some rows reach. The others must neither fail in it nor leave evidence.
type branch struct {
	frame          *Frame
	eval           Eval
	fallible       bool
	rows, selected []int32
	out            []value.Value
}

func bindBranches(exprs []*Expr, f *Frame) []branch {
	branches := make([]branch, len(exprs))
	for i, e := range exprs {
		branches[i] = branch{frame: f, eval: e.bind(f), fallible: e.fallible}
	}
	return branches
}

// where evaluates the branch for the rows in which a guard is mark, or if negated is True is not.
// The other rows get arbitrary values of the branch's type.
func (b *branch) where(guard []value.Value, mark, negated value.Value) []value.Value {
	f := b.frame
	if value.IsConstant(guard) && value.FromBool(guard[0] == mark) == negated {
		return b.nothing()
	}
	if !b.fallible { // it is quicker to compute every row than to pick some
		failures := len(f.Failures)
		out := b.eval()
		if len(f.Failures) == failures {
			return out
		}
		f.Failures = f.Failures[:failures] // a limit was passed, maybe in a row that does not count
	}
	b.rows = value.Sized(b.rows, f.Rows)
	rows := b.rows[:value.Matching(b.rows, guard, mark, negated)]
	if len(rows) == f.Rows {
		return b.eval()
	}
	out := b.nothing()
	if len(rows) == 0 {
		return out
	}
	b.selected = value.Sized(b.selected, len(rows))
	for i, row := range rows {
		b.selected[i] = int32(f.source(int(row)))
	}
	allRows, allSelected := f.Rows, f.Selected
	f.Rows, f.Selected = len(rows), b.selected
	for i, v := range b.eval() {
		out[rows[i]] = v
	}
	f.Rows, f.Selected = allRows, allSelected
	return out
}

func (b *branch) nothing() []value.Value {
	b.out = value.Sized(b.out, b.frame.Rows)
	value.Fill(b.out, value.Missing)
	return b.out
}

// branching makes an expression whose kernel decides which rows reach each argument.
func branching(c call, k func(out []value.Value, args []branch)) *Expr {
	return withState(c.Type, nil, func(f *Frame) kernel {
		args := bindBranches(c.args, f)
		return func(_ *Frame, out []value.Value, _ [][]value.Value) { k(out, args) }
	})
}
