package exec

import (
	"cmp"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/exec/sorting"
	"aerostat/shared/plan"
)

// keyedWriter writes Sorted from groups, which come in its order.
type keyedWriter struct {
	encoder *sorting.Encoder
	stream  *stream
	// keyOf is set if the source has each row's key already encoded.
	keyOf func(row int) []byte
}

func (r *Runner) newKeyedWriter(exchange int, parent *calc, result *Written) *keyedWriter {
	e := r.exchange(exchange)
	w := &keyedWriter{encoder: sorting.NewFormat(plan.Types(e.Input), e.Order).NewEncoder(), stream: r.newStream(shuffle.PartitionID{}, result)}
	if r.keyUse.passed[exchange] {
		w.keyOf = func(row int) []byte { return r.merger.Key(parent.origin(row)) }
	}
	return w
}

// Push is part of Operator.
func (w *keyedWriter) Push(batch *value.Batch) error {
	if w.keyOf == nil {
		w.encoder.Write(w.stream.records, batch)
		return nil
	}
	for row := range batch.Rows {
		w.encoder.WriteKeyed(w.stream.records, w.keyOf(row), batch, row)
	}
	return nil
}

// Finish is part of Operator.
func (w *keyedWriter) Finish() error { return w.stream.Spill() }

// sortingWriter writes Sorted from rows in any order. For as long as they come in its own, they go straight to a run.
type sortingWriter struct {
	*sorting.Sorter
	limit  int64
	out    *shuffle.Writer
	result *Written

	first   *stream
	inOrder *sorting.RunWriter // of first, until that ends
}

func (r *Runner) newSortingWriter(e *plan.Exchange, result *Written) *sortingWriter {
	limit, format := e.LimitEnd(), sorting.NewFormat(plan.Types(e.Input), e.Order)
	w := &sortingWriter{Sorter: sorting.NewSorter(r.ctx, format, limit, r.memory), limit: limit, out: r.out, result: result}
	if limit == plan.NoLimit {
		w.first = r.newStream(shuffle.PartitionID{}, result)
		w.inOrder = format.NewRunWriter(w.first.records)
	}
	r.closers = append(r.closers, w.Close)
	r.memory.Track(w)
	return w
}

// Push is part of Operator.
func (w *sortingWriter) Push(batch *value.Batch) error {
	if w.inOrder != nil && w.inOrder.Continues(batch) {
		return w.inOrder.Write(batch)
	}
	return cmp.Or(w.endFirst(), w.Sorter.Push(batch))
}

func (w *sortingWriter) endFirst() error {
	if w.inOrder == nil {
		return nil
	}
	w.inOrder = nil
	return w.first.Spill()
}

// Spill writes a run to the exchange, unless later rows may yet push these past its limit.
func (w *sortingWriter) Spill() error {
	switch {
	case w.inOrder != nil:
		return nil
	case w.limit == plan.NoLimit:
		return w.Finish()
	}
	return w.Sorter.Spill()
}

// Finish is part of Operator.
func (w *sortingWriter) Finish() error {
	err := cmp.Or(w.endFirst(), w.WriteRun(w.out))
	w.result.Segments = w.out.End(w.result.Segments, shuffle.PartitionID{})
	return err
}
