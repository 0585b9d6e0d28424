// Package scan cuts bytes into records and fields, a block at a time, without copying or parsing them.
package scan

import (
	"bytes"
	"math/bits"
	"slices"
)

// Delimiter is the byte between fields. It is a file's whole dialect, since quotes always follow
// RFC 4180, and LF, CRLF and CR always end lines.
type Delimiter byte

const (
	// Spaces separates fields by runs of spaces and tabs.
	Spaces Delimiter = ' '
	// WholeLines makes each line one field, in which quotes are text.
	WholeLines Delimiter = '\n'
)

// BOM is UTF-8's byte-order mark. Joined files have it in the middle, so it counts as space anywhere.
const BOM = "\ufeff"

// EndOfFile is the Ctrl-Z with which DOS programs end a file. It counts as space too.
const EndOfFile = 0x1a

func (d Delimiter) bytes() (byte, byte) {
	if d == Spaces {
		return ' ', '\t'
	}
	return byte(d), byte(d)
}

// filler completes the last chunk. It is a byte that no kernel looks for.
func (d Delimiter) filler() byte {
	if d == '0' {
		return '1'
	}
	return '0'
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// CountLines counts LF, CRLF and CR. Data must not end between a CR and its LF.
func CountLines(data []byte) int {
	lines := bytes.Count(data, []byte{'\n'})
	if returns := bytes.Count(data, []byte{'\r'}); returns > 0 {
		lines += returns - bytes.Count(data, []byte("\r\n"))
	}
	return lines
}

// index locates the separators, delimiters and line ends alike, that lie outside quotes.
type index struct {
	delimiter Delimiter
	// edges starts with 0, and then has the position just after each separator. A CR before an LF
	// is no separator, and stays in its field.
	edges         []uint32
	strays        []uint32 // positions of text that follows a closing quote
	records       int      // how many of the separators end lines
	quotedBreaks  bool     // a line end lies inside quotes
	ascii, hasNUL bool
	hasRare       bool // a return, a quote or a NUL

	chunks []chunk
	tail   [chunkBytes]byte
}

// build indexes data, which starts with a record.
func (x *index) build(data []byte, k *kernel) {
	whole := len(data) / chunkBytes
	x.chunks = slices.Grow(x.chunks[:0], whole+1)[:whole+1]
	for i := copy(x.tail[:], data[whole*chunkBytes:]); i < chunkBytes; i++ {
		x.tail[i] = x.delimiter.filler()
	}
	x.quotedBreaks, x.strays = false, x.strays[:0]
	if !x.classifyPlain(data, k) && !x.classify(data, k) {
		x.buildByBytes(data)
		return
	}
	room := 1 + len(x.chunks)*chunkBytes + flattenSlack
	x.edges = slices.Grow(x.edges[:0], room)[:room]
	x.edges[0] = 0
	x.edges = x.edges[:1+k.flatten(x.chunks, x.edges[1:])]
}

// classifyPlain finds the separators if data has no rare byte. After a block that had one, it does not try.
func (x *index) classifyPlain(data []byte, k *kernel) bool {
	whole := len(x.chunks) - 1
	if x.hasRare || x.delimiter == Spaces || whole == 0 {
		return false
	}
	lineFeeds, rare, nonASCII := k.classifyPlain(data, x.chunks[:whole], byte(x.delimiter))
	more, r, n := k.classifyPlain(x.tail[:], x.chunks[whole:], byte(x.delimiter))
	x.records, x.ascii, x.hasNUL = lineFeeds+more, nonASCII|n == 0, false
	return rare|r == 0
}

// classify finds the separators, unless some quote is out of place.
func (x *index) classify(data []byte, k *kernel) bool {
	whole := len(x.chunks) - 1
	delimiter, other := x.delimiter.bytes()
	lineFeeds, returns, quotes, nonASCII, nuls := k.classify(x.tail[:], x.chunks[whole:], delimiter, other)
	if whole > 0 {
		more, r, q, n, z := k.classify(data, x.chunks[:whole], delimiter, other)
		lineFeeds, returns, quotes, nonASCII, nuls = lineFeeds+more, returns|r, quotes|q, nonASCII|n, nuls|z
	}
	x.records, x.ascii, x.hasNUL, x.hasRare = lineFeeds, nonASCII == 0, nuls != 0, returns|quotes|nuls != 0
	if returns != 0 {
		x.addLoneReturns()
	}
	return quotes == 0 || x.delimiter == WholeLines || x.dropQuoted(len(data)%chunkBytes)
}

// addLoneReturns makes each CR that no LF follows a line end.
func (x *index) addLoneReturns() {
	chunks := x.chunks
	var following uint64
	for i := len(chunks) - 1; i >= 0; i-- {
		c := &chunks[i]
		lone := c.returns &^ (c.lineFeeds>>1 | following<<63)
		following = c.lineFeeds
		if lone != 0 {
			c.lineFeeds |= lone
			c.separators |= lone
			x.records += bits.OnesCount64(lone)
		}
	}
}

// dropQuoted clears the separators inside quotes. Counting quotes finds those only while every quote
// opens a field, closes one or is doubled, so it reports whether that is so.
func (x *index) dropQuoted(bytesInLastChunk int) bool {
	var inside, closing, wrong, lastWrong uint64
	mayOpen := uint64(1) << 63
	for i := range x.chunks {
		c := &x.chunks[i]
		inside = prefixParity(c.quotes) ^ uint64(int64(inside)>>63)
		afterClosing, afterMayOpen := closing>>63, mayOpen>>63
		closing = c.quotes &^ inside
		mayOpen = c.separators | closing
		wrong |= lastWrong
		lastWrong = c.quotes&inside&^(mayOpen<<1|afterMayOpen) |
			(closing<<1|afterClosing)&^(c.separators|c.returns|c.quotes)
		c.separators &^= inside
		if breaks := c.lineFeeds & inside; breaks != 0 {
			x.records -= bits.OnesCount64(breaks)
			x.quotedBreaks = true
		}
	}
	return wrong|lastWrong&(1<<bytesInLastChunk-1) == 0
}

// prefixParity sets each bit that has an odd number of set bits at or below it.
func prefixParity(mask uint64) uint64 {
	mask ^= mask << 1
	mask ^= mask << 2
	mask ^= mask << 4
	mask ^= mask << 8
	mask ^= mask << 16
	return mask ^ mask<<32
}

// buildByBytes is the general way to index: it also knows quotes in mid-field and space around quotes.
func (x *index) buildByBytes(data []byte) {
	const (
		beforeField = iota
		unquoted
		quoted
		justClosed
		closed
	)
	delimiter, other := x.delimiter.bytes()
	x.edges, x.strays, x.records, x.quotedBreaks = append(x.edges[:0], 0), x.strays[:0], 0, false
	state := beforeField
	for i := 0; i < len(data); i++ {
		b := data[i]
		endsLine := b == '\n' || b == '\r' && (i+1 == len(data) || data[i+1] != '\n')
		switch {
		case state == quoted:
			if b == '"' {
				state = justClosed
			}
			x.quotedBreaks = x.quotedBreaks || endsLine
		case endsLine || b == delimiter || b == other:
			if endsLine {
				x.records++
			}
			x.edges, state = append(x.edges, uint32(i+1)), beforeField
		case state == unquoted:
		case b == '"' && (state == beforeField || state == justClosed) && x.delimiter != WholeLines:
			state = quoted
		case b == ' ' || b == '\t' || b == '\r' || b == EndOfFile || b == 0:
			if state == justClosed {
				state = closed
			}
		case state != beforeField:
			x.strays, state = append(x.strays, uint32(i)), unquoted
		case bytes.HasPrefix(data[i:], []byte(BOM)):
			i += len(BOM) - 1
		default:
			state = unquoted
		}
	}
}
