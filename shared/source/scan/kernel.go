package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// chunkBytes is how many bytes one chunk describes.
const chunkBytes = 64

// chunk has one bit a byte in each mask. The assembly kernels know this layout.
type chunk struct {
	separators uint64 // either delimiter, or LF
	lineFeeds  uint64
	returns    uint64
	quotes     uint64
}

// kernel is the work on every byte, for one kind of processor. No function checks bounds, or takes zero chunks.
type kernel struct {
	name string
	// classify describes the first len(chunks) × chunkBytes bytes and counts their line feeds. Its
	// other results are not zero if it met such a byte.
	classify func(data []byte, chunks []chunk, delimiter, other byte) (lineFeeds int, returns, quotes, nonASCII, nuls uint64)
	// classifyPlain is a quicker classify that gives only the separators. It is of no use
	// if it finds a rare byte: a return, a quote or a NUL.
	classifyPlain func(data []byte, chunks []chunk, delimiter byte) (lineFeeds int, rare, nonASCII uint64)
	// flatten writes the position just after each separator, and returns their number.
	flatten func(chunks []chunk, edges []uint32) int
}

var portable = kernel{"portable", classifyPortable, classifyPlainPortable, flattenPortable}

// flattenSlack is how many entries past the last edge flatten may overwrite.
const flattenSlack = 32

const (
	everyByte = 0x0101010101010101
	topBits   = 0x80 * everyByte
)

// classifyPortable looks for one kind of byte at a time, and first asks the library if the rare kinds are there at all.
func classifyPortable(data []byte, chunks []chunk, delimiter, other byte) (lineFeeds int, returns, quotes, nonASCII, nuls uint64) {
	data = data[:len(chunks)*chunkBytes]
	has := func(b byte) uint64 { return uint64(bytes.IndexByte(data, b) + 1) }
	returns, quotes, nuls = has('\r'), has('"'), has(0)
	for i := range chunks {
		var words chunkWords
		for j, text := 0, (*[chunkBytes]byte)(data[i*chunkBytes:]); j < len(words); j++ {
			words[j] = binary.LittleEndian.Uint64(text[8*j:])
			nonASCII |= words[j]
		}
		c := &chunks[i]
		*c = chunk{lineFeeds: words.matches('\n')}
		c.separators = c.lineFeeds
		if delimiter != '\n' {
			c.separators |= words.matches(delimiter)
		}
		if other != delimiter {
			c.separators |= words.matches(other)
		}
		if returns != 0 {
			c.returns = words.matches('\r')
		}
		if quotes != 0 {
			c.quotes = words.matches('"')
		}
		lineFeeds += bits.OnesCount64(c.lineFeeds)
	}
	return lineFeeds, returns, quotes, nonASCII & topBits, nuls
}

// classifyPlainPortable leaves the rare bytes and the count to the library, which has vector code for most processors.
func classifyPlainPortable(data []byte, chunks []chunk, delimiter byte) (lineFeeds int, rare, nonASCII uint64) {
	data = data[:len(chunks)*chunkBytes]
	if bytes.IndexByte(data, '\r') >= 0 || bytes.IndexByte(data, '"') >= 0 || bytes.IndexByte(data, 0) >= 0 {
		return 0, 1, 0
	}
	delimiters := uint64(delimiter) * everyByte
	for i := range chunks {
		text := (*[chunkBytes]byte)(data[i*chunkBytes:])
		others := func(at int) uint64 {
			word := binary.LittleEndian.Uint64(text[at:])
			nonASCII |= word
			return nonZero(word^delimiters) & nonZero(word^'\n'*everyByte) & topBits
		}
		chunks[i].separators = ^transposed(others(0)>>7 | others(8)>>6 | others(16)>>5 | others(24)>>4 |
			others(32)>>3 | others(40)>>2 | others(48)>>1 | others(56))
	}
	return bytes.Count(data, []byte{'\n'}), 0, nonASCII & topBits
}

// nonZero says, in the top bit of each byte, whether that has any.
func nonZero(word uint64) uint64 { return word&^topBits + ^uint64(topBits) | word }

// chunkWords is a chunk's bytes, the first of each word in its lowest place.
type chunkWords [chunkBytes / 8]uint64

// matches sets bit i if byte i is b.
func (w *chunkWords) matches(b byte) uint64 {
	pattern := uint64(b) * everyByte
	differs := func(word uint64) uint64 { return nonZero(word^pattern) & topBits }
	return ^transposed(differs(w[0])>>7 | differs(w[1])>>6 | differs(w[2])>>5 | differs(w[3])>>4 |
		differs(w[4])>>3 | differs(w[5])>>2 | differs(w[6])>>1 | differs(w[7]))
}

// transposed takes a row of bits for each place in a word. Swapping ever larger squares makes those the columns.
func transposed(mask uint64) uint64 {
	return swapBits(swapBits(swapBits(mask, 0x00aa00aa00aa00aa, 7), 0x0000cccc0000cccc, 14), 0x00000000f0f0f0f0, 28)
}

// swapBits exchanges some bits with those a distance above them.
func swapBits(word, some uint64, distance int) uint64 {
	change := (word ^ word>>distance) & some
	return word ^ change ^ change<<distance
}

func flattenPortable(chunks []chunk, edges []uint32) (n int) {
	for i := range chunks {
		mask, base := chunks[i].separators, uint32(i*chunkBytes+1)
		next := n + bits.OnesCount64(mask)
		for ; n < next; n += 4 { // in fours, since a loop that ends at each last bit mispredicts
			four := edges[n : n+4 : n+4]
			four[0], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
			four[1], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
			four[2], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
			four[3], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		}
		n = next
	}
	return n
}

// rareBytes has each byte that classifyPlain refuses at the place of its low four bits, so that one look-up finds them all.
var rareBytes = [16]byte{'"' & 0xf: '"', '\r': '\r'} //nolint:unused // the assembly kernels read it
