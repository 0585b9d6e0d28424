package aggregate

import (
	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
)

// regression has exact sums over the rows in which both y and x are present.
type regression struct {
	y, x     variance
	products products
	result   statistic
	paired   [2][]value.Value
}

// statistic is what a group's sums come to, rounded once.
type statistic func(r *regression, g uint32) value.Value

func newRegression(result statistic) func(*value.Pool, parameters) State {
	return func(pool *value.Pool, call parameters) State {
		r := &regression{result: result}
		r.y.sum, r.x.sum = sumOf(pool, call), sumOf(pool, call)
		r.y.squares, r.x.squares, r.products = productsOf(call), productsOf(call), productsOf(call)
		return r
	}
}

func (r *regression) Resize(groups int) {
	r.y.Resize(groups)
	r.x.Resize(groups)
	r.products.resize(groups)
}

func (r *regression) Bytes() int { return r.y.Bytes() + r.x.Bytes() + r.products.bytes() }

func (r *regression) Add(groups []uint32, args [][]value.Value) {
	ofY, ofX := value.MagnitudeOf(args[0][:len(groups)]), value.MagnitudeOf(args[1][:len(groups)])
	if ofY.HasMissing || ofX.HasMissing {
		args, ofY.HasMissing, ofX.HasMissing = r.pair(len(groups), args), true, true
	}
	if areShort(ofY, ofX) {
		r.y.sum.add(groups, args[:1], ofY)
		r.x.sum.add(groups, args[1:], ofX)
		addShortMoments(r.y.cells.column(r.y.squares.cell), r.y.cells.width, groups, args[0], args[1])
		return
	}
	r.y.add(groups, args[:1], ofY)
	r.x.add(groups, args[1:], ofX)
	r.products.add(r.y.pool, groups, args[0], args[1], ofY, ofX)
}

// pair has both values missing wherever one is.
func (r *regression) pair(rows int, args [][]value.Value) [][]value.Value {
	ys, xs := value.Sized(r.paired[0], rows), value.Sized(r.paired[1], rows)
	for row := range rows {
		y, x := args[0][row], args[1][row]
		if y == value.Missing || x == value.Missing {
			y, x = value.Missing, value.Missing
		}
		ys[row], xs[row] = y, x
	}
	r.paired = [2][]value.Value{ys, xs}
	return r.paired[:]
}

func (r *regression) Append(dst []byte, g uint32) []byte {
	return r.products.append(r.x.Append(r.y.Append(dst, g), g), g)
}

func (r *regression) Merge(g uint32, src []byte) []byte {
	return r.products.merge(g, r.x.Merge(g, r.y.Merge(g, src)))
}

func (r *regression) Result(g uint32) value.Value { return r.result(r, g) }

// spread is n² times the covariance of the population.
func (r *regression) spread(g uint32) decimal.Decimal {
	return r.products.centred(g, decimal.NewFromUint64(r.x.present(g)), r.x.total(g), r.y.total(g))
}

// quotient is missing where the divisor is zero, as it is for too few rows or a constant column.
func (r *regression) quotient(a, b decimal.Decimal) value.Value {
	if b.IsZero() {
		return value.Missing
	}
	return r.x.pool.Quotient(a, b)
}

func pairCount(r *regression, g uint32) value.Value { return r.x.count.Result(g) }

func covariance(e estimate) statistic {
	return func(r *regression, g uint32) value.Value {
		rows := r.x.present(g)
		if s, ok := r.shortSpread(g); ok && rows > uint64(e) {
			if result, sure := s.signed(r.x.pool, s.over(e, rows), false); sure {
				return result
			}
		}
		return r.quotient(r.spread(g), e.divisor(rows))
	}
}

func (r *regression) shortSpread(g uint32) (shortSpread, bool) {
	return r.products.shortSpread(g, &r.x.sum, &r.y.sum)
}

// overSpreads is the short way to the spread, or its square, over those of some columns. It gives the root if asked.
func (r *regression) overSpreads(g uint32, root bool, columns ...*variance) (result value.Value, sure bool) {
	s, ok := r.shortSpread(g)
	f := s.fraction()
	if len(columns) == 2 {
		f, s.negative = f.Times(s.size.high, s.size.low), s.negative && root
	}
	for _, c := range columns {
		own, isShort := c.squares.shortSpread(g, &c.sum, &c.sum)
		if !ok || !isShort || own.isZero() {
			return value.Missing, false
		}
		f = f.Over(own.size.high, own.size.low)
	}
	return s.signed(r.x.pool, f, root)
}

func slope(r *regression, g uint32) value.Value {
	if result, sure := r.overSpreads(g, false, &r.x); sure {
		return result
	}
	return r.quotient(r.spread(g), r.x.spread(g))
}

func intercept(r *regression, g uint32) value.Value {
	ofX := r.x.spread(g)
	above := r.y.total(g).Mul(ofX).Sub(r.x.total(g).Mul(r.spread(g)))
	return r.quotient(above, ofX.Mul(decimal.NewFromUint64(r.x.present(g))))
}

func explained(r *regression, g uint32) value.Value {
	if result, sure := r.overSpreads(g, false, &r.x, &r.y); sure {
		return result
	}
	both, ofX, ofY := r.spread(g), r.x.spread(g), r.y.spread(g)
	if ofY.IsZero() && !ofX.IsZero() { // a level line fits exactly
		return value.One
	}
	return r.quotient(both.Mul(both), ofX.Mul(ofY))
}

func correlation(r *regression, g uint32) value.Value {
	if result, sure := r.overSpreads(g, true, &r.x, &r.y); sure {
		return result
	}
	both, each := r.spread(g), r.x.spread(g).Mul(r.y.spread(g))
	if each.IsZero() {
		return value.Missing
	}
	root := rootOfFraction(both.Mul(both), each)
	if both.IsNegative() {
		root.Neg(root)
	}
	return r.x.pool.FromBigFloat(root)
}
