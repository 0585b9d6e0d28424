package value

// An interval is a count of months and a span of microseconds, in which a day is always 24 hours. Its word holds its
// length in whole seconds, with 30 days to a month, so intervals compare as integers. The bits below hold either
// its months or the fraction of a second: it cannot have both.
const (
	lengthShift  = 21
	belowLength  = 1<<lengthShift - 1
	noMonths     = 1 << 18 // months are counted from here
	noFraction   = 1 << 19 // and microseconds from here
	mostMonths   = 12 * 10_000
	longestSpan  = 10_000 * 366 * MicrosPerDay
	daysPerMonth = 30
)

// Lengths of time.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
	MicrosPerMonth  = daysPerMonth * MicrosPerDay
)

// NewInterval fails past 10,000 years, and for months together with a fraction of a second.
func NewInterval(months, micros int64) (Value, bool) {
	if magnitude(months) > mostMonths || magnitude(micros) > longestSpan {
		return Missing, false
	}
	seconds, fraction := floorDivide(months*MicrosPerMonth+micros, MicrosPerSecond)
	v := Value(seconds) << lengthShift
	switch {
	case months != 0 && fraction != 0:
		return Missing, false
	case months != 0:
		v |= Value(noMonths + months)
	case fraction != 0:
		v |= Value(noFraction + fraction)
	}
	return v, true
}

// IntervalParts is the inverse of NewInterval.
func IntervalParts(v Value) (months, micros int64) {
	micros = int64(v>>lengthShift) * MicrosPerSecond
	switch below := int64(v & belowLength); {
	case below > noFraction:
		micros += below - noFraction
	case below != 0:
		months = below - noMonths
	}
	return months, micros - months*MicrosPerMonth
}

// NegateInterval takes an interval that is not missing.
func NegateInterval(v Value) Value {
	months, micros := IntervalParts(v)
	v, _ = NewInterval(-months, -micros)
	return v
}

// AddInterval adds the months, stopping at the end of a shorter month, and then the rest. Neither argument is missing.
// The time keeps its offset, and a clock goes round. It fails outside the years 1 to 9999.
func AddInterval(t, interval Value) (Value, bool) {
	months, micros := IntervalParts(interval)
	if IsPlain(t) {
		return addToPlain(t, months, micros)
	}
	if IsClock(t) {
		_, micros = floorDivide(Micros(t)+micros, MicrosPerDay)
		return NewClock(micros), true
	}
	sum, ok := addToPlain(addMinutes(writtenFields(t), 0), months, micros)
	if !ok {
		return Missing, false
	}
	return withOffset(sum, Offset(t))
}

func addToPlain(t Value, months, micros int64) (Value, bool) {
	if months != 0 {
		years, month := floorDivide(int64(12*Year.field(t)+max(Month.field(t), 1)-1)+months, 12)
		date, ok := NewDate(int(years), int(month+1), min(max(Day.field(t), 1), DaysInMonth(int(years), int(month+1))))
		if !ok {
			return Missing, false
		}
		t = date | t&clockMask
	}
	// Most sums stay in their month, and so need no calendar.
	days, clock := floorDivide(clockMicros(t)+micros, MicrosPerDay)
	if day := int64(Day.field(t)); day > 0 && uint64(day+days-1) < 28 {
		return t&^clockMask + Value(days)<<dayShift | clockFields(clock), true
	}
	date, ok := FromDays(Days(t) + int(days))
	if !ok {
		return Missing, false
	}
	return date | clockFields(clock), true
}

// DaysInMonth takes a month from 1 to 12.
func DaysInMonth(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return int(monthLengths[month])
}

const clockMask = 1<<dayShift - 1

func clockMicros(t Value) int64 {
	return int64((3600*(t>>hourShift&31)+60*(t>>minuteShift&63)+min(t>>secondShift&63, 59))*MicrosPerSecond + t>>microShift&(1<<20-1))
}

// clockFields takes less than a day.
func clockFields(micros int64) Value {
	seconds := uint32(uint64(micros) / MicrosPerSecond)
	return Value(seconds/3600)<<hourShift | Value(seconds/60%60)<<minuteShift | Value(seconds%60)<<secondShift |
		Value(micros-int64(seconds)*MicrosPerSecond)<<microShift
}
