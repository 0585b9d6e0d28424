package expr

import (
	"errors"

	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

func init() {
	define("Logic", form{
		name: plan.OpAnd, usage: "a and b", doc: "False if either is, and otherwise missing if either is.",
		params: takes(condition, condition), repeats: 1, result: condition, rewrite: inPairs(plan.OpAnd), build: logic(value.False),
	}, form{
		name: plan.OpOr, usage: "a or b", doc: "True if either is, and otherwise missing if either is.",
		params: takes(condition, condition), repeats: 1, result: condition, rewrite: inPairs(plan.OpOr), build: logic(value.True),
	}, form{
		name: "not", usage: "not a", doc: "The opposite of a condition.",
		params: takes(condition), result: condition, build: not,
	}, form{
		name: "?:", usage: "c ? a : b", doc: "a if c is true, b if it is false, and missing if it is missing.",
		params: takes(condition, typeVar, typeVar), result: typeVar, whole: allWhole, build: choose,
	}, form{
		name: "case", usage: "CASE WHEN c THEN a ... ELSE b END", doc: "The value after the first true condition.",
		params: takes(condition, typeVar), repeats: 2, optionalLast: typeVar, result: typeVar, whole: allWhole, build: firstTrue,
	}, form{
		name: "if", usage: "if(c, a, b)", doc: "a if c is true, and otherwise b.",
		params: takes(condition, typeVar, typeVar), result: typeVar,
		rewrite: func(args []*plan.Expr, coerce Coercer) (*plan.Expr, error) { return Call("case", args, coerce) },
	}, form{
		name: "coalesce", usage: "coalesce(a, b, ...)", doc: "The first argument that is not missing.",
		params: takes(typeVar), repeats: 1, result: typeVar, whole: allWhole, build: coalesce,
	}, form{
		name: "ifnull", usage: "ifnull(a, b)", doc: "a, or b if a is missing.",
		params: takes(typeVar, typeVar), result: typeVar, whole: allWhole, build: coalesce,
	}, form{
		name: plan.OpError, usage: "error('message')", doc: "Fails the row.",
		params: takes(text), result: anyType, fallible: always, check: checkMessage, build: fail,
	})
}

// inPairs makes a long chain of one operator a balanced tree, which keeps its order and is shallow.
func inPairs(op string) func([]*plan.Expr, Coercer) (*plan.Expr, error) {
	return func(args []*plan.Expr, coerce Coercer) (_ *plan.Expr, err error) {
		if len(args) == 2 {
			return nil, nil
		}
		var pair [2]*plan.Expr
		for i, half := range [][]*plan.Expr{args[:len(args)/2], args[len(args)/2:]} {
			pair[i] = half[0]
			if len(half) > 1 {
				pair[i], err = Call(op, half, coerce)
			}
			if err != nil {
				return nil, err
			}
		}
		return Call(op, pair[:], coerce)
	}
}

// logic is SQL's and, when false decides, and its or, when true does.
func logic(decisive value.Value) func(call) *Expr {
	return func(c call) *Expr {
		e := branching(c, func(out []value.Value, args []branch) {
			left := args[0].eval()
			decide(out, left, args[1].where(left, decisive, value.True), decisive)
		})
		if decisive == value.False {
			e.conjuncts = c.args
		}
		return e
	}
}

//go:noinline
func decide(out, left, right []value.Value, decisive value.Value) {
	left, right = left[:len(out)], right[:len(out)]
	for row := decideByFours(out, left, right, decisive); uint(row) < uint(len(out)); row++ {
		a, b := left[row], right[row]
		v := min(a, b) // missing is the least word, and wins unless one side decides
		if value.FromBool(a == decisive)|value.FromBool(b == decisive) != 0 {
			v = decisive
		}
		out[row] = v
	}
}

func not(c call) *Expr {
	e := columnwise(condition, c.args, func(_ *Frame, out []value.Value, in [][]value.Value) {
		for row, v := range in[0][:len(out)] {
			out[row] = v ^ value.FromBool(v != value.Missing)
		}
	})
	if m := c.args[0].matches; m != nil && c.Args[0].Op == opIsNull {
		e.matches = &match{m.tested, m.constant, value.True}
	}
	return e
}

func choose(c call) *Expr {
	return branching(c, func(out []value.Value, args []branch) {
		conditions := args[0].eval()
		chooseRows(out, conditions, args[1].where(conditions, value.True, value.False), args[2].where(conditions, value.False, value.False))
	})
}

//go:noinline
func chooseRows(out, conditions, yes, no []value.Value) {
	conditions, yes, no = conditions[:len(out)], yes[:len(out)], no[:len(out)]
	for row := chooseByFours(out, conditions, yes, no); uint(row) < uint(len(out)); row++ {
		c, v, other := conditions[row], no[row], yes[row]
		if c > value.False { // a conditional move, since conditions are hard to predict
			v = other
		}
		if c < value.False {
			v = c
		}
		out[row] = v
	}
}

func firstTrue(c call) *Expr {
	return withState(c.Type, nil, func(f *Frame) kernel {
		args := bindBranches(c.args, f)
		var open, taken []value.Value // the rows that no condition has taken yet, and those that the latest took
		return func(_ *Frame, out []value.Value, _ [][]value.Value) {
			open, taken = value.Sized(open, len(out)), value.Sized(taken, len(out))
			value.Fill(open, value.True)
			value.Fill(out, value.Missing)
			for i := 0; i+1 < len(args); i += 2 {
				takeRows(taken, open, args[i].where(open, value.True, value.False))
				chooseRows(out, taken, args[i+1].where(taken, value.True, value.False), out)
			}
			if len(args)%2 == 1 {
				chooseRows(out, open, args[len(args)-1].where(open, value.True, value.False), out)
			}
		}
	})
}

//go:noinline
func takeRows(taken, open, conditions []value.Value) {
	open, conditions = open[:len(taken)], conditions[:len(taken)]
	for row, c := range conditions {
		took := open[row] & value.FromBool(c == value.True)
		taken[row], open[row] = took, open[row]^took
	}
}

func coalesce(c call) *Expr {
	return branching(c, func(out []value.Value, args []branch) {
		copy(out, args[0].eval())
		for i := 1; i < len(args) && value.CountMissing(out) > 0; i++ {
			fillGaps(out, args[i].where(out, value.Missing, value.False))
		}
	})
}

//go:noinline
func fillGaps(out, from []value.Value) {
	from = from[:len(out)]
	for row := fillGapsByFours(out, from); uint(row) < uint(len(out)); row++ {
		v := from[row]
		if first := out[row]; first != value.Missing {
			v = first
		}
		out[row] = v
	}
}

func checkMessage(args []*plan.Expr) error {
	if !isQuoted(args[0]) {
		return errors.New("error needs its message in quotes")
	}
	return nil
}

func fail(c call) *Expr {
	err := errors.New(c.Args[0].Literal)
	return columnwise(c.Type, nil, func(f *Frame, out []value.Value, _ [][]value.Value) {
		value.Fill(out, value.Missing)
		for row := range out {
			f.fail(row, err)
		}
	})
}
