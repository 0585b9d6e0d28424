// Package shuffle is the format of intermediate objects: segments of records, in checksummed blocks.
// A record is a sorted row or group, or a whole batch. See docs/architecture.md.
package shuffle

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"aerostat/shared/store"
)

const (
	blockBytes  = 64 << 10
	blockHeader = 8 // the length of the records, and the checksum of the segment up to their end
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Segment is a run of records in an object. Its writer's receipt lists it, so one ranged read fetches it.
type Segment struct {
	Object   string `json:"object"`
	Offset   int64  `json:"offset"`
	Length   int64  `json:"length"`
	Records  int64  `json:"records"` // rows or groups, even where a record is a batch
	Checksum uint32 `json:"checksum"`
	PartitionID
}

// Writer writes the segments of one object. The object comes into being with its first record.
type Writer struct {
	create  func() (store.Writer, error) // nil in a Buffer
	held    []*page                      // a Buffer's blocks
	object  store.Writer
	segment Segment
	block   []byte
	lastKey []byte
	err     error
}

// NewWriter returns a writer whose errors wait for Commit. Defer Discard.
func NewWriter(ctx context.Context, st store.Store, location string) *Writer {
	return &Writer{
		create:  func() (store.Writer, error) { return st.Create(ctx, location, store.Condition{}) },
		segment: Segment{Object: location},
		block:   make([]byte, blockHeader),
	}
}

// Add appends a record to the current segment. Sorted keys mostly start as the last one did, so a
// record has the length of that shared prefix, then the lengths and bytes of the rest and of the value.
func (w *Writer) Add(key, value []byte) {
	shared := min(SharedLength(w.lastKey, key), MostShared)
	w.lastKey = AppendShort(w.lastKey[:shared], key[shared:])
	record := AppendShort(w.Begin(), key[shared:])
	w.Finish(AppendShort(record, value), shared, len(record))
}

// Begin lets a caller that knows the shared prefix build a record in place. It appends the rest of the key and
// then the value to the result, and hands that to Finish. Such records and Add's do not mix in a segment.
func (w *Writer) Begin() []byte { return append(w.block, 0, 0, 0) }

// Finish takes the record, the length of its shared prefix, and how long it was before the value.
func (w *Writer) Finish(record []byte, shared, keyEnd int) {
	start := len(w.block)
	key, value := keyEnd-start-3, len(record)-keyEnd
	record[start], record[start+1], record[start+2] = byte(shared), byte(key), byte(value)
	if key|value >= 0x80 {
		record = slices.Replace(record, start+1, start+3, appendLengths(make([]byte, 0, 2*binary.MaxVarintLen64), key, value)...)
	}
	w.block = record
	w.segment.Records++
	if len(record) >= blockBytes {
		w.flush()
	}
}

// AddBatch appends a record with no key, which stands for that many rows, as a block of its own.
func (w *Writer) AddBatch(batch []byte, rows int) { w.AddKeyedBatch(nil, batch, rows) }

// AddKeyedBatch is AddBatch for batches that are to be merged.
func (w *Writer) AddKeyedBatch(key, batch []byte, rows int) {
	w.block = slices.Grow(w.block, 1+2*binary.MaxVarintLen64+len(key)+len(batch))
	w.block = appendRecord(append(w.block, 0), key, batch)
	w.segment.Records += int64(rows)
	w.flush()
}

// Length is the size of the current segment so far.
func (w *Writer) Length() int { return int(w.segment.Length) + len(w.block) - blockHeader }

func (w *Writer) flush() {
	if len(w.block) == blockHeader {
		return
	}
	w.segment.Checksum = crc32.Update(w.segment.Checksum, castagnoli, w.block[blockHeader:])
	w.segment.Length += int64(len(w.block))
	binary.LittleEndian.PutUint32(w.block, uint32(len(w.block)-blockHeader))
	binary.LittleEndian.PutUint32(w.block[4:], w.segment.Checksum)
	if w.create == nil {
		w.hold(w.block)
	} else {
		w.write(w.block)
	}
	w.block, w.lastKey = w.block[:blockHeader], w.lastKey[:0]
}

func (w *Writer) write(block []byte) {
	if w.object == nil && w.err == nil {
		w.object, w.err = w.create()
	}
	if w.err == nil {
		_, w.err = w.object.Write(block)
	}
}

// End closes the current segment, and appends it to a list unless it is empty.
func (w *Writer) End(segments []Segment, partition PartitionID) []Segment {
	w.flush()
	done := w.segment
	done.PartitionID = partition
	w.segment = Segment{Object: done.Object, Offset: done.Offset + done.Length}
	if done.Records == 0 {
		return segments
	}
	return append(segments, done)
}

// Err is the first error so far, for a caller that would rather not work on in vain.
func (w *Writer) Err() error { return w.err }

// Commit makes the object visible.
func (w *Writer) Commit() error {
	if w.err == nil && w.object != nil {
		_, w.err = w.object.Commit()
	}
	return w.err
}

// Discard drops the object, unless it was committed.
func (w *Writer) Discard() {
	if w.object != nil {
		w.object.Discard()
	}
}
