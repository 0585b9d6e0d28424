package store

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"time"
)

// Open implements Store. A small or Sequential range is one GET. A large one is several, which run ahead of
// the caller in parallel, into at most 96 MiB, once it has had to wait for them. Either way, all bytes are of one version.
func (s *S3) Open(ctx context.Context, location string, part Range) (io.ReadCloser, Object, error) {
	at, err := parseAddress(location)
	if err == nil && at.isFolder() {
		err = part.missing()
	}
	if err := cmp.Or(err, part.validate()); err != nil {
		return nil, Object{}, failure("read", location, err)
	}

	// The first request goes alone, because its reply gives the size and the version for the rest.
	first := part
	if !part.Sequential && (part.Length == 0 || part.Length > s.tuning.pieceSize) {
		first.Length = s.tuning.pieceLength(0)
	}
	start, end := first.Within(toEnd)
	head, began := s.newStream(ctx, at, start, end, part.Version), time.Now()
	if err := head.connect(); err != nil {
		return nil, Object{}, err
	}
	_, end = part.Within(head.object.Size)
	if head.end == end || head.rangeIgnored {
		head.end = end // a server that ignores ranges is already sending it all
		return head, head.object, nil
	}
	return head.readAhead(head.end, end, time.Since(began)), head.object, nil
}

// readAhead returns a reader of the stream, and then of a range.
func (s *s3Stream) readAhead(start, end int64, waited time.Duration) *readAhead {
	reader := &readAhead{store: s.store, at: s.at, version: s.version, head: s, next: start, end: end, slack: s.store.tuning.slack}
	reader.ctx, reader.cancel = context.WithCancel(s.ctx)
	reader.account(0, waited)
	return reader
}

// account starts the parallel requests once one connection has kept the caller waiting. A server that is quick
// enough never does, and then buffers would only cost memory and a copy.
func (r *readAhead) account(bytes int, waited time.Duration) {
	const nanosecondsPerByte = 2 // five times the speed of a connection to S3
	r.slack = min(r.slack+time.Duration(bytes*nanosecondsPerByte), 4*r.store.tuning.slack) - waited
	for r.slack <= 0 && len(r.queue) < r.store.tuning.pieces && r.next < r.end {
		r.fetchNext()
	}
}

// pieceLength makes a read's first pieces short. That keeps later requests staggered too: equal ones
// would all end together, and leave the network idle while their successors await replies.
func (t *s3Tuning) pieceLength(index int) int64 {
	return t.pieceSize * int64(min(index+2, t.pieces+1)) / int64(t.pieces+1)
}

// nextLength shrinks the last pieces, or a long one would finish alone, at one connection's speed.
func (t *s3Tuning) nextLength(index int, left int64) int64 {
	return min(t.pieceLength(index), max(left/3, t.pieceLength(0)), left)
}

// RequestsToRead is how many GETs a range of an S3 object takes, when none fails.
func RequestsToRead(length int64) (requests int) {
	if length <= defaultS3Tuning.pieceSize {
		return 1
	}
	for ; length > 0; requests++ {
		length -= defaultS3Tuning.nextLength(requests, length)
	}
	return requests
}

// readAhead streams the head of a range while the pieces after it arrive in buffers.
type readAhead struct {
	ctx     context.Context
	cancel  context.CancelFunc
	store   *S3
	at      address
	version string

	head      *s3Stream // nil once the pieces have taken over
	queue     []*piece  // in the object's order
	fetched   int
	next, end int64 // what no piece covers yet
	// slack is how much longer the caller may wait for the head before pieces are fetched.
	slack time.Duration
	err   error
}

// piece belongs to its goroutine until done is closed.
type piece struct {
	buffer *[]byte
	unread []byte
	err    error
	done   chan struct{}
}

func (r *readAhead) nextStream() *s3Stream {
	r.fetched++
	length := r.store.tuning.nextLength(r.fetched, r.end-r.next)
	stream := r.store.newStream(r.ctx, r.at, r.next, r.next+length, r.version)
	r.next += length
	return stream
}

func (r *readAhead) fetchNext() {
	if r.next == r.end {
		return
	}
	stream := r.nextStream()
	buffer, ok := r.store.buffers.Get().(*[]byte)
	if !ok {
		buffer = new(make([]byte, r.store.tuning.pieceSize))
	}
	p := &piece{buffer: buffer, unread: (*buffer)[:stream.end-stream.offset], done: make(chan struct{})}
	r.queue = append(r.queue, p)
	go func() {
		defer close(p.done)
		defer release(stream)
		_, p.err = io.ReadFull(stream, p.unread)
	}()
}

func (r *readAhead) Read(p []byte) (int, error) {
	if err := cmp.Or(r.err, r.ctx.Err()); err != nil {
		return 0, err
	}
	for r.head != nil {
		began := time.Now()
		n, err := r.head.Read(p)
		if !errors.Is(err, io.EOF) {
			r.account(n, time.Since(began))
			return n, err
		}
		r.head = nil
		if len(r.queue) == 0 && r.next < r.end {
			r.head = r.nextStream()
		}
	}
	if len(r.queue) == 0 {
		return 0, io.EOF
	}
	first := r.queue[0]
	<-first.done
	if first.err != nil {
		return 0, first.err
	}
	n := copy(p, first.unread)
	if first.unread = first.unread[n:]; len(first.unread) == 0 {
		r.store.buffers.Put(first.buffer)
		r.queue = r.queue[1:]
		r.fetchNext()
	}
	return n, nil
}

func (r *readAhead) Close() error {
	r.cancel()
	if r.head != nil {
		release(r.head)
	}
	for _, p := range r.queue {
		<-p.done
		r.store.buffers.Put(p.buffer)
	}
	r.head, r.queue, r.err = nil, nil, fs.ErrClosed
	return nil
}
