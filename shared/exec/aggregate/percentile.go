package aggregate

import (
	"errors"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
)

// percentile interpolates linearly between the two nearest ranks, in exact arithmetic.
type percentile struct {
	view
	fraction value.Value
}

func checkPercent(constants []decimal.Decimal) error {
	if percent := constants[0]; percent.IsNegative() || percent.GreaterThan(decimal.NewFromInt(100)) {
		return errors.New("a percentile lies from 0 to 100")
	}
	return nil
}

func newPercentile(pool *value.Pool, call parameters) State {
	return &percentile{call.view(pool), pool.FromDecimal(call.constants[0].Shift(-2))}
}

func checkFraction(constants []decimal.Decimal) error {
	if fraction := constants[0]; fraction.IsNegative() || fraction.GreaterThan(decimal.NewFromInt(1)) {
		return errors.New("a quantile lies from 0 to 1")
	}
	return nil
}

func newQuantile(pool *value.Pool, call parameters) State {
	return &percentile{call.view(pool), pool.FromDecimal(call.constants[0])}
}

func newMedian(pool *value.Pool, call parameters) State {
	return &percentile{call.view(pool), value.One / 2}
}

func (p *percentile) Result(g uint32) value.Value {
	values := p.distribution(g)
	total, pool := values.count(), p.pool
	if total == 0 {
		return value.Missing
	}
	place := pool.Multiply(p.fraction, pool.Scaled(int64(total-1), 0))
	floor := pool.Round(place, 0, value.Floor)
	below, above := values.pairAt(pool, p.integer(floor))
	if place == floor {
		return below
	}
	return pool.Add(below, pool.Multiply(pool.Subtract(above, below), pool.Subtract(place, floor)))
}

func (p *percentile) integer(v value.Value) uint64 {
	if n, small := v.Int(); small {
		return uint64(n)
	}
	return uint64(p.pool.Decimal(v).IntPart())
}

// discreteQuantile is the least value that has the fraction of all values at or below it.
type discreteQuantile struct{ percentile }

func newDiscreteQuantile(pool *value.Pool, call parameters) State {
	return &discreteQuantile{percentile{call.view(pool), pool.FromDecimal(call.constants[0])}}
}

func (q *discreteQuantile) Result(g uint32) value.Value {
	values := q.distribution(g)
	total := values.count()
	if total == 0 {
		return value.Missing
	}
	reached := q.pool.Round(q.pool.Multiply(q.fraction, q.pool.Scaled(int64(total), 0)), 0, value.Ceiling)
	v, _ := values.pairAt(q.pool, max(q.integer(reached), 1)-1)
	return v
}
