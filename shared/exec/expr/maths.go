package expr

import (
	"fmt"
	"math"

	"aerostat/shared/data/floats"
	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

func init() {
	one, two := takes(number), takes(number, number)
	unary := func(names, doc string, compute func(float64) float64) {
		defineAs("Maths", names, form{usage: "(x)", doc: doc, params: one, result: number, fallible: always, build: onWide(onFloat(compute))})
	}
	unary("sqrt", "The square root.", math.Sqrt) // which IEEE 754 defines to the bit
	unary("cbrt", "The cube root.", floats.Cbrt)
	unary("exp", "e to the power of x.", floats.Exp)
	unary("ln", "The natural logarithm.", floats.Log)
	unary("log log10", "The logarithm to base 10.", floats.Log10)
	unary("log2", "The logarithm to base 2.", floats.Log2)
	unary("degrees", "Radians as degrees.", func(x float64) float64 { return x * (180 / math.Pi) })
	unary("radians", "Degrees as radians.", func(x float64) float64 { return x * (math.Pi / 180) })
	unary("sin", "The sine of radians.", floats.Sin)
	unary("cos", "The cosine of radians.", floats.Cos)
	unary("tan", "The tangent of radians.", floats.Tan)
	unary("cot", "The cotangent of radians.", func(x float64) float64 { return 1 / floats.Tan(x) })
	unary("asin", "The inverse of sin.", floats.Asin)
	unary("acos", "The inverse of cos.", floats.Acos)
	unary("atan", "The inverse of tan.", floats.Atan)
	unary("sinh", "The hyperbolic sine.", floats.Sinh)
	unary("cosh", "The hyperbolic cosine.", floats.Cosh)
	unary("tanh", "The hyperbolic tangent.", floats.Tanh)
	unary("asinh", "The inverse of sinh.", floats.Asinh)
	unary("acosh", "The inverse of cosh.", floats.Acosh)
	unary("atanh", "The inverse of tanh.", floats.Atanh)

	power := form{
		usage: "(x, y)", doc: "x to the power of y. It is exact for a y of 0, 1, 2, 3 or 4.",
		params: two, result: number, fallible: always, build: onWide(perRow(raise)),
	}
	defineAs("Maths", "pow power", power)
	power.name, power.usage = "^", "x ^ y"
	define("Maths", power, form{
		name: "log", usage: "log(base, x)", doc: "The logarithm to a base.", params: two, result: number, fallible: always,
		build: onFloats(func(base, x float64) float64 { return floats.Log10(x) / floats.Log10(base) }),
	}, form{
		name: "atan2", usage: "atan2(y, x)", doc: "The angle of the point (x, y), in radians.",
		params: two, result: number, fallible: always, build: onFloats(floats.Atan2),
	}, form{
		name: "pi", usage: "pi()", doc: "The float64 nearest to π.",
		rewrite: func([]*plan.Expr, Coercer) (*plan.Expr, error) { return NumberLiteral(fmt.Sprint(math.Pi)) },
	}, form{
		name: "sign", usage: "sign(x)", doc: "-1, 0 or 1.", params: one, result: number, whole: always,
		build: perRow(func(pool *value.Pool, x []value.Value) (value.Value, error) {
			return numberOf(pool.Compare(number, x[0], 0)), nil
		}),
	}, form{
		name: "mod", usage: "mod(a, b)", doc: "a % b.", params: two, result: number, whole: allWhole, build: remainder,
	})
}

func isFinite(x float64) bool { return x-x == 0 }

// noResult is the error for what would be a NaN or an infinity, which no number here can be.
func noResult(pool *value.Pool, name string, x ...value.Value) error {
	pool.Canonicalize(x)
	return fmt.Errorf("%s is undefined or out of range; CASE or a filter can keep such values from it", describeCall(pool, name, x))
}

// onFloat gives each of its three steps a loop, so that the processor works on several rows at once.
func onFloat(compute func(float64) float64) func(call) *Expr {
	return func(c call) *Expr {
		return memoized(c.args[0], withState(number, []*Expr{ColumnAt(0, number)}, func(*Frame) kernel {
			var ys []float64
			return func(f *Frame, out []value.Value, in [][]value.Value) {
				xs := in[0][:len(out)]
				ys = value.Sized(ys, len(out))
				for row, x := range xs {
					ys[row] = math.NaN()
					if x != value.Missing {
						ys[row] = f.Pool.Float(x)
					}
				}
				for row, y := range ys {
					if isFinite(y) {
						ys[row] = compute(y)
					}
				}
				for row, y := range ys {
					out[row] = value.Missing
					if isFinite(y) {
						out[row] = f.Pool.FromFloat(y)
					} else if xs[row] != value.Missing {
						f.fail(row, noResult(f.Pool, c.Op, xs[row]))
					}
				}
			}
		}))
	}
}

func onFloats(compute func(a, b float64) float64) func(call) *Expr {
	return func(c call) *Expr {
		return rowwise(number, c.args, func(pool *value.Pool, x []value.Value) (value.Value, error) {
			return ofTwoFloats(pool, c.Op, x, compute)
		})
	}
}

func ofTwoFloats(pool *value.Pool, name string, x []value.Value, compute func(a, b float64) float64) (value.Value, error) {
	if a, b := pool.Float(x[0]), pool.Float(x[1]); isFinite(a) && isFinite(b) {
		if y := compute(a, b); isFinite(y) {
			return pool.FromFloat(y), nil
		}
	}
	return value.Missing, noResult(pool, name, x...)
}

func raise(pool *value.Pool, x []value.Value) (value.Value, error) {
	const mostExact = 4
	pool.Canonicalize(x[1:])
	n, whole := x[1].Int()
	if !whole || n < 1 || n > mostExact {
		return ofTwoFloats(pool, "pow", x, floats.Pow)
	}
	product := x[0]
	for range n - 1 {
		product = pool.WideProduct(product, x[0])
		if pool.Digits(product) > maxResultDigits {
			return value.Missing, errLongResult
		}
	}
	return product, nil
}
