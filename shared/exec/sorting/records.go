package sorting

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// Encoder writes a record for each row: its key, and as the value its other columns. That is the form of groups,
// which need no sorting, and whose keys are bytes already.
type Encoder struct {
	*Format
	key, last, value []byte
	ends             []int // of each part of last
}

// NewEncoder returns an encoder.
func (f *Format) NewEncoder() *Encoder { return &Encoder{Format: f, ends: make([]int, len(f.keys))} }

// Write adds a batch's rows to the current segment.
func (e *Encoder) Write(out *shuffle.Writer, batch *value.Batch) {
	for row := range batch.Rows {
		e.key, e.last = e.last[:0], e.key
		start := 0
		for i := range e.keys {
			k := &e.keys[i]
			if column := batch.Columns[k.column]; row > 0 && column[row] == column[row-1] {
				e.key = shuffle.AppendShort(e.key, e.last[start:e.ends[i]])
			} else {
				e.key = k.append(e.key, batch.Pool, column[row])
			}
			start, e.ends[i] = e.ends[i], len(e.key)
		}
		e.WriteKeyed(out, e.key, batch, row)
	}
}

// WriteKeyed adds one row whose key is already encoded.
func (e *Encoder) WriteKeyed(out *shuffle.Writer, key []byte, batch *value.Batch, row int) {
	e.value = e.value[:0]
	for _, column := range e.others {
		e.value = batch.Pool.Append(e.value, e.types[column], batch.Columns[column][row])
	}
	out.Add(key, e.value)
}

// Records is some consecutive rows, still encoded.
type Records struct {
	data            []byte // each row's key, and then its value
	starts, keyEnds []int
}

// Add copies a record, and reports whether there are now enough for a batch.
func (r *Records) Add(key, value []byte) (full bool) {
	r.starts, r.data = append(r.starts, len(r.data)), append(r.data, key...)
	r.keyEnds = append(r.keyEnds, len(r.data))
	r.data = shuffle.AppendShort(r.data, value)
	return len(r.keyEnds) >= operator.BatchRows || len(r.data) >= operator.BatchBytes
}

// Len is the number of rows.
func (r *Records) Len() int { return len(r.keyEnds) }

var spareRecords = sync.Pool{New: func() any { return new(Records) }}

// NewRecords returns empty records.
func NewRecords() *Records { return spareRecords.Get().(*Records) }

// Release lets NewRecords use the memory again.
func (r *Records) Release() {
	r.data, r.starts, r.keyEnds = r.data[:0], r.starts[:0], r.keyEnds[:0]
	spareRecords.Put(r)
}

// RecordDecoder keeps memory from one batch to the next. Its zero value is ready.
type RecordDecoder struct {
	batch value.Batch
	// By row: where its next column starts, and whether all its keys so far are the last row's.
	starts  []int
	repeats []bool
	scratch []byte
}

// Decode gives the records' rows, which are valid until the next call. A column at a time, the processor foresees its branches.
func (d *RecordDecoder) Decode(f *Format, pool *value.Pool, records *Records) *value.Batch {
	rows, data := records.Len(), records.data
	d.batch = value.Batch{Pool: pool, Columns: value.Resized(d.batch.Columns, len(f.types)), Rows: rows}
	for i, column := range d.batch.Columns {
		d.batch.Columns[i] = value.Sized(column, rows)
	}
	d.starts, d.repeats = append(d.starts[:0], records.starts...), value.Sized(d.repeats, rows)
	for row := range d.repeats {
		d.repeats[row] = row > 0
	}
	for i := range f.keys {
		d.decodeKey(&f.keys[i], records)
	}
	for _, i := range f.others {
		column := d.batch.Columns[i]
		for row, start := range d.starts {
			v, rest := pool.Read(f.types[i], data[start:])
			column[row], d.starts[row] = v, len(data)-len(rest)
		}
	}
	return &d.batch
}

func (d *RecordDecoder) decodeKey(k *key, records *Records) {
	column, pool := d.batch.Columns[k.column], d.batch.Pool
	var last []byte
	for row, start := range d.starts {
		src := records.data[start:records.keyEnds[row]]
		d.repeats[row] = d.repeats[row] && bytes.HasPrefix(src, last) // sorted keys mostly start as the last row's do
		if d.repeats[row] {
			column[row] = column[row-1]
		} else {
			v, rest := k.read(pool, src, &d.scratch)
			column[row], last = v, src[:len(src)-len(rest)]
		}
		d.starts[row] += len(last)
	}
}

var errLimit = errors.New("the limit is reached")

// MergeRecords visits the first limit records of some runs that an Encoder wrote, or all for plan.NoLimit.
func MergeRecords(ctx context.Context, st store.Store, runs []shuffle.Segment, limit int64, visit shuffle.Visit) error {
	if limit == plan.NoLimit {
		return shuffle.Merge(ctx, st, runs, shuffle.PartitionID{}, visit)
	}
	err := shuffle.Merge(ctx, st, runs, shuffle.PartitionID{}, func(key, value []byte) error {
		if limit == 0 {
			return errLimit
		}
		limit--
		return visit(key, value)
	})
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}
