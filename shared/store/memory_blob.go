package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"sort"
	"sync/atomic"
)

const (
	smallestSpill = 64 << 10
	largestChunk  = 256 << 10
)

// budget counts the bytes that blobs may still allocate. Small blobs can take it below zero.
type budget struct{ left atomic.Int64 }

func (b *budget) take(n int64, overdraw bool) bool {
	if b.left.Add(-n) >= 0 || overdraw {
		return true
	}
	b.left.Add(n)
	return false
}

// blob is an object's bytes, in chunks or else in a file. One writer appends to it and seals it;
// then it never changes, and lives until the store and every reader have dropped it.
type blob struct {
	budget     *budget
	references atomic.Int32
	size       int64

	chunks []chunk

	file   *os.File
	buffer *bufio.Writer // in front of file until sealed
	named  bool          // the system would not unlink the file while it is open
}

type chunk struct {
	offset int64
	data   []byte
}

func newBlob(b *budget) *blob {
	content := &blob{budget: b}
	content.hold()
	return content
}

func (b *blob) append(p []byte) error {
	for len(p) > 0 && b.file == nil {
		if b.room() == 0 && !b.grow(len(p)) {
			if err := b.spill(); err != nil {
				return fmt.Errorf("spill: %w", err)
			}
			break
		}
		n := min(len(p), b.room())
		last := &b.chunks[len(b.chunks)-1]
		last.data = append(last.data, p[:n]...)
		b.size += int64(n)
		p = p[n:]
	}
	if b.file == nil {
		return nil
	}
	b.size += int64(len(p))
	if _, err := b.buffer.Write(p); err != nil {
		return fmt.Errorf("spill: %w", err)
	}
	return nil
}

func (b *blob) room() int {
	if len(b.chunks) == 0 {
		return 0
	}
	last := b.chunks[len(b.chunks)-1].data
	return cap(last) - len(last)
}

// grow adds a chunk if the budget allows. Chunks grow with the blob, so a tiny one stays tiny.
func (b *blob) grow(wanted int) bool {
	size := min(max(int64(wanted), b.size), largestChunk)
	if !b.budget.take(size, b.size+int64(wanted) < smallestSpill) {
		return false
	}
	b.chunks = append(b.chunks, chunk{b.size, make([]byte, 0, size)})
	return true
}

// spill moves the blob to a file, unlinked at once so that a killed process leaves nothing.
func (b *blob) spill() error {
	file, err := os.CreateTemp("", "aerostat-spill-")
	if err != nil {
		return err
	}
	b.file, b.buffer = file, bufio.NewWriterSize(file, largestChunk)
	b.named = os.Remove(file.Name()) != nil
	for _, chunk := range b.chunks {
		if _, err := b.buffer.Write(chunk.data); err != nil {
			return err
		}
	}
	b.freeChunks()
	return nil
}

// seal ends the writing, and gives back the last chunk's unused room.
func (b *blob) seal() error {
	if buffer := b.buffer; buffer != nil {
		b.buffer = nil
		if err := buffer.Flush(); err != nil {
			return fmt.Errorf("spill: %w", err)
		}
	}
	if room := b.room(); room > 0 {
		last := &b.chunks[len(b.chunks)-1]
		last.data = append(make([]byte, 0, len(last.data)), last.data...)
		b.budget.left.Add(int64(room))
	}
	return nil
}

// ReadAt takes only ranges that lie inside the blob.
func (b *blob) ReadAt(p []byte, offset int64) (int, error) {
	if b.file != nil {
		n, err := b.file.ReadAt(p, offset)
		if err == io.EOF {
			err = io.ErrUnexpectedEOF
		}
		return n, err
	}
	n := 0
	first := sort.Search(len(b.chunks), func(i int) bool { return b.chunks[i].offset > offset }) - 1
	for i := first; n < len(p); i++ {
		n += copy(p[n:], b.chunks[i].data[offset+int64(n)-b.chunks[i].offset:])
	}
	return n, nil
}

func (b *blob) hold() { b.references.Add(1) }

func (b *blob) drop() error {
	if b.references.Add(-1) > 0 {
		return nil
	}
	b.freeChunks()
	if b.file == nil {
		return nil
	}
	err := b.file.Close()
	if b.named {
		err = errors.Join(err, os.Remove(b.file.Name()))
	}
	return err
}

func (b *blob) freeChunks() {
	for _, chunk := range b.chunks {
		b.budget.left.Add(int64(cap(chunk.data)))
	}
	b.chunks = nil
}
