package sorting

import (
	"bytes"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
)

// A merge holds about one batch of each run, so a run's batches are kept to these sizes.
const (
	runBatchCells = 16 << 10
	runBatchBytes = 64 << 10
)

// RunWriter writes rows that come in order as a run of batches. Each batch is a record, whose key is its first row's.
type RunWriter struct {
	format       *Format
	out          *shuffle.Writer
	rows         int // that the next batch may have
	encoder      columnar.Encoder
	part         value.Batch
	key, encoded []byte
	// last is the key of the last row.
	last []byte
}

// NewRunWriter writes to the current segment of out.
func (f *Format) NewRunWriter(out *shuffle.Writer) *RunWriter {
	return &RunWriter{format: f, out: out, rows: f.mostBatchRows()}
}

func (f *Format) mostBatchRows() int {
	const fewest = 64
	return min(max(runBatchCells/max(len(f.types), 1), fewest), operator.BatchRows)
}

// Continues reports whether a batch's rows are in order, and come after those that were written.
func (w *RunWriter) Continues(batch *value.Batch) bool {
	w.key = w.format.appendKey(w.key[:0], batch, 0)
	return bytes.Compare(w.last, w.key) <= 0 && isInOrder(batch, w.format.keys)
}

// Write takes the next rows, of which there must be some.
func (w *RunWriter) Write(batch *value.Batch) error {
	for from := 0; from < batch.Rows; {
		rows := min(w.rows, batch.Rows-from)
		w.encoded = w.encoder.Append(w.encoded[:0], w.format.types, columnar.Slice(&w.part, batch, from, from+rows))
		switch {
		case len(w.encoded) > 2*runBatchBytes && rows > 1:
			w.rows = max(rows*runBatchBytes/len(w.encoded), 1)
			continue
		case len(w.encoded) < runBatchBytes/2:
			w.rows = min(2*w.rows, w.format.mostBatchRows())
		}
		w.key = w.format.appendKey(w.key[:0], batch, from)
		w.out.AddKeyedBatch(w.key, w.encoded, rows)
		from += rows
	}
	w.last = w.format.appendKey(w.last[:0], batch, batch.Rows-1)
	return w.out.Err()
}
