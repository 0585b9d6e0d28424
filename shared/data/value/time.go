package value

import (
	"bytes"
	"fmt"
	"time"
)

// Part is a field of a time. A time is its fields as written, packed from the year down, so taking
// a part needs no calendar. The lowest bits mark a time that is not plain: see instant.go.
type Part struct{ shift, bits uint8 }

const (
	yearShift   = 49
	monthShift  = 45
	dayShift    = 40
	hourShift   = 35
	minuteShift = 29
	secondShift = 23
	microShift  = 3
)

// The parts of a time.
var (
	Year        = Part{yearShift, 14}
	Month       = Part{monthShift, 4}
	Day         = Part{dayShift, 5}
	Hour        = Part{hourShift, 5}
	Minute      = Part{minuteShift, 6}
	Second      = Part{secondShift, 6}
	Microsecond = Part{microShift, 20}
)

func (p Part) field(t Value) int { return int(t >> (p.shift & 63) & (1<<(p.bits&63) - 1)) }

func (p Part) isOfDate() bool { return p.shift >= dayShift }

// Of takes the part, as written, from a time that is not missing. Of a clock, take no part of the date.
func (p Part) Of(t Value) int { return p.field(writtenFields(t)) }

// Cut clears every smaller part of a time that is not missing. A cut to the day, month or year is
// plain, or missing for a clock. A finer one keeps the offset.
func (p Part) Cut(t Value) Value {
	smaller := Value(1)<<(p.shift&63) - 1
	switch {
	case !p.isOfDate():
		return t &^ (smaller &^ markMask)
	case IsClock(t):
		return Missing
	}
	return writtenFields(t) &^ smaller
}

var monthLengths = [13]uint8{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// NewDate returns that day's midnight, if the calendar has the day.
func NewDate(year, month, day int) (Value, bool) {
	if uint(year-1) >= 9999 || uint(month-1) >= 12 {
		return Missing, false
	}
	if uint(day-1) >= uint(monthLengths[month]) && (day != 29 || year%4 != 0 || year%100 == 0 && year%400 != 0) {
		return Missing, false
	}
	return Value(year<<yearShift | month<<monthShift | day<<dayShift), true
}

// withClock sets the time of day on a date.
func withClock(date Value, hour, minute, second int) (Value, bool) {
	const leapSecond = 60
	return date | Value(hour<<hourShift|minute<<minuteShift|second<<secondShift), hour < 24 && minute < 60 && second <= leapSecond
}

// GoTime returns a time that is not missing, at its offset. 24:00 is the next midnight, and a clock is on 1970-01-01.
func GoTime(t Value) time.Time {
	zone := time.UTC
	if minutes := Offset(t); minutes != 0 {
		zone = time.FixedZone("", 60*minutes)
	}
	year, month, day := Year.Of(t), max(Month.Of(t), 1), max(Day.Of(t), 1) // a cut leaves zeros
	if IsClock(t) {
		year = 1970
	}
	return time.Date(year, time.Month(month), day, Hour.Of(t), Minute.Of(t), min(Second.Of(t), 59), 1000*Microsecond.Of(t), zone)
}

func formatDate(dst []byte, t Value) []byte {
	var s slot
	s.putStamp(writtenFields(t))
	return append(dst, s[:dateLength]...)
}

func formatTime(dst []byte, t Value) []byte {
	var s slot
	s.putStamp(writtenFields(t))
	dst = append(dst, s[(dateLength+1)*FromBool(IsClock(t)):stampLength]...)
	if micros := Microsecond.field(t); micros != 0 {
		dst = bytes.TrimRight(fmt.Appendf(dst, ".%06d", micros), "0")
	}
	minutes, sign := Offset(t), byte('+')
	if minutes == 0 {
		return dst
	}
	if minutes < 0 {
		minutes, sign = -minutes, '-'
	}
	return twoDigits(append(twoDigits(append(dst, sign), minutes/60), ':'), minutes%60)
}

func twoDigits(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

// AtClock gives the time so many microseconds, up to a whole day, after a date's midnight. A whole day is its 24:00.
func AtClock(date Value, micros int64) (Value, bool) {
	if t := date | clockFields(micros); micros < MicrosPerDay {
		return t, true
	}
	if t, ok := withOffset(date|24<<hourShift, 0); ok {
		return t, true
	}
	return FromDays(Days(date) + 1)
}

// NewClock gives the time of day so many microseconds, less than a day, after midnight.
func NewClock(micros int64) Value { return clockFields(micros) | zeroOffset }
