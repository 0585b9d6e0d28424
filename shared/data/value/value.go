// Package value is the engine's data model: every number, time, text and condition is one 64-bit
// word, so a column is a plain slice, and two values of one type are equal only if their words are.
// Times are the exception: compare the words of their Instant.
package value

import (
	"cmp"
	"math"

	"aerostat/shared/data/unchecked"
)

// Value is one cell. Its Type gives it a meaning, and a Pool holds what does not fit in the word.
type Value int64

// Missing is the absent value of every type.
const Missing Value = math.MinInt64 | pooledTag

// The two conditions.
const (
	False Value = 0
	True  Value = 1
)

// Type says how to read a Value.
type Type uint8

// The types. Any stands for a type that is not settled yet, such as that of nil.
const (
	Any Type = iota
	Number
	Text
	Time
	Date // a Time at midnight, printed without the clock
	Bool
	Place // where a row is in the input; it only orders rows
	Interval
)

func (t Type) String() string {
	return [...]string{"any", "number", "text", "time", "date", "condition", "place", "interval"}[t]
}

// Fits reports whether a value of type t can stand where want is expected.
func (t Type) Fits(want Type) bool {
	return t == want || t == Any || want == Any || t == Date && want == Time
}

// FromBool makes a condition.
func FromBool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Compare orders two values of type t, neither of them missing. Text sorts naturally, 2 before 10.
// Times go by their instants, so two spellings of one instant are equal.
func (p *Pool) Compare(t Type, a, b Value) int {
	switch {
	case a == b:
		return 0
	case t == Text:
		return p.compareText(a, b)
	case t == Number && !BothFixed(a, b):
		return p.compareNumbers(a, b)
	case t == Time && !IsPlain(a|b):
		return cmp.Compare(Instant(a), Instant(b))
	}
	return cmp.Compare(a, b)
}

// Format appends the value as tables show it. A missing value is empty.
func (p *Pool) Format(dst []byte, t Type, v Value) []byte {
	switch {
	case v == Missing:
		return dst
	case t == Number:
		return p.formatNumber(dst, v)
	case t == Text:
		return append(dst, p.Text(v)...)
	case t == Date:
		return formatDate(dst, v)
	case t == Time:
		return formatTime(dst, v)
	case t == Interval:
		return formatInterval(dst, v)
	case v == True:
		return append(dst, "true"...)
	}
	return append(dst, "false"...)
}

// Sized returns a column of n values, in column's memory if it has room. The content is arbitrary.
func Sized[T any](column []T, n int) []T {
	if cap(column) < n {
		return make([]T, n, n+n/4)
	}
	return column[:n]
}

// Resized is Sized that keeps the content, and zeroes what is new. It doubles its memory when
// it must, since append's smaller steps would copy a large table many times over.
func Resized[T any](slice []T, n int) []T {
	if n > cap(slice) { // what is new is cleared all the same, since a fresh page that is read before it is written faults twice
		slice = append(make([]T, 0, max(n, 2*cap(slice))), slice...)
	}
	if n > len(slice) {
		clear(slice[len(slice):n])
	}
	return slice[:n]
}

// ResizedTable is Resized for a table with no pointers that is read all over.
func ResizedTable[T any](table []T, n int) []T {
	if n > cap(table) {
		table = append(unchecked.Table[T](max(n, 2*cap(table)))[:0], table...)
	}
	return Resized(table, n)
}

// Fill sets every value of a column to v.
func Fill[T any](column []T, v T) {
	const singly = 16
	for i := range min(len(column), singly) {
		column[i] = v
	}
	for done := singly; done < len(column); done *= 2 {
		copy(column[done:], column[:done])
	}
}

// Hash spreads values over its high bits.
func Hash(v Value) uint64 { return uint64(v^v>>32) * 0x9e3779b97f4a7c15 }
