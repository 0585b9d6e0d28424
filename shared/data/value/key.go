package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"strconv"
)

// Keys are values as bytes that sort as the values do, with a missing value last. No key is the
// start of another of its type, so keys of several parts can be joined. See docs/architecture.md.
const (
	missingKey = 0xff // no other key starts with it

	spellingFollows = zeroOffset // so that a clock, which has this bit, is its own start

	textEnd    = 0x00
	textEscape = 0x01
	highEscape = 0xfe // leads the two highest bytes, which only text that is not UTF-8 has
	digitRun   = '0'
	longestRun = 255

	signBit = 1 << 63

	negativeKey = 0x01
	zeroKey     = 0x02
	positiveKey = 0x03
)

// AppendKey appends the sortable form of a value.
func (p *Pool) AppendKey(dst []byte, t Type, v Value) []byte {
	switch {
	case v == Missing:
		return append(dst, missingKey)
	case t == Text:
		return AppendTextKey(dst, p.Text(v))
	case t == Number:
		return p.appendNumberKey(dst, v)
	case t == Date:
		days := v >> Day.shift
		return append(dst, byte(days>>16), byte(days>>8), byte(days))
	case t == Bool:
		return append(dst, byte(v))
	case t == Interval:
		return binary.BigEndian.AppendUint64(dst, uint64(v)^signBit)
	case t == Time && !IsPlain(v):
		return appendMarkedTimeKey(dst, v)
	}
	return binary.BigEndian.AppendUint64(dst, uint64(v))
}

// appendMarkedTimeKey writes the instant, with a bit that says that the spelling follows: the offset,
// and whether the hour is 24. So spellings of one instant are neighbours, but keys of their own.
func appendMarkedTimeKey(dst []byte, t Value) []byte {
	spelling := 2*Offset(t)/quarterMinutes + Hour.field(t)/24
	return append(binary.BigEndian.AppendUint64(dst, uint64(Instant(t)|spellingFollows)), byte(spelling))
}

