package aggregate

import (
	"math/big"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// rollingMean is the highest mean of hourly means among a day's valid spans. It puts the hourly
// means over a common denominator, so that nothing is rounded before the one last division.
type rollingMean struct {
	storage
	hourSpan
	pool *value.Pool
	of   *hourly
}

func newRollingMean(pool *value.Pool, call parameters) State {
	columns := [2]int{call.column, call.lastColumn}
	if h := call.hourlies[columns]; h != nil {
		return &rollingMean{borrowed{}, hourSpanOf(call), pool, h}
	}
	h := &hourly{pool: pool}
	call.hourlies[columns] = h
	return &rollingMean{h, hourSpanOf(call), pool, h}
}

func (r *rollingMean) prefetch(groups []uint32) { unchecked.Prefetch(r.of.days, 1, groups) }

func (r *rollingMean) Result(g uint32) value.Value {
	day := &r.of.days[g]
	var terms [hourSlots]int64
	switch {
	case !day.seen.fitsDay():
		return value.Missing
	case day.long == 0:
		for hour := range hourSlots {
			terms[hour] = day.at(hour).Coefficient()
		}
		return r.byWords(day.seen, &terms, 1)
	}
	long := &r.of.longs[day.long-1]
	denominator := long.commonDenominator()
	if denominator.IsInt64() && long.smallTerms(denominator.Int64(), &terms) {
		return r.byWords(day.seen, &terms, denominator.Int64())
	}
	return r.byDecimals(day.seen, long, denominator)
}

// commonDenominator is a multiple of each hour's count: the product of the different ones.
func (d *longDay) commonDenominator() *big.Int {
	product := big.NewInt(1)
hours:
	for hour, held := range d {
		for _, earlier := range d[:hour] {
			if earlier.readings == held.readings {
				continue hours
			}
		}
		product.Mul(product, new(big.Int).SetUint64(max(held.readings, 1)))
	}
	return product
}

// smallTerms gives each hour's mean in millionths, times the denominator, if all are small enough for byWords.
func (d *longDay) smallTerms(denominator int64, terms *[hourSlots]int64) bool {
	const small = 1 << 52 // a day of these, times its hours, fits a word
	for hour, held := range d {
		weight, total := denominator/int64(max(held.readings, 1)), held.total.Coefficient()
		if held.total.Tag() != 0 || max(total, -total) > small/weight {
			return false
		}
		terms[hour] = total * weight
	}
	return denominator <= small
}

func (r *rollingMean) byWords(seen hourSet, terms *[hourSlots]int64, denominator int64) value.Value {
	var before [hourSlots + 1]int64
	var running, best, bestHours int64
	for hour, term := range terms {
		running += term
		before[hour+1] = running
	}
	for spans := r.valid(seen); spans != 0; spans &= spans - 1 {
		first := spans.first()
		total, hours := before[first+r.hours]-before[first], int64(r.present(seen, first))
		if bestHours == 0 || total*bestHours > best*hours {
			best, bestHours = total, hours
		}
	}
	// With no valid span, this divides by zero and is missing.
	return r.pool.Divide(r.pool.Scaled(best, value.TagScale(0)), r.pool.Scaled(bestHours*denominator, 0))
}

// byDecimals is byWords for numbers of any length.
func (r *rollingMean) byDecimals(seen hourSet, day *longDay, denominator *big.Int) value.Value {
	var before [hourSlots + 1]decimal.Decimal
	for hour, held := range day {
		weight := new(big.Int).SetUint64(max(held.readings, 1))
		before[hour+1] = before[hour].Add(r.pool.Decimal(held.total).Mul(decimal.NewFromBigInt(weight.Quo(denominator, weight), 0)))
	}
	var best, bestHours decimal.Decimal
	for spans := r.valid(seen); spans != 0; spans &= spans - 1 {
		first := spans.first()
		total, hours := before[first+r.hours].Sub(before[first]), decimal.NewFromInt(int64(r.present(seen, first)))
		if bestHours.IsZero() || total.Mul(bestHours).GreaterThan(best.Mul(hours)) {
			best, bestHours = total, hours
		}
	}
	if bestHours.IsZero() {
		return value.Missing
	}
	return r.pool.Quotient(best, bestHours.Mul(decimal.NewFromBigInt(denominator, 0)))
}
