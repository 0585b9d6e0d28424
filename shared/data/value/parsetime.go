package value

import (
	"encoding/binary"
	"errors"
	"time"
)

// DateOrder says how to read a date that ends with its year.
type DateOrder uint8

// The orders. Under OpenOrder, a date is read only if both give the same day or just one gives any.
const (
	OpenOrder DateOrder = iota
	DayFirst
	MonthFirst
)

// Why ParseTime refuses a text.
var (
	ErrNotTime   = errors.New("is not a date or time")
	ErrNoSuchDay = errors.New("is not a day of the calendar")
	ErrOpenOrder = errors.New("could have the day or the month first")
	ErrUnixTime  = errors.New("is not a date like 2016010215 in the years 1900 to 2300; " +
		"if it counts seconds since 1970, read it with to_timestamp(x), or if milliseconds with to_timestamp(x / 1000)")
	ErrOffsetRange = errors.New("is out of range: an offset is whole quarters of an hour from -13:00 to +14:45, " +
		"and a time with one, or at 24:00, lies in the years 1600 to 2623")
)

// ParseStamp is ParseTime for just the form 2016-01-02 15:04:05, with a space or a T, and maybe a Z.
// Stamps seldom repeat, so they cannot be remembered as dates can, and need to be quick to read.
func ParseStamp(text []byte) (Value, bool) {
	if len(text) != 19 && (len(text) != 20 || !endsStamp(text[19], 'Z')) {
		return Missing, false
	}
	date := binary.LittleEndian.Uint64(text) ^ dateZeros
	day := uint64(binary.LittleEndian.Uint16(text[8:])) ^ 0x3030
	clock := binary.LittleEndian.Uint64(text[11:]) ^ clockZeros
	wrong := nonDigits(date) | nonDigits(day) | nonDigits(clock) | date&dateMarks | clock&clockMarks
	if wrong != 0 || text[10] != ' ' && text[10] != 'T' {
		return Missing, false
	}
	date, day, clock = date*10+date>>8, day*10+day>>8, clock*10+clock>>8
	midnight, ok := NewDate(100*int(byte(date))+int(byte(date>>16)), int(byte(date>>40)), int(byte(day)))
	t, okClock := withClock(midnight, int(byte(clock)), int(byte(clock>>24)), int(byte(clock>>48)))
	return t, ok && okClock
}

// ParseTime reads a date with an optional time of day and offset, or a clock alone.
func ParseTime(text []byte, order DateOrder) (Value, error) {
	t, err := parseDated(text, order)
	if err == nil {
		return t, nil
	}
	if clock, ok := clockAlone(text); ok {
		return clock, nil
	}
	if mayBeUnixTime(text) {
		return Missing, ErrUnixTime
	}
	return Missing, err
}

// mayBeUnixTime holds for a number as long as the seconds or milliseconds since 1970 have been since 1973.
func mayBeUnixTime(text []byte) bool {
	c := cursor{text: text}
	_, digits := c.number()
	if c.skip('.') {
		c.number()
	}
	return 9 <= digits && digits <= 13 && c.done()
}

// isPackedYear tells a packed date and hour from a Unix time by its first four digits. Seconds since 1970
// have ten digits and reach 1900 only in 2030; milliseconds had twelve, above 2300, from 1977 to 2001.
func isPackedYear(year, digits int) bool {
	return (digits != 10 || year >= 1900) && (digits != 10 && digits != 12 || year <= 2300)
}

func parseDated(text []byte, order DateOrder) (Value, error) {
	c := cursor{text: text}
	var date Value
	var err error
	switch first, digits := c.number(); digits {
	case 4:
		date, err = c.yearFirst(first)
	case 8, 10, 12, 14:
		if string(text[digits:]) == ".0" { // pandas saves 20160101 so in a column with gaps
			c.text = text[:digits]
		}
		day := first / int(powersOfTen[digits-8])
		if !isPackedYear(day/10000, digits) {
			return Missing, ErrNotTime
		}
		date, err = calendarDay(day/10000, day/100%100, day%100)
		c.at = 8
	default:
		c.at = 0
		date, err = c.yearLast(order)
	}
	switch {
	case err != nil:
		return Missing, err
	case c.done():
		return date, nil
	}
	switch c.peek() {
	case 'T', 't', ',', '_', ' ':
		c.at++
	case 'Z', '+': // a minus sign could as well lead to an hour, as in 2016-01-02-15
		if _, ok := c.zoneToEnd(); !ok {
			return Missing, ErrNotTime
		}
		return date, nil // a day is no instant, so it keeps no offset
	}
	return c.timeOfDay(date)
}

func (c *cursor) skipDateMark() bool {
	before := c.at
	if b := c.peek(); ',' <= b && b <= '/' { // or a hyphen or a point, which lie between
		c.at++
	}
	if !c.atDigit() {
		c.skipWord("年", "月")
		c.skipSpaces()
	}
	return c.at > before
}

// monthName reads a month's English name, or gives -1.
func (c *cursor) monthName() int {
	for m := time.January; m <= time.December; m++ {
		if c.skipWord(m.String(), m.String()[:3]) {
			return int(m)
		}
	}
	return -1
}

func (c *cursor) yearFirst(year int) (Value, error) {
	// 2016.1 may be a number, or October with its zero cut off.
	if len(c.text) == len("2016.1") && c.peek() == '.' || !c.skipDateMark() {
		return Missing, ErrNotTime
	}
	month, digits := c.number()
	if digits == 0 {
		month = c.monthName()
	} else if digits > 2 {
		return Missing, ErrNotTime
	}
	c.skipDateMark()
	if c.done() {
		return calendarDay(year, month, 1)
	}
	day := c.small()
	if c.atWide() {
		c.skipWord("日", "号", "號")
	}
	return calendarDay(year, month, day)
}

// dayOrMonth reads one or two digits or a month's name, or gives -1.
func (c *cursor) dayOrMonth() (n int, named bool) {
	if c.atDigit() {
		return c.small(), false
	}
	return c.monthName(), true
}

func (c *cursor) yearLast(order DateOrder) (Value, error) {
	first, firstNamed := c.dayOrMonth()
	if first < 0 || !c.skipDateMark() {
		return Missing, ErrNotTime
	}
	if ahead := *c; firstNamed {
		if year, digits := ahead.number(); digits == 4 {
			*c = ahead
			return calendarDay(year, first, 1)
		}
	}
	second, secondNamed := c.dayOrMonth()
	c.skipDateMark()
	year, digits := c.number()
	if second < 0 || firstNamed && secondNamed || digits != 2 && digits != 4 {
		return Missing, ErrNotTime
	}
	if digits == 2 {
		year = 1969 + (year+31)%100 // as POSIX has it: 1969 to 2068
	}
	switch {
	case firstNamed:
		order = MonthFirst
	case secondNamed:
		order = DayFirst
	case digits == 2 && (min(first, second) == 0 || min(first, second) > 12): // no order makes a day of 18.30.00
		return Missing, ErrNotTime
	case order != OpenOrder:
	case digits == 2 || first != second && first <= 12 && second <= 12: // 16/01/20 may even start with its year
		return Missing, ErrOpenOrder
	case second > 12:
		order = MonthFirst
	}
	if order == MonthFirst {
		return calendarDay(year, first, second)
	}
	return calendarDay(year, second, first)
}

func calendarDay(year, month, day int) (Value, error) {
	if month < 0 || day < 0 {
		return Missing, ErrNotTime
	}
	date, ok := NewDate(year, month, day)
	if !ok {
		return Missing, ErrNoSuchDay
	}
	return date, nil
}
