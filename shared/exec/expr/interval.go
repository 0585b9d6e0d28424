package expr

import (
	"errors"
	"strings"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

var (
	errYears     = errors.New("a time is outside the years 1 to 9999")
	errWholeDays = errors.New("a date moves by whole days, within the years 1 to 9999; for less, add an interval")
	errInterval  = errors.New("an interval is over 10,000 years, or has both months and a fraction of a second")
	errClockSum  = errors.New("two times can be added only if one is a date and the other a time of day")
)

func init() {
	moved := func(name, usage, doc string, a, b, result value.Type, build func(call) *Expr) form {
		f := form{name: name, usage: usage, doc: doc, params: takes(a, b), result: result, fallible: always, whole: always, build: build}
		if name == "+" {
			f.rewrite = joinIfText
		}
		return f
	}
	define("Times",
		moved("+", "t + interval", "A later time. A month from the 31st is the last day of a shorter month.",
			timestamp, interval, timestamp, eachPair(errYears, value.AddInterval)),
		moved("+", "", "", interval, timestamp, timestamp, swapped(eachPair(errYears, value.AddInterval))),
		moved("+", "", "", interval, interval, interval, eachPair(errInterval, addIntervals)),
		moved("+", "date + days", "A later date.", date, number, date, eachPair(errWholeDays, addDays)),
		moved("+", "", "", number, date, date, swapped(eachPair(errWholeDays, addDays))),
		moved("+", "date + clock", "That time of day on the date.", date, timestamp, timestamp, eachPair(errClockSum, atClock)),
		moved("-", "date - days", "An earlier date.", date, number, date, eachPair(errWholeDays, subtractDays)),
		moved("-", "t - t", "The interval between two times, or the number of days between two dates.",
			date, date, number, eachPair(nil, daysBetween)),
		moved("-", "", "", timestamp, timestamp, interval, eachPair(errClockAndDate, timeBetween)),
		moved("-", "t - interval", "An earlier time.", timestamp, interval, timestamp, negatingLast(eachPair(errYears, value.AddInterval))),
		moved("-", "", "", interval, interval, interval, negatingLast(eachPair(errInterval, addIntervals))),
		form{name: "-", params: takes(interval), result: interval, build: negatedInterval},
		moved("*", "n * interval", "A multiple. A fraction of a month counts 30 days to the month.", number, interval, interval, multiplyIntervals),
		moved("*", "", "", interval, number, interval, swapped(multiplyIntervals)),
		moved("/", "interval / n", "A fraction of an interval. Missing if n is zero.", interval, number, interval, perRow(divideInterval)),
		form{
			name: "date_add", usage: "date_add(t, interval)", doc: "t + interval.", params: takes(anyType, anyType),
			rewrite: func(args []*plan.Expr, coerce Coercer) (_ *plan.Expr, err error) {
				t, err := Require(args[0], timestamp, "date_add", coerce)
				if err != nil {
					return nil, err
				}
				return Call("+", []*plan.Expr{t, args[1]}, coerce)
			},
		})
	for unit := range strings.FieldsSeq("centuries decades years quarters months weeks days hours minutes seconds milliseconds microseconds") {
		define("Times", form{
			name: "to_" + unit, usage: "to_" + unit + "(n)", doc: "An interval of so many " + unit + ".", params: takes(number),
			rewrite: func(args []*plan.Expr, coerce Coercer) (*plan.Expr, error) {
				n, err := Require(args[0], number, "to_"+unit, coerce)
				if err != nil {
					return nil, err
				}
				return Call("*", []*plan.Expr{n, plan.Literal(interval, "1 "+unit)}, coerce)
			},
		})
	}
}

func swapped(build func(call) *Expr) func(call) *Expr {
	return func(c call) *Expr { return build(call{Expr: c.Expr, args: []*Expr{c.args[1], c.args[0]}}) }
}

func negatingLast(build func(call) *Expr) func(call) *Expr {
	return func(c call) *Expr { return build(call{Expr: c.Expr, args: []*Expr{c.args[0], negatedInterval(c)}}) }
}

func negatedInterval(c call) *Expr {
	last := c.args[len(c.args)-1]
	if last.constant != nil && isLiteral(last.constant) {
		return compileConstant(constantOf(nil, interval, value.NegateInterval(valueOf(nil, last.constant))))
	}
	return rowwise(interval, []*Expr{last}, func(_ *value.Pool, x []value.Value) (value.Value, error) {
		return value.NegateInterval(x[0]), nil
	})
}

func addIntervals(a, b value.Value) (value.Value, bool) {
	monthsA, microsA := value.IntervalParts(a)
	monthsB, microsB := value.IntervalParts(b)
	return value.NewInterval(monthsA+monthsB, microsA+microsB)
}

func addDays(day, count value.Value) (value.Value, bool) {
	days, whole := count.Int()
	sum, ok := value.FromDays(value.Days(day) + days)
	return sum, ok && whole
}

func subtractDays(day, count value.Value) (value.Value, bool) { return addDays(day, -count) }

func daysBetween(end, start value.Value) (value.Value, bool) {
	return numberOf(value.Days(end) - value.Days(start)), true
}

func timeBetween(end, start value.Value) (value.Value, bool) {
	span, ok := value.NewInterval(0, value.Micros(end)-value.Micros(start))
	return span, ok && value.IsClock(end) == value.IsClock(start)
}

func atClock(day, clock value.Value) (value.Value, bool) {
	if !value.IsClock(clock) {
		return value.Missing, false
	}
	return value.AtClock(day, value.Micros(clock))
}

// numberOf takes an integer of up to eleven digits.
func numberOf(n int) value.Value { return value.Value(n) * value.One }

func multiplyIntervals(c call) *Expr {
	return rowwise(interval, c.args, func(pool *value.Pool, x []value.Value) (value.Value, error) {
		const safe = 1 << 62
		months, micros := value.IntervalParts(x[1])
		if n, whole := x[0].Int(); whole && float64(max(n, -n))*float64(max(micros, -micros)) < safe {
			return checkedInterval(int64(n)*months, int64(n)*micros)
		}
		return scaleInterval(x[1], pool.Decimal(x[0]), decimal.New(1, 0))
	})
}

func divideInterval(pool *value.Pool, x []value.Value) (value.Value, error) {
	if x[1] == 0 {
		return value.Missing, nil
	}
	return scaleInterval(x[0], decimal.New(1, 0), pool.Decimal(x[1]))
}

func scaleInterval(v value.Value, times, over decimal.Decimal) (value.Value, error) {
	months, micros := value.IntervalParts(v)
	wholeMonths, rest := decimal.New(months, 0).Mul(times).QuoRem(over, 0)
	span := decimal.New(micros, 0).Mul(times).Add(rest.Mul(decimal.New(value.MicrosPerMonth, 0))).DivRound(over, 0)
	if !wholeMonths.BigInt().IsInt64() || !span.BigInt().IsInt64() {
		return value.Missing, errInterval
	}
	return checkedInterval(wholeMonths.IntPart(), span.IntPart())
}

func checkedInterval(months, micros int64) (value.Value, error) {
	if v, ok := value.NewInterval(months, micros); ok {
		return v, nil
	}
	return value.Missing, errInterval
}
