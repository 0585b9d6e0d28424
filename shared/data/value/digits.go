package value

import (
	"encoding/binary"
	"math/bits"
)

// slot is room for a number or a time as text. It is filled a word at a time, with no loop over digits.
type slot [32]byte

const zeroDigits = '0' * everyByte

// fitsSlot reports whether a number is present, and has at most 24 digits with its point.
func fitsSlot(v Value) bool { return v.Tag() <= 23 }

// putNumber writes a number that fits, and says where in the slot it lies.
func (s *slot) putNumber(v Value) (start, end int) {
	const shortLimit = 1e14 // of the millionths whose whole part has at most eight digits
	millionths := magnitude(v.Coefficient())
	if v.Tag() != 0 || millionths >= shortLimit {
		return s.putLongNumber(v)
	}
	whole := millionths / 1e6
	digits := spreadDigits(whole)
	binary.LittleEndian.PutUint64(s[1:], digits|zeroDigits)
	start, end = bits.TrailingZeros64(digits|1<<56)/8, 9
	s[start] = '-'
	if fraction := millionths - 1e6*whole; fraction != 0 {
		digits = spreadDigits(10 * fraction) // whose first is 0, where the point goes
		binary.LittleEndian.PutUint64(s[9:], digits|zeroDigits&^0xff|'.')
		end = 17 - bits.LeadingZeros64(digits)/8
	}
	return start + int(FromBool(v >= 0)), end
}

func (s *slot) putLongNumber(v Value) (start, end int) {
	n, scale := magnitude(v.Coefficient()), TagScale(v.Tag())
	if scale < len(powersOfTen) { // the whole part moves up a place, and leaves a zero for the point
		n += 9 * (n - n%uint64(powersOfTen[scale]))
	}
	high, middle, low := spreadDigits(n/1e16), spreadDigits(n/1e8%1e8), spreadDigits(n%1e8)
	binary.LittleEndian.PutUint64(s[1:], high|zeroDigits)
	binary.LittleEndian.PutUint64(s[9:], middle|zeroDigits)
	binary.LittleEndian.PutUint64(s[17:], low|zeroDigits)
	leading := bits.TrailingZeros64(high)
	if high == 0 {
		leading += bits.TrailingZeros64(middle)
		if middle == 0 {
			leading += bits.TrailingZeros64(low)
		}
	}
	point := 24 - scale
	start, end = min(leading/8, point-2), 25-bits.LeadingZeros64(low)/8 // only a fixed number ends in zeros
	s[start], s[point] = '-', '.'
	if end <= point+1 {
		end = point
	}
	return start + int(FromBool(v >= 0)), end
}

// spreadDigits has a digit in each byte, the first in the lowest.
func spreadDigits(n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000, for eight digits
	return uint64(fourDigits[high]) | uint64(fourDigits[n-10000*high])<<32
}

var fourDigits = func() (table [10000]uint32) {
	for n := range uint32(len(table)) {
		table[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return table
}()

// The lengths of a date, and of a time to the second.
const dateLength, stampLength = 10, 19

// putStamp writes a plain time to the second, from the slot's start.
func (s *slot) putStamp(t Value) {
	pair := func(p Part) uint64 { return uint64(fourDigits[p.field(t)] >> 16) }
	binary.LittleEndian.PutUint64(s[0:], uint64(fourDigits[Year.field(t)%len(fourDigits)])|pair(Month)<<40|dateZeros)
	binary.LittleEndian.PutUint32(s[8:], uint32(pair(Day))|' '<<16|0x3030)
	binary.LittleEndian.PutUint64(s[11:], pair(Hour)|pair(Minute)<<24|pair(Second)<<48|clockZeros)
}
