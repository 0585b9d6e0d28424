package expr

import (
	"cmp"
	"errors"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

const opIsNull = "is_null"

func init() {
	define("Comparisons",
		comparisonForm(plan.OpEqual, "Whether two values are equal. Times compare as instants.", equal),
		comparisonForm("!=", "Whether two values differ.", less|greater),
		comparisonForm("<", "Whether a comes before b. Text is in natural order, 2 before 10.", less),
		comparisonForm("<=", "Whether a does not come after b.", less|equal),
		comparisonForm(">", "Whether a comes after b.", greater),
		comparisonForm(">=", "Whether a does not come before b.", greater|equal),
		form{
			name: "between", usage: "x BETWEEN low AND high", doc: "Whether x lies in a range, ends included.",
			params: takes(typeVar, typeVar, typeVar), result: condition, compares: forOrder,
			fallible: hasClock, check: checkClocks, rewrite: asBounds, build: between,
		}, form{
			name: "in", usage: "x IN (a, b, ...)", doc: "True if x equals an item, and otherwise missing if x or an item is.",
			params: takes(typeVar, typeVar), repeats: 1, result: condition, compares: forEquality,
			fallible: hasClock, check: checkClocks, build: membership,
		}, form{
			name: opIsNull, usage: "x IS NULL, or x == nil", doc: "Whether x is missing.",
			params: takes(anyType), result: condition, build: isNull,
		}, form{
			name: "is_distinct_from", usage: "a IS DISTINCT FROM b", doc: "Like !=, but missing is a value that equals itself.",
			params: takes(typeVar, typeVar), result: condition, compares: forEquality, build: isDistinct,
		}, form{
			name: "nullif", usage: "nullif(a, b)", doc: "a, or missing if it equals b.",
			params: takes(typeVar, typeVar), result: typeVar, compares: forEquality, whole: firstWhole, build: nullIf,
		}, form{
			name: "greatest", usage: "greatest(a, b, ...)", doc: "The largest argument that is not missing.",
			params: takes(typeVar), repeats: 1, result: typeVar, compares: forOrder, whole: allWhole, build: extreme(+1),
		}, form{
			name: "least", usage: "least(a, b, ...)", doc: "The smallest argument that is not missing.",
			params: takes(typeVar), repeats: 1, result: typeVar, compares: forOrder, whole: allWhole, build: extreme(-1),
		})
}

// outcomes is the set of orders in which a comparison is true.
type outcomes value.Value

const (
	less outcomes = 1 << iota
	equal
	greater
)

func (o outcomes) isEquality() bool { return o == equal || o == less|greater }

func comparisonForm(name, doc string, wanted outcomes) form {
	f := form{
		name: name, usage: "a " + name + " b", doc: doc, params: takes(typeVar, typeVar), result: condition, compares: forOrder,
		fallible: hasClock, check: checkClocks, build: func(c call) *Expr { return compare(c, wanted) },
	}
	if wanted.isEquality() {
		f.compares = forEquality
	}
	return f
}

var errClockAndDate = errors.New("a time of day cannot be compared with a time that has a date; " +
	`compare hour(t) or strftime(t, "%H:%M") instead`)

func isClock(e *plan.Expr) bool {
	return isLiteral(e) && e.Type == timestamp && value.IsClock(valueOf(nil, e))
}

// hasClock holds where a time of day is compared: only the rows show whether a column's times have dates.
func hasClock(args []*plan.Expr) bool { return slices.ContainsFunc(args, isClock) }

func checkClocks(args []*plan.Expr) error {
	if hasClock(args) && slices.ContainsFunc(args, func(e *plan.Expr) bool { return e.Type == date || isLiteral(e) && !isClock(e) }) {
		return errClockAndDate
	}
	return nil
}

func compare(c call, wanted outcomes) *Expr {
	t := strongestType(c.Args)
	if t == text && !wanted.isEquality() { // natural order is costly enough to memoize
		return rowwise(condition, c.args, func(pool *value.Pool, x []value.Value) (value.Value, error) {
			return value.Value(wanted) >> (1 + pool.Compare(text, x[0], x[1])) & 1, nil
		})
	}
	e := columnwise(condition, c.args, func(f *Frame, out []value.Value, in [][]value.Value) {
		compareColumns(f, t, out, in[0], in[1], wanted)
	})
	wordsDecide := t != timestamp || c.Args[0].Type == date && c.Args[1].Type == date
	if wanted == equal && isLiteral(c.Args[1]) && wordsDecide {
		e.matches = &match{c.args[0], c.Args[1], value.False}
	}
	return e
}

func compareColumns(f *Frame, t value.Type, out, left, right []value.Value, wanted outcomes) {
	if wanted.isEquality() && t != timestamp {
		done := compareByFours(out, left, right, wanted, 0)
		equalRows(out[done:], left[done:], right[done:], value.FromBool(wanted != equal))
	} else {
		compareRows(f, t, out, left, right, value.Value(wanted))
	}
}

//go:noinline
func equalRows(out, left, right []value.Value, flip value.Value) {
	left, right = left[:len(out)], right[:len(out)]
	for row := range out {
		a, b := left[row], right[row]
		v := value.FromBool(a == b) ^ flip
		if a == value.Missing || b == value.Missing {
			v = value.Missing
		}
		out[row] = v
	}
}

//go:noinline
func compareRows(f *Frame, t value.Type, out, left, right []value.Value, wanted value.Value) {
	left, right = left[:len(out)], right[:len(out)]
	row := 0
	if t != text {
		row = compareByFours(out, left, right, outcomes(wanted), value.Tags)
	}
	for ; uint(row) < uint(len(out)); row++ {
		switch a, b := left[row], right[row]; {
		case t != text && value.BothFixed(a, b): // as are times, mostly
			out[row] = wanted >> ((1 + value.FromBool(a > b) - value.FromBool(a < b)) & 3) & 1
		case a == value.Missing || b == value.Missing:
			out[row] = value.Missing
		case t == timestamp && value.IsClock(a) != value.IsClock(b):
			out[row] = value.Missing
			f.fail(row, errClockAndDate)
		default:
			out[row] = wanted >> (1 + f.Pool.Compare(t, a, b)) & 1
		}
	}
}

// asBounds writes a column's range as two comparisons, which a scan can use. Other operands are not to be computed twice.
func asBounds(args []*plan.Expr, coerce Coercer) (*plan.Expr, error) {
	if args[0].Op != plan.OpColumn || args[0].Type == text {
		return nil, nil
	}
	from, errFrom := Call(">=", []*plan.Expr{args[0], args[1]}, coerce)
	to, errTo := Call("<=", []*plan.Expr{args[0], args[2]}, coerce)
	if err := cmp.Or(errFrom, errTo); err != nil {
		return nil, err
	}
	return Call(plan.OpAnd, []*plan.Expr{from, to}, coerce)
}

func between(c call) *Expr { return compareWithEach(c, value.False, greater|equal, less|equal) }

// compareWithEach compares the first argument with each other, and joins the results as logic does. The last outcomes repeat.
func compareWithEach(c call, decisive value.Value, wanted ...outcomes) *Expr {
	t := strongestType(c.Args)
	return withState(condition, c.args, func(*Frame) kernel {
		var results []value.Value
		return func(f *Frame, out []value.Value, in [][]value.Value) {
			results = value.Sized(results, len(out))
			value.Fill(out, decisive^1)
			for i, other := range in[1:] {
				compareColumns(f, t, results, in[0], other, wanted[min(i, len(wanted)-1)])
				decide(out, out, results, decisive)
			}
		}
	})
}

func membership(c call) *Expr {
	if slices.ContainsFunc(c.args[1:], isVarying) {
		return compareWithEach(c, value.True, equal)
	}
	identity, ofTimes, ofClocks := identityOf(c), strongestType(c.Args) == timestamp, hasClock(c.Args[1:])
	return rowwiseWithState(condition, c.args[:1], func(f *Frame) rowFunc {
		set := map[value.Value]bool{}
		for _, item := range c.Args[1:] {
			set[identity(valueOf(f.Pool, item))] = true
		}
		otherwise := value.False
		if set[value.Missing] {
			otherwise = value.Missing
		}
		return func(_ *value.Pool, x []value.Value) (value.Value, error) {
			switch {
			case set[identity(x[0])]:
				return value.True, nil
			case ofTimes && otherwise == value.False && value.IsClock(x[0]) != ofClocks:
				return value.Missing, errClockAndDate
			}
			return otherwise, nil
		}
	})
}

// identityOf returns what gives a call's arguments equal words just when they are equal.
func identityOf(c call) func(value.Value) value.Value {
	if strongestType(c.Args) == timestamp {
		return value.Instant
	}
	return func(v value.Value) value.Value { return v }
}

func isNull(c call) *Expr {
	e := columnwise(condition, c.args, func(_ *Frame, out []value.Value, in [][]value.Value) {
		for row, v := range in[0][:len(out)] {
			out[row] = value.FromBool(v == value.Missing)
		}
	})
	e.matches = &match{c.args[0], plan.Null(anyType), value.False}
	return e
}

func isDistinct(c call) *Expr {
	identity := identityOf(c)
	return columnwise(condition, c.args, func(_ *Frame, out []value.Value, in [][]value.Value) {
		for row := range out {
			out[row] = value.FromBool(identity(in[0][row]) != identity(in[1][row]))
		}
	})
}

func nullIf(c call) *Expr {
	t := strongestType(c.Args)
	return columnwise(c.Type, c.args, func(f *Frame, out []value.Value, in [][]value.Value) {
		compareColumns(f, t, out, in[0], in[1], equal)
		for row, v := range in[0][:len(out)] {
			if out[row] == value.True {
				v = value.Missing
			}
			out[row] = v
		}
	})
}

func extreme(sign int) func(call) *Expr {
	return func(c call) *Expr {
		t := c.Type
		return columnwise(t, c.args, func(f *Frame, out []value.Value, in [][]value.Value) {
			copy(out, in[0])
			for _, column := range in[1:] {
				for row, v := range column[:len(out)] {
					best := out[row]
					switch {
					case t != text && value.BothFixed(v, best) && sign > 0:
						out[row] = max(v, best)
					case t != text && value.BothFixed(v, best):
						out[row] = min(v, best)
					case v != value.Missing && (best == value.Missing || f.Pool.Compare(t, v, best) == sign):
						out[row] = v
					}
				}
			}
		})
	}
}
