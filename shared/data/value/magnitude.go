package value

import "math/bits"

// Magnitude is what one quick pass finds out about a column's words, so that the loops that follow need no checks.
type Magnitude struct {
	// changes has each bit in which some word differs from its own next lower bit. It leaves out missing values.
	changes    Value
	HasMissing bool
}

// MagnitudeOf measures a column.
func MagnitudeOf(column []Value) Magnitude {
	done, changes, missing := changesByEights(column)
	for _, v := range column[done:] {
		absent := -FromBool(v == Missing)
		changes, missing = changes|(v^v<<1)&^absent, missing|absent
	}
	return Magnitude{changes, missing != 0}
}

// IsFixed reports whether each number that is present has the fixed form.
func (m Magnitude) IsFixed() bool { return m.changes.Tag() == 0 }

// Bits bounds the coefficients: none is further from zero than 2 to that power.
func (m Magnitude) Bits() int { return bits.Len64(uint64(m.changes) >> (tagBits + 1)) }

// Term is the coefficient of a number whose Bits are under 56, and 0 for a missing one.
func (v Value) Term() int64 { return int64(v << 1 >> (tagBits + 1)) }
