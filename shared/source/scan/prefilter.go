package scan

import (
	"encoding/binary"

	"aerostat/shared/data/unchecked"
)

// RowPrefilter picks out, by the start of their first field, the few rows that may be blank or a repeated
// header. It catches some others too, but costs a clean row next to nothing.
type RowPrefilter struct {
	// prefixes has the first eight bytes of those fields, and bits has their hashes.
	prefixes map[uint64]bool
	bits     [1 << 10]uint64
	// leads has the first bytes of those rows. It is quicker to ask, but less sure.
	leads       leadSet
	delimiter   Delimiter // that the leads allow for
	blocksUnled int       // blocks to go before the leads are tried again, after they stopped at too many rows
}

// leadSet has, for two bytes, a bit for each value of the three lowest bits of a third.
type leadSet [1 << 16]uint8

func (s *leadSet) has(word uint64) bool {
	thirds := s[uint16(word)]
	return thirds != 0 && uint32(thirds)&(1<<(word>>16&7)) != 0
}

// anyCase makes ASCII letters lower case, and no byte zero.
const anyCase = 0x20 * everyByte

// PrefixMasks keep a word's first n bytes. They go well past eight, so that a test against their number is easy to predict.
var PrefixMasks = func() (masks [128]uint64) {
	for n := range masks {
		masks[n] = 1<<(8*n) - 1
	}
	return masks
}()

// Reset makes the prefilter catch only blank rows.
func (s *RowPrefilter) Reset() {
	*s = RowPrefilter{prefixes: map[uint64]bool{}}
	s.markLead([]byte{'\n'})
	for _, blank := range []string{"\t", "\x1a", "\r"} {
		s.Add([]byte(blank))
	}
	for spaces := []byte{}; len(spaces) <= 8; spaces = append(spaces, ' ') {
		s.Add(spaces)
	}
}

// Add makes the prefilter catch rows that start with this text, in any case and however it is dressed.
func (s *RowPrefilter) Add(text []byte) {
	text = text[:min(len(text), 8)]
	for _, mark := range [...]string{"", BOM} {
		for _, quote := range [...]string{"", `"`} {
			for _, end := range [...]string{"", "\r"} {
				var buffer [24]byte
				field := append(append(append(append(append(buffer[:0], mark...), quote...), text...), quote...), end...)
				s.markLead(field)
				prefix := (binary.LittleEndian.Uint64(buffer[:]) | anyCase) & PrefixMasks[min(len(field), 8)]
				bit := prefixBit(prefix)
				s.prefixes[prefix] = true
				s.bits[bit/64] |= 1 << (bit % 64)
			}
		}
	}
}

// markLead marks a field's first bytes, in either case. After a shorter field, any may follow.
func (s *RowPrefilter) markLead(field []byte) {
	const caseBit = 0x20
	thirds := uint8(0xff)
	if len(field) > 2 {
		thirds = 1 << (field[2] & 7)
	}
	mark := func(second byte) {
		for _, cases := range [...]uint16{0, caseBit, caseBit << 8, caseBit<<8 | caseBit} {
			s.leads[(uint16(field[0])|uint16(second)<<8)^cases] |= thirds
		}
	}
	switch {
	case len(field) >= 2:
		mark(field[1])
	case len(field) == 1:
		for second := range 256 {
			mark(byte(second))
		}
	}
}

func prefixBit(prefix uint64) uint64 { return prefix * 0x9e3779b97f4a7c15 >> 48 }

// prefixOf is given a first field's start, and the position after its separator.
func prefixOf(data unchecked.View[byte], start, next uint32) uint64 {
	prefix := unchecked.Word(data, start) | anyCase
	if length := next - start - 1; length < uint32(len(PrefixMasks)) {
		return prefix & PrefixMasks[length]
	}
	return prefix
}

func (s *RowPrefilter) mayCatch(prefix uint64) bool {
	bit := prefixBit(prefix)
	return s.bits[bit/64]&(1<<(bit%64)) != 0
}

func (s *RowPrefilter) catches(data []byte, start, next uint32) bool {
	prefix := prefixOf(unchecked.Of(data), start, next)
	return s.mayCatch(prefix) && s.prefixes[prefix]
}
