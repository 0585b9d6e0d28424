package expr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

func init() {
	one, two := takes(number), takes(number, number)
	define("Arithmetic", form{
		name: "+", usage: "a + b", doc: "The exact sum. Text is joined.",
		params: two, result: number, whole: allWhole, rewrite: joinIfText, build: onWide(sum(+1)),
	}, form{
		name: "+", params: one, result: number,
		rewrite: func(args []*plan.Expr, coerce Coercer) (*plan.Expr, error) {
			return Require(args[0], number, `"+"`, coerce)
		},
	}, form{
		name: "-", usage: "a - b", doc: "The exact difference.",
		params: two, result: number, whole: allWhole, build: onWide(sum(-1)),
	}, form{
		name: "-", usage: "-x", doc: "The opposite number.",
		params: one, result: number, whole: allWhole, build: perRow(negate),
	}, form{
		name: "*", usage: "a * b", doc: "The exact product.",
		params: two, result: number, whole: allWhole, build: onWide(product),
	}, form{
		name: "/", usage: "a / b", doc: "The quotient, rounded to the nearest float64. Missing if b is zero.",
		params: two, result: number, build: onWide(quotient),
	}, form{
		name: "//", usage: "a // b", doc: "The quotient of whole numbers, cut toward zero. Missing if b is zero.",
		params: two, result: number, whole: always, build: perRow(wholeQuotient),
		fallible: func(args []*plan.Expr) bool { return !allWhole(args) },
	}, form{
		name: "%", usage: "a % b", doc: "The remainder, with the sign of a. Missing if b is zero.",
		params: two, result: number, whole: allWhole, build: remainder,
	}, form{
		name: "abs", usage: "abs(x)", doc: "The number without its sign.",
		params: one, result: number, whole: allWhole, build: perRow(abs),
	})
	define("Arithmetic", slices.Concat(
		roundings("round", "Rounds to the nearest, and halves away from zero", value.HalfAwayFromZero),
		roundings("round_even", "Rounds to the nearest, and halves to even", value.HalfToEven),
		roundings("trunc", "Rounds toward zero", value.TowardZero),
		roundings("floor", "Rounds down", value.Floor),
		roundings("ceil", "Rounds up", value.Ceiling),
		roundings("ceiling", "Rounds up", value.Ceiling),
	)...)
}

// maxResultDigits stops a chain of products from growing without bound.
const maxResultDigits = 5 * value.MaxDigits

var errLongResult = fmt.Errorf("a product has more than %d digits", maxResultDigits)

func divide(pool *value.Pool, x []value.Value) (value.Value, error) {
	v := pool.Divide(x[0], x[1])
	if v != value.Missing && pool.Digits(v) > maxResultDigits {
		return v, errLongResult
	}
	return v, nil
}

// onWide builds arithmetic on wide decimals, so that only the last result of a chain is canonicalized.
func onWide(build func(call) *Expr) func(call) *Expr {
	return func(c call) *Expr {
		args := make([]*Expr, len(c.args))
		for i, arg := range c.args {
			args[i] = arg.Wide()
		}
		wide := build(call{Expr: c.Expr, args: args})
		return &Expr{Type: number, Column: -1, wide: wide, bind: func(f *Frame) Eval {
			eval := wide.bind(f)
			return func() []value.Value {
				before := f.Pool.WideCount()
				out := eval()
				if f.Pool.WideCount() > before {
					f.Pool.Canonicalize(out)
					f.Pool.DropWide(before)
				}
				return out
			}
		}}
	}
}

// joinIfText makes + a join, unless it has a number or an interval to add to.
func joinIfText(args []*plan.Expr, coerce Coercer) (*plan.Expr, error) {
	joins := func(a, b *plan.Expr) bool {
		return a.Type == text && b.Type != number && b.Type != interval && (b.Type != anyType || a.Op != plan.OpColumn)
	}
	if joins(args[0], args[1]) || joins(args[1], args[0]) {
		return Call("||", args, coerce)
	}
	return nil, nil
}

func sum(sign value.Value) func(call) *Expr {
	return func(c call) *Expr {
		return columnwise(number, c.args, func(f *Frame, out []value.Value, in [][]value.Value) {
			left, right := in[0][:len(out)], in[1][:len(out)]
			for row := 0; ; row++ {
				row += f.Pool.WideSums(out[row:], left[row:], right[row:], sign)
				if row == len(out) {
					return
				}
				b := right[row]
				if sign < 0 {
					b = f.Pool.Negate(b)
				}
				out[row] = f.Pool.WideSum(left[row], b)
			}
		})
	}
}

