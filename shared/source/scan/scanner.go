package scan

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const (
	// BlockBytes keeps a block, its index and its columns inside the processor's cache.
	BlockBytes = 128 << 10
	// MaxRecordBytes is the length of the longest record.
	MaxRecordBytes = 16 << 20
	// Padding is how many bytes can be loaded past the end of a block's data.
	Padding = 64
	// lookaheadBytes is how far past a record Block.After sees.
	lookaheadBytes = 1 << 10
)

// Why no record can be read at the scanner's offset.
var (
	ErrUnclosedQuote = errors.New("a quote opens in this row and is never closed")
	ErrLongQuote     = errors.New("a quote opens in this row and is not closed within 16 MiB, the limit for a record")
	ErrLongRecord    = errors.New("this row is longer than 16 MiB, the limit for a record")
)

// Block is a run of whole records. It is valid until the scanner's next call.
type Block struct {
	index
	Data  []byte // with at least Padding bytes of spare capacity
	Lines int    // line ends, those inside quotes too
	// unread is Data and what has been read past it.
	unread []byte
}

// After returns the bytes that follow a position in Data, up to a number that does not depend on where the block ends.
func (b *Block) After(position int) []byte {
	return b.unread[min(position, len(b.unread)):min(position+lookaheadBytes, len(b.unread))]
}

// ASCII reports whether every character of the block is sure to be one byte.
func (b *Block) ASCII() bool { return b.ascii }

// MayHaveNUL is false if no byte of the block is zero.
func (b *Block) MayHaveNUL() bool { return b.hasNUL }

// Scanner reads the records that start in a range of a stream. Its zero value is ready for Reset.
type Scanner struct {
	source        io.Reader
	blockBytes    int
	offset, limit int64
	buffer        []byte
	start, end    int // the unread part of the buffer
	exhausted     bool
	block         Block
}

// Reset starts on a source that is at offset. The last record is the last that starts before limit.
func (s *Scanner) Reset(source io.Reader, delimiter Delimiter, offset, limit int64) {
	s.source, s.offset, s.limit, s.blockBytes = source, offset, limit, BlockBytes
	s.start, s.end, s.exhausted = 0, 0, false
	s.block.delimiter = delimiter
}

// Offset is where the next record starts.
func (s *Scanner) Offset() int64 { return s.offset }

// SkipLine moves past the next line end, knowing nothing of quotes, or to the limit if that comes first.
func (s *Scanner) SkipLine() (found bool, err error) {
	for s.offset < s.limit {
		window, last, err := s.window(s.blockBytes)
		if err != nil {
			return false, err
		}
		if length := LineLength(window); length > 0 {
			s.consume(length)
			return s.offset < s.limit, nil
		}
		if s.consume(len(window)); last {
			break
		}
	}
	return false, nil
}

// LineLength is the length of data's first line with its end, or 0 if it has no end.
func LineLength(data []byte) int {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")) {
		end++
	}
	return end + 1
}

// Next returns the next block, or io.EOF after the last.
func (s *Scanner) Next() (*Block, error) {
	if s.offset >= s.limit {
		return nil, io.EOF
	}
	const longestWindow = MaxRecordBytes + len("\r\n")
	b := &s.block
	for size := s.blockBytes; ; size = min(4*size, longestWindow) {
		window, last, err := s.window(size)
		if err != nil {
			return nil, err
		}
		if last && len(window) == 0 {
			return nil, io.EOF
		}
		present := len(window)
		if last && !isLineEnd(window[present-1]) {
			window = append(window, '\n')
		}
		b.build(window, &kernels[0])
		switch {
		case b.records > 0:
			b.keepRecordsBefore(window, int(min(s.limit-s.offset, int64(s.blockBytes))))
			b.unread = s.buffer[s.start:s.end]
			s.consume(min(len(b.Data), present))
			return b, nil
		case last:
			return nil, ErrUnclosedQuote
		case size == longestWindow && b.quotedBreaks:
			return nil, ErrLongQuote
		case size == longestWindow:
			return nil, ErrLongRecord
		}
	}
}

// keepRecordsBefore cuts the block after the last whole record that starts before limit.
func (b *Block) keepRecordsBefore(window []byte, limit int) {
	endsRecord := func(i int) bool { return isLineEnd(window[b.edges[i]-1]) }
	last := len(b.edges) - 1
	for !endsRecord(last) {
		last--
	}
	for i := last - 1; i > 0 && int(b.edges[i]) >= limit; i-- {
		if endsRecord(i) {
			last = i
			b.records--
		}
	}
	b.edges = b.edges[:last+1]
	b.Data = window[:b.edges[last]]
	if b.Lines = b.records; b.quotedBreaks {
		b.Lines = CountLines(b.Data)
	}
}

// window returns up to size unread bytes, and whether they are the stream's last.
// It holds back a final CR, which an LF may follow.
func (s *Scanner) window(size int) (window []byte, last bool, err error) {
	if s.end-s.start < size+lookaheadBytes && !s.exhausted {
		if err := s.fill(size + lookaheadBytes); err != nil {
			return nil, false, err
		}
	}
	window = s.buffer[s.start:min(s.end, s.start+size)]
	last = s.exhausted && s.start+len(window) == s.end
	if !last && window[len(window)-1] == '\r' {
		window = window[:len(window)-1]
	}
	return window, last, nil
}

func (s *Scanner) fill(size int) error {
	s.end = copy(s.buffer, s.buffer[s.start:s.end])
	s.start = 0
	if room := size + 1 + Padding; len(s.buffer) < room {
		s.buffer = slices.Grow(s.buffer[:s.end], room-s.end)[:room]
	}
	// Not io.ReadFull, whose error for a short read is the one that a truncated archive gives.
	for s.end < size && !s.exhausted {
		n, err := s.source.Read(s.buffer[s.end:size])
		s.end += n
		if s.exhausted = err == io.EOF; err != nil && !s.exhausted {
			return err
		}
	}
	return nil
}

func (s *Scanner) consume(n int) {
	s.start += n
	s.offset += int64(n)
}
