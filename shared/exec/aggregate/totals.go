package aggregate

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
)

// wide is a 128-bit integer. No input has enough rows to overflow it with 64-bit terms.
type wide struct {
	low  uint64
	high int64
}

func (w *wide) add(other wide) {
	low, carry := bits.Add64(w.low, other.low, 0)
	high, _ := bits.Add64(uint64(w.high), uint64(other.high), carry)
	w.low, w.high = low, int64(high)
}

func widen(n int64) wide { return wide{uint64(n), n >> 63} }

func (w wide) narrow() (int64, bool) { return int64(w.low), w.high == int64(w.low)>>63 }

func (w wide) big() *big.Int {
	n := big.NewInt(w.high)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(w.low))
}

// totals adds coefficients exactly by keeping those of each tag apart, so that no term needs scaling.
// Most columns use one tag, and floats with 17 digits a handful.
type totals struct {
	groups int
	byTag  [value.Tags][]wide
	tags   []int // those in use
	// long takes the terms that are too long for a word.
	long map[uint32]decimal.Decimal
}

func (t *totals) resize(groups int) {
	t.groups = groups
	for _, tag := range t.tags {
		t.byTag[tag] = value.Resized(t.byTag[tag], groups)
	}
	if groups == 0 {
		t.long = nil
	}
}

func (t *totals) bytes() int { return 16*t.groups*len(t.tags) + 128*len(t.long) }

func (t *totals) isUnused() bool { return len(t.tags) == 0 && t.long == nil }

func (t *totals) of(tag int) []wide {
	if t.byTag[tag] == nil {
		t.byTag[tag], t.tags = make([]wide, t.groups), append(t.tags, tag)
	}
	return t.byTag[tag]
}

func (t *totals) addLong(g uint32, term decimal.Decimal) {
	if t.long == nil {
		t.long = map[uint32]decimal.Decimal{}
	}
	t.long[g] = t.long[g].Add(term)
}

func (t *totals) hasLong(g uint32) (has bool) {
	if t.long != nil {
		_, has = t.long[g]
	}
	return has
}

// An encoded total is a list of terms, each led by its tag, with flags.
const (
	wideTerm = 0x40
	lastTerm = 0x80
	longTerm = value.Tags
)

func (t *totals) append(dst []byte, g uint32) []byte {
	lead := -1
	for _, tag := range t.tags {
		w := t.byTag[tag][g]
		if w == (wide{}) {
			continue
		}
		lead = len(dst)
		dst = binary.LittleEndian.AppendUint64(append(dst, byte(tag)), w.low)
		if _, fits := w.narrow(); !fits {
			dst[lead] |= wideTerm
			dst = binary.LittleEndian.AppendUint64(dst, uint64(w.high))
		}
	}
	var digits string
	if t.hasLong(g) {
		digits = t.long[g].String()
	}
	if digits != "" || lead < 0 {
		lead = len(dst)
		dst = append(binary.AppendUvarint(append(dst, longTerm), uint64(len(digits))), digits...)
	}
	dst[lead] |= lastTerm
	return dst
}

func (t *totals) merge(g uint32, src []byte) []byte {
	for lead := byte(0); lead&lastTerm == 0; {
		lead, src = src[0], src[1:]
		tag := int(lead &^ (wideTerm | lastTerm))
		if tag == longTerm {
			length, size := binary.Uvarint(src)
			if length > 0 {
				t.addLong(g, decimal.RequireFromString(string(src[size:][:length])))
			}
			src = src[size:][length:]
			continue
		}
		w := widen(int64(binary.LittleEndian.Uint64(src)))
		src = src[8:]
		if lead&wideTerm != 0 {
			w.high, src = int64(binary.LittleEndian.Uint64(src)), src[8:]
		}
		t.of(tag)[g].add(w)
	}
	return src
}

// short returns a group's total as one coefficient, if it is no more than that.
func (t *totals) short(g uint32) (coefficient int64, scale int, ok bool) {
	if t.hasLong(g) {
		return 0, 0, false
	}
	for _, tag := range t.tags {
		if w := t.byTag[tag][g]; w != (wide{}) {
			n, fits := w.narrow()
			if !fits || coefficient != 0 {
				return 0, 0, false
			}
			coefficient, scale = n, value.TagScale(tag)
		}
	}
	return coefficient, scale, true
}

func (t *totals) decimal(g uint32) decimal.Decimal {
	total := t.long[g]
	for _, tag := range t.tags {
		if w := t.byTag[tag][g]; w != (wide{}) {
			total = total.Add(decimal.NewFromBigInt(w.big(), int32(-value.TagScale(tag))))
		}
	}
	return total
}
