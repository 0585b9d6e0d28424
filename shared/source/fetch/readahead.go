package fetch

import "io"

const (
	aheadBytes   = 512 << 10
	aheadBuffers = 4
)

// ReadAhead reads a costly stream, such as a decompressor, beside the work on what it has given.
// A head or a short stream is read in place.
type ReadAhead struct {
	source  io.Reader
	inPlace int

	current    filled
	unread     []byte
	full, free chan filled
	stop       chan struct{}
}

type filled struct {
	data []byte
	err  error
}

// NewReadAhead must be closed before anything else uses the source, or what it reads from.
func NewReadAhead(source io.Reader) *ReadAhead { return &ReadAhead{source: source} }

func (r *ReadAhead) Read(p []byte) (int, error) {
	if r.inPlace < aheadBytes {
		n, err := r.source.Read(p)
		r.inPlace += n
		if err != nil {
			r.inPlace, r.current.err = aheadBytes, err
		}
		return n, err
	}
	for len(r.unread) == 0 {
		switch {
		case r.current.err != nil:
			return 0, r.current.err
		case r.full == nil:
			r.start()
		default:
			r.free <- r.current
		}
		r.current = <-r.full
		r.unread = r.current.data
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *ReadAhead) start() {
	r.full, r.free, r.stop = make(chan filled, aheadBuffers), make(chan filled, aheadBuffers), make(chan struct{})
	for range aheadBuffers {
		r.free <- filled{data: make([]byte, aheadBytes)}
	}
	go func() {
		defer close(r.full)
		for next := (filled{}); next.err == nil; r.full <- next {
			select {
			case <-r.stop:
				return
			case next = <-r.free:
			}
			ahead := Lookahead{source: r.source, Head: next.data[:0]}
			if next.err = ahead.Extend(aheadBytes); ahead.Whole {
				next.err = io.EOF
			}
			next.data = ahead.Head
		}
	}()
}

// Close waits until the source is no longer being read.
func (r *ReadAhead) Close() {
	if r.full == nil {
		return
	}
	close(r.stop)
	for open := true; open; {
		_, open = <-r.full
	}
}
