package aggregate

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
)

const (
	hoursInDay = 24
	// A day's hours are 0 to 23, or 1 to 24 where each is stamped at its end.
	hourSlots = hoursInDay + 1
)

// hourSet has a bit for each hour with a reading.
type hourSet uint32

const wholeDay hourSet = 1<<hoursInDay - 1

// strayHour marks a group with a reading outside the day. Its result is missing, and not quietly wrong.
const strayHour = hourSlots

// hourOf gives the hour in which a number lies, or strayHour.
func hourOf(pool *value.Pool, v value.Value) int {
	if v.Tag() != 0 {
		v = pool.Round(v, 0, value.Floor)
		if v.Tag() != 0 {
			return strayHour
		}
	}
	return int(min(uint64(v)/uint64(value.One), strayHour))
}

func (s hourSet) has(hour int) bool { return s>>hour&1 != 0 }

func (s hourSet) first() int { return bits.TrailingZeros32(uint32(s)) }

func (s hourSet) fitsDay() bool { return !s.has(strayHour) && (!s.has(0) || !s.has(hoursInDay)) }

// hourSpan is a run of hours within a day, which is valid if enough of them have readings.
type hourSpan struct{ hours, needed int }

func checkHourSpan(constants []decimal.Decimal) error {
	if !isWholeWithin(constants[0], 1, hoursInDay) || !isWholeWithin(constants[1], 1, constants[0].IntPart()) {
		return errors.New("a window is 1 to 24 whole hours, and needs from 1 to all of them")
	}
	return nil
}

func isWholeWithin(d decimal.Decimal, least, most int64) bool {
	return d.IsInteger() && !d.LessThan(decimal.NewFromInt(least)) && !d.GreaterThan(decimal.NewFromInt(most))
}

func hourSpanOf(call parameters) hourSpan {
	return hourSpan{int(call.constants[0].IntPart()), int(call.constants[1].IntPart())}
}

// valid has a bit for the first hour of each valid span.
func (w hourSpan) valid(seen hourSet) (firsts hourSet) {
	start := int(seen >> hoursInDay & 1)
	if seen>>start&wholeDay == wholeDay {
		return wholeDay >> (w.hours - 1) << start
	}
	for first := start; first+w.hours <= start+hoursInDay; first++ {
		firsts |= hourSet(value.FromBool(w.present(seen, first) >= w.needed)) << (first & 31)
	}
	return firsts
}

// present counts a span's hours that have readings.
func (w hourSpan) present(seen hourSet, first int) int {
	return bits.OnesCount32(uint32(seen >> (first & 31) & (1<<(w.hours&31) - 1)))
}

// spanCount is count_windows. It counts a day's valid spans.
type spanCount struct {
	storage
	hourSpan
	seen func(g uint32) hourSet
}

func newSpanCount(pool *value.Pool, call parameters) State {
	if h := call.hourlies[[2]int{call.column, call.lastColumn}]; h != nil {
		return &spanCount{borrowed{}, hourSpanOf(call), func(g uint32) hourSet { return h.days[g].seen }}
	}
	h := &hoursSeen{pool: pool}
	return &spanCount{h, hourSpanOf(call), func(g uint32) hourSet { return h.seen[g] }}
}

func (c *spanCount) Result(g uint32) value.Value {
	seen := c.seen(g)
	if !seen.fitsDay() {
		return value.Missing
	}
	return value.Value(bits.OnesCount32(uint32(c.valid(seen)))) * value.One
}

// hoursSeen keeps only which hours have a reading.
type hoursSeen struct {
	pool *value.Pool
	seen []hourSet
}

func (c *hoursSeen) Resize(groups int) { c.seen = value.Resized(c.seen, groups) }
func (c *hoursSeen) Bytes() int        { return 4 * len(c.seen) }

func (c *hoursSeen) Add(groups []uint32, args [][]value.Value) {
	readings, hours, seen := args[0][:len(groups)], args[1][:len(groups)], c.seen
	for row, g := range groups {
		switch hour := hours[row]; {
		case readings[row] == value.Missing:
		case wholeHour(hour) < hourSlots:
			seen[g] |= 1 << wholeHour(hour)
		case hour != value.Missing:
			seen[g] |= 1 << hourOf(c.pool, hour)
		}
	}
}

func (c *hoursSeen) Append(dst []byte, g uint32) []byte {
	return binary.LittleEndian.AppendUint32(dst, uint32(c.seen[g]))
}

func (c *hoursSeen) Merge(g uint32, src []byte) []byte {
	c.seen[g] |= hourSet(binary.LittleEndian.Uint32(src))
	return src[4:]
}
