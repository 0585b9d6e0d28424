package exec

import (
	"cmp"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/exec/sorting"
	"aerostat/shared/plan"
)

const (
	// segmentBytes ends a segment, so that later tasks can share them out, and so that buffers stay small.
	segmentBytes = 8 << 20
	// fewestRows is the size from which a batch's dictionaries and headers weigh little.
	fewestRows = operator.BatchRows / 2
	// The rows that wait for their partitions' batches should fit in the processor's cache, unless that leaves each very few.
	stagedBytes, fewestStaged = 2 << 20, 256
)

// batchEncoder writes batches to streams, and ends their segments.
type batchEncoder struct {
	types   []value.Type
	encoder columnar.Encoder
	encoded []byte
}

func (w *batchEncoder) encode(s *stream, batch *value.Batch) error {
	w.encoded = w.encoder.Append(w.encoded[:0], w.types, batch)
	s.records.AddBatch(w.encoded, batch.Rows)
	if s.records.Length() < segmentBytes {
		return nil
	}
	return s.Spill()
}

// orderedWriter writes Ordered, or Hashed with one partition. Short batches are joined.
type orderedWriter struct {
	batchEncoder
	stream *stream
	staged columnar.Buffer
}

func (r *Runner) newOrderedWriter(e *plan.Exchange, id shuffle.PartitionID, result *Written) *orderedWriter {
	return &orderedWriter{batchEncoder: batchEncoder{types: plan.Types(e.Input)}, stream: r.newStream(id, result)}
}

// Push is part of Operator.
func (w *orderedWriter) Push(batch *value.Batch) error {
	if w.staged.Rows == 0 && batch.Rows >= fewestRows {
		return w.encode(w.stream, batch)
	}
	w.staged.Append(batch, 0, batch.Rows)
	if w.staged.Rows < fewestRows {
		return nil
	}
	return w.Spill()
}

// Bytes is part of Holder.
func (w *orderedWriter) Bytes() int { return w.staged.Bytes() }

// Spill encodes the staged rows.
func (w *orderedWriter) Spill() error {
	if w.staged.Rows == 0 {
		return nil
	}
	defer w.staged.Reset()
	return w.encode(w.stream, &w.staged.Batch)
}

// Finish is part of Operator.
func (w *orderedWriter) Finish() error { return cmp.Or(w.Spill(), w.stream.Spill()) }

// hashedWriter writes Hashed with several partitions.
type hashedWriter struct {
	batchEncoder
	*columnar.Partitioner
	keys    int
	hasher  columnar.Hasher
	streams []*stream // by partition
}

// batchWriter holds rows until they make a batch.
type batchWriter interface {
	operator.Operator
	operator.Holder
}

func (r *Runner) newHashedWriter(e *plan.Exchange, partitions int, result *Written) batchWriter {
	if e.Keys == 0 || partitions == 1 {
		return r.newOrderedWriter(e, shuffle.PartitionID{Partitions: 1}, result)
	}
	w := &hashedWriter{batchEncoder: batchEncoder{types: plan.Types(e.Input)}, keys: e.Keys}
	for partition := range partitions {
		w.streams = append(w.streams, r.newStream(shuffle.PartitionID{Partition: partition, Partitions: partitions}, result))
	}
	staged := max(stagedBytes, 8*fewestStaged*partitions*len(w.types))
	w.Partitioner = columnar.NewPartitioner(partitions, len(w.types), min(staged, r.memory.Budget()/8),
		func(partition int, batch *value.Batch) error { return w.encode(w.streams[partition], batch) })
	return w
}

// Push is part of Operator.
func (w *hashedWriter) Push(batch *value.Batch) error {
	partitions := w.hasher.Hash(batch, w.types[:w.keys])
	for row, hash := range partitions {
		partitions[row] = uint64(columnar.PartitionOf(hash, len(w.streams)))
	}
	return w.Add(batch, partitions)
}

// Spill is part of Holder.
func (w *hashedWriter) Spill() error { return w.Flush() }

// Finish is part of Operator.
func (w *hashedWriter) Finish() error {
	err := w.Flush()
	for i := 0; err == nil && i < len(w.streams); i++ {
		err = w.streams[i].Spill()
	}
	return err
}

// withTop has a writer of Hashed get only the rows that can be among the first of their key.
func (r *Runner) withTop(e *plan.Exchange, w batchWriter) operator.Operator {
	defer r.memory.Track(w) // last, since a Top spills into it
	if e.Top == 0 {
		return w
	}
	top := sorting.NewTop(plan.Types(e.Input), e.Keys, e.Order, e.Top, w)
	r.memory.Track(top)
	return top
}