func readTimeKey(key []byte) (Value, []byte) {
	t := Value(binary.BigEndian.Uint64(key))
	switch {
	case IsPlain(t):
		return t, key[8:]
	case IsClock(t):
		return t, key[9:]
	}
	minutes, endsDay := int(int8(key[8])>>1)*quarterMinutes, int(key[8]&1)
	fields := addMinutes(t&^spellingFollows, minutes-endsDay*minutesPerDay) | Value(24*endsDay)<<hourShift
	t, _ = withOffset(fields, minutes)
	return t, key[9:]
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

// ReadKey is the inverse of AppendKey.
func (p *Pool) ReadKey(t Type, key []byte) (v Value, rest []byte) {
	switch {
	case key[0] == missingKey:
		return Missing, key[1:]
	case t == Text:
		return p.readTextKey(key)
	case t == Number:
		return p.readNumberKey(key)
	case t == Date:
		return (Value(key[0])<<16 | Value(key[1])<<8 | Value(key[2])) << Day.shift, key[3:]
	case t == Bool:
		return Value(key[0]), key[1:]
	case t == Interval:
		return Value(binary.BigEndian.Uint64(key) ^ signBit), key[8:]
	case t == Place:
		return Value(binary.BigEndian.Uint64(key)), key[8:]
	}
	return readTimeKey(key)
}

// AppendTextKey appends the sortable form of a text. Each run of digits becomes the count of its
// significant digits, those digits, and the count of its leading zeros, so runs sort by value.
func AppendTextKey(dst, text []byte) []byte {
	for i := 0; i < len(text); {
		switch b := text[i]; {
		case b-'0' < 10:
			start := i
			for i < len(text) && text[i]-'0' < 10 && i-start < longestRun {
				i++
			}
			significant := start
			for significant < i && text[significant] == '0' {
				significant++
			}
			dst = append(dst, digitRun, byte(i-significant))
			dst = append(append(dst, text[significant:i]...), byte(significant-start))
			continue
		case b <= textEscape:
			dst = append(dst, textEscape, b)
		case b >= highEscape:
			dst = append(dst, highEscape, b)
		default:
			dst = append(dst, b)
		}
		i++
	}
	return append(dst, textEnd)
}

func (p *Pool) readTextKey(key []byte) (Value, []byte) {
	text := p.scratch[0][:0]
	i := 0
	for ; key[i] != textEnd; i++ {
		switch key[i] {
		case digitRun:
			digits := key[i+2 : i+2+int(key[i+1])]
			i += 2 + len(digits)
			for range key[i] {
				text = append(text, '0')
			}
			text = append(text, digits...)
		case textEscape, highEscape:
			i++
			fallthrough
		default:
			text = append(text, key[i])
		}
	}
	p.scratch[0] = text
	return p.Intern(text), key[i+1:]
}

// compareText encodes the texts only if the first byte in which they differ cannot decide.
func (p *Pool) compareText(a, b Value) int {
	x, y := p.Text(a), p.Text(b)
	at := 0
	for at < len(x) && at < len(y) && x[at] == y[at] {
		at++
	}
	if at < len(x) && at < len(y) && len(x) <= longestRun && digitsFrom(x, at) == digitsFrom(y, at) {
		return cmp.Compare(x[at], y[at])
	}
	p.scratch[0] = AppendTextKey(p.scratch[0][:0], p.Text(a))
	p.scratch[1] = AppendTextKey(p.scratch[1][:0], p.Text(b))
	return bytes.Compare(p.scratch[0], p.scratch[1])
}

func digitsFrom(text []byte, at int) (count int) {
	for at+count < len(text) && text[at+count]-'0' < 10 {
		count++
	}
	return count
}

// appendNumberKey writes a sign, the place of the point, and the significant digits.
// For a negative number, all but the sign is inverted.
func (p *Pool) appendNumberKey(dst []byte, v Value) []byte {
	if v == 0 {
		return append(dst, zeroKey)
	}
	var buffer [20]byte
	significant, point, negative := p.significantDigits(buffer[:0], v)
	for significant[len(significant)-1] == '0' {
		significant = significant[:len(significant)-1]
	}
	start := len(dst)
	dst = binary.BigEndian.AppendUint16(append(dst, positiveKey), uint16(point+1<<15))
	dst = append(append(dst, significant...), textEnd)
	if negative {
		dst[start] = negativeKey
		invert(dst[start+1:])
	}
	return dst
}

// significantDigits gives a number's digits from the first that is not zero, and how many places after their start the point is.
func (p *Pool) significantDigits(buffer []byte, v Value) (digits []byte, point int, negative bool) {
	if v.Tag() != pooledTag {
		coefficient, scale := reduced(v)
		digits = strconv.AppendUint(buffer, magnitude(coefficient), 10)
		return digits, len(digits) - scale, v < 0
	}
	whole, fraction, negative := p.pooledDigits(v)
	p.scratch[0] = append(append(p.scratch[0][:0], whole...), fraction...)
	digits = bytes.TrimLeft(p.scratch[0], "0")
	return digits, len(digits) - len(fraction), negative
}

func (p *Pool) readNumberKey(key []byte) (Value, []byte) {
	if key[0] == zeroKey {
		return 0, key[1:]
	}
	if key[0] == positiveKey && key[1] == 0x80 && key[2]-1 < 8 && cap(key) >= 11 { // from 1 to 8 digits before the point
		word := binary.LittleEndian.Uint64(key[3:11])
		if ends := ^word & (0x10 * everyByte); ends != 0 { // each digit has that bit, so under 8 are read with no branch on their count
			digits := bits.TrailingZeros64(ends) / 8
			eight := joinDigits(word & (0x0f * everyByte) & (1<<(8*digits&63) - 1))
			return Value(eight*powersOfTen[key[2]]/100) << tagBits, key[3+digits+1:]
		}
	}
	flip, sign := byte(0), int64(1)
	if key[0] == negativeKey {
		flip, sign = 0xff, -1
	}
	point := int(key[1]^flip)<<8 + int(key[2]^flip) - 1<<15
	digits, coefficient := 0, int64(0) // which is used only if it has not overflowed
	for ; key[3+digits]^flip != textEnd; digits++ {
		coefficient = 10*coefficient + int64((key[3+digits]^flip)-'0')
	}
	const wholeDigits = 11 // that a fixed number always has room for
	rest := key[3+digits+1:]
	switch scale := digits - point; {
	case scale <= fixedScale && point <= wholeDigits:
		return Value(sign*coefficient*powersOfTen[fixedScale-scale]) << tagBits, rest
	case digits < len(powersOfTen):
		return p.Scaled(sign*coefficient, scale), rest
	}
	text := append(p.scratch[0][:0], "-"[:flip&1]...)
	for _, digit := range key[3 : 3+digits] {
		text = append(text, digit^flip)
	}
	p.scratch[0] = text
	return p.trusted(strconv.AppendInt(append(text, 'e'), int64(point-digits), 10)), rest
}