func product(c call) *Expr {
	return columnwise(number, c.args, func(f *Frame, out []value.Value, in [][]value.Value) {
		left, right := in[0][:len(out)], in[1][:len(out)]
		for row := 0; ; row++ {
			row += f.Pool.WideProducts(out[row:], left[row:], right[row:])
			if row == len(out) {
				return
			}
			out[row] = f.Pool.WideProduct(left[row], right[row])
			if f.Pool.Digits(out[row]) > maxResultDigits {
				out[row] = value.Missing
				f.fail(row, errLongResult)
			}
		}
	})
}

// quotient goes through the memo if it can, since finding a float's shortest digits costs more than a look there.
func quotient(c call) *Expr {
	if !isVarying(c.args[0]) || !isVarying(c.args[1]) {
		return perRow(divide)(c)
	}
	return withState(number, c.args, func(*Frame) kernel {
		var others []int32
		return func(f *Frame, out []value.Value, in [][]value.Value) {
			left, right := in[0], in[1]
			others = f.Pool.Quotients(out, left, right, others[:0])
			for _, row := range others {
				out[row] = value.Missing
				if left[row] == value.Missing || right[row] == value.Missing {
					continue
				}
				out[row] = f.Pool.Divide(left[row], right[row])
				if v := out[row]; v.Tag() == value.Tags && v != value.Missing && f.Pool.Digits(v) > maxResultDigits {
					out[row] = value.Missing
					f.fail(int(row), errLongResult)
				}
			}
		}
	})
}

// remainder has no memo, since dividing two words costs less than a look there that may miss.
func remainder(c call) *Expr {
	return columnwise(number, c.args, func(f *Frame, out []value.Value, in [][]value.Value) {
		left, right := in[0][:len(out)], in[1][:len(out)]
		for row := range out {
			switch a, b := left[row], right[row]; {
			case value.BothFixed(a, b) && b != 0:
				out[row] = a % b
			case a == value.Missing || b == value.Missing:
				out[row] = value.Missing
			default:
				out[row] = f.Pool.Remainder(a, b)
			}
		}
	})
}

// errFraction refuses what SQL engines disagree on: some cut the quotient of fractions, and DuckDB does not.
var errFraction = errors.New("// needs whole numbers; write floor(a / b) or trunc(a / b)")

func wholeQuotient(pool *value.Pool, x []value.Value) (value.Value, error) {
	switch a, b := x[0], x[1]; {
	case pool.Round(a, 0, value.Floor) != a || pool.Round(b, 0, value.Floor) != b:
		return value.Missing, errFraction
	case b == 0:
		return value.Missing, nil
	case value.BothFixed(a, b):
		return pool.Scaled(int64(a/b), 0), nil
	}
	quotient, _ := pool.Decimal(x[0]).QuoRem(pool.Decimal(x[1]), 0)
	return pool.FromDecimal(quotient), nil
}

func negate(pool *value.Pool, x []value.Value) (value.Value, error) { return pool.Negate(x[0]), nil }

func abs(pool *value.Pool, x []value.Value) (value.Value, error) {
	if pool.Compare(number, x[0], 0) < 0 {
		return pool.Negate(x[0]), nil
	}
	return x[0], nil
}

func roundings(name, doc string, how value.Rounding) []form {
	errDecimals := fmt.Errorf("a rounding needs a whole number of decimals, %d at most", value.MaxDigits)
	build := perRow(func(pool *value.Pool, x []value.Value) (value.Value, error) {
		decimals, whole := 0, true
		if len(x) > 1 {
			decimals, whole = x[1].Int()
		}
		if !whole || max(decimals, -decimals) > value.MaxDigits {
			return value.Missing, errDecimals
		}
		return pool.Round(x[0], decimals, how), nil
	})
	return []form{{
		name: name, usage: name + "(x)", doc: doc + ".",
		params: takes(number), result: number, whole: always, build: build,
	}, {
		name: name, usage: name + "(x, decimals)", doc: doc + ", keeping so many decimals.",
		params: takes(number, number), result: number, whole: firstWhole, fallible: unlessCounts, build: build,
	}}
}

// unlessCounts holds unless the arguments after the first are small positive whole literals, which no row can spoil.
func unlessCounts(args []*plan.Expr) bool {
	return !all(args[1:], func(e *plan.Expr) bool {
		n, err := strconv.Atoi(e.Literal)
		return isLiteral(e) && err == nil && 0 < n && n <= value.MaxDigits
	})
}
