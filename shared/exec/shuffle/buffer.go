package shuffle

import "sync"

// page is a part of a buffered segment. Pages are used again, since fresh memory costs more than filling it.
type page struct {
	length int
	bytes  [pageBytes]byte
}

const pageBytes = 16<<10 - 8

var sparePages = sync.Pool{New: func() any { return new(page) }}

// NewBuffer returns a writer that keeps one segment in memory until MoveTo, so that several can be filled at once.
func NewBuffer() *Writer { return &Writer{block: make([]byte, blockHeader)} }

func (w *Writer) hold(block []byte) {
	for len(block) > 0 {
		if len(w.held) == 0 || w.held[len(w.held)-1].length == pageBytes {
			w.held = append(w.held, sparePages.Get().(*page))
		}
		last := w.held[len(w.held)-1]
		copied := copy(last.bytes[last.length:], block)
		last.length, block = last.length+copied, block[copied:]
	}
}

// MoveTo empties a buffer into the current segment of out, which must have no record yet and can take no more.
func (w *Writer) MoveTo(out *Writer) {
	w.flush()
	for _, p := range w.held {
		out.write(p.bytes[:p.length])
		p.length = 0
		sparePages.Put(p)
	}
	out.segment.Length, out.segment.Records, out.segment.Checksum = w.segment.Length, w.segment.Records, w.segment.Checksum
	w.held, w.segment = nil, Segment{}
}
