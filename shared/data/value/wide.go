package value

import "math/bits"

// A wide decimal is a 128-bit result of arithmetic that is not in its canonical form yet, since writing out and pooling
// its digits costs many times what the arithmetic does. It has the pooled tag and a negative coefficient. Only WideSum,
// WideProduct, Negate, Divide, Digits, Terms, Float and Decimal take one, and two that are equal may have unequal words.

// IsWide reports whether a number is a wide decimal.
func (v Value) IsWide() bool { return v.Tag() == pooledTag && v < 0 && v != Missing }

func (p *Pool) holdWide(n long) Value {
	if v, ok := n.packed(); ok {
		return v
	}
	if n.high>>62 != 0 || n.scale > maxScale {
		return p.fromLong(n)
	}
	return p.appendWide(n)
}

func (p *Pool) appendWide(n long) Value {
	p.wide = append(p.wide, n)
	return Value(-len(p.wide))<<tagBits | pooledTag
}

func (p *Pool) wideDecimal(v Value) long { return p.wide[^v.Coefficient()] }

func (p *Pool) canonical(v Value) Value {
	if !v.IsWide() {
		return v
	}
	if packed, ok := p.wideDecimal(v).packed(); ok {
		return packed
	}
	return p.fromLong(p.wideDecimal(v))
}

// packed gives the word that holds the number itself, if there is one.
func (n long) packed() (Value, bool) {
	if n.high|n.low>>62 != 0 {
		return Missing, false
	}
	return pack(n.signed(n.low), n.scale)
}

// WideCount counts the wide decimals that are held.
func (p *Pool) WideCount() int { return len(p.wide) }

// DropWide forgets all but the first few wide decimals.
func (p *Pool) DropWide(kept int) { p.wide = p.wide[:kept] }

// Canonicalize gives each wide decimal in a column of numbers its canonical form.
func (p *Pool) Canonicalize(column []Value) {
	for row, v := range column {
		if v.IsWide() {
			column[row] = p.canonical(v)
		}
	}
}

// final canonicalizes the result of one operation on canonical numbers.
func (p *Pool) final(v Value) Value {
	if v.IsWide() {
		v = p.canonical(v)
		p.DropWide(p.WideCount() - 1)
	}
	return v
}

// terms is Terms for a wide decimal.
func (n long) terms(visit func(coefficient int64, tag int)) bool {
	if n.high|n.low>>62 == 0 {
		visit(n.signed(n.low), n.scale+1)
		return true
	}
	const mostFractions = maxScale / termDigits
	var fractions [mostFractions]uint64
	count := (n.scale + termDigits - 1) / termDigits
	if count > mostFractions {
		return false
	}
	for i := count - 1; i >= 0; i-- {
		digits := min(n.scale-i*termDigits, termDigits)
		unit := uint64(powersOfTen[digits])
		var rest uint64
		n.high, rest = 0, n.high
		if rest >= unit {
			n.high, rest = rest/unit, rest%unit
		}
		n.low, rest = bits.Div64(rest, n.low, unit)
		fractions[i] = rest * uint64(powersOfTen[termDigits-digits])
	}
	if n.high|n.low>>62 != 0 {
		return false
	}
	visit(n.signed(n.low), 1)
	for i, fraction := range fractions[:count] {
		visit(n.signed(fraction), (i+1)*termDigits+1)
	}
	return true
}
