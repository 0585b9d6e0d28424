package exec

import (
	"aerostat/shared/data/value"
	"aerostat/shared/exec/grouping"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
)

// write is a Write step. It counts the rows, and keeps those past a limit from its writer.
type write struct {
	writer operator.Operator
	// wanted is how many of the first rows can be within the limit, or plan.NoLimit.
	wanted int64
	result Written
	// groups is the writer of Groups, which lists its own segments.
	groups *grouping.PartialAggregator
}

func (r *Runner) newWrite(exchange int, parent *calc) *write {
	e, partitioning := r.exchange(exchange), r.task.Partitions[exchange]
	w, least := &write{wanted: plan.NoLimit}, max(partitioning.Least, 1)
	switch {
	case e.Kind == plan.Groups:
		w.groups = grouping.NewPartialAggregator(e, least, max(partitioning.Most, least), r.task.Memory, r.out)
		w.writer = w.groups
		r.memory.Track(w.groups)
	case e.Kind == plan.Hashed:
		w.writer = r.withTop(e, r.newHashedWriter(e, least, &w.result))
	case e.Kind != plan.Sorted:
		batches := r.newOrderedWriter(e, shuffle.PartitionID{}, &w.result)
		w.writer = batches
		r.memory.Track(batches)
	case e.Keyed:
		w.writer = r.newKeyedWriter(exchange, parent, &w.result)
	default:
		w.writer = r.newSortingWriter(e, &w.result)
	}
	if e.Kind == plan.Ordered || e.Presorted {
		w.wanted = e.LimitEnd()
	}
	r.writes = append(r.writes, w)
	return w
}

func (w *write) isFull() bool { return w.wanted != plan.NoLimit && w.result.Rows >= w.wanted }

// Push is part of Operator.
func (w *write) Push(batch *value.Batch) error {
	room := w.wanted - w.result.Rows
	w.result.Rows += int64(batch.Rows)
	switch {
	case w.wanted == plan.NoLimit || room >= int64(batch.Rows):
		return w.writer.Push(batch)
	case room <= 0:
		return nil
	}
	return w.writer.Push(&value.Batch{Pool: batch.Pool, Columns: batch.Columns, Rows: int(room)})
}

// Finish is part of Operator.
func (w *write) Finish() error { return w.writer.Finish() }

func (w *write) written() Written {
	if w.groups != nil {
		w.result.Segments, w.result.Totals = w.groups.Segments, w.groups.Totals
	}
	return w.result
}

// stream is a series of segments that fill a batch at a time. All of a task's writes share one object,
// so a segment waits in a buffer until it ends, unless nothing else could come between its records.
type stream struct {
	records, out *shuffle.Writer
	id           shuffle.PartitionID
	result       *Written
}

func (r *Runner) newStream(id shuffle.PartitionID, result *Written) *stream {
	s := &stream{records: r.out, out: r.out, id: id, result: result}
	if id.Partitions > 1 || len(r.fragment.Writes()) > 1 {
		s.records = shuffle.NewBuffer()
		r.memory.TrackEncoded(s)
	}
	return s
}

// Bytes is part of Holder.
func (s *stream) Bytes() int { return s.records.Length() }

// Spill ends the current segment.
func (s *stream) Spill() error {
	if s.records != s.out {
		s.records.MoveTo(s.out)
	}
	s.result.Segments = s.out.End(s.result.Segments, s.id)
	return s.out.Err()
}
