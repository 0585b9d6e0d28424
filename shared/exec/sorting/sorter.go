// Package sorting puts rows in order: by radix in memory, and past that by merging sorted runs.
package sorting

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"sync"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// mostRuns is how many spilled runs are merged at once.
const mostRuns = 128

// Sorter is an Operator that gives its rows in order when it finishes, and a Holder that spills to temporary files.
type Sorter struct {
	// Next gets the rows from Finish, in any pool.
	Next operator.Operator

	*rowSorter
	ctx    context.Context // of the task, since an Operator's methods take none
	format *Format
	memory *operator.Memory
	limit  int64
	cutoff *cutoff

	spills      *store.Memory
	runs        []shuffle.Segment
	spilledRows int64
	written     int // runs, which names the next
}

// spareSorters passes memory from one task to the next, since fresh pages cost as much as sorting the rows in them.
var spareSorters = sync.Pool{New: func() any { return new(rowSorter) }}

// NewSorter returns a sorter that keeps the first limit rows, or all for plan.NoLimit. The caller must Close it.
func NewSorter(ctx context.Context, format *Format, limit int64, memory *operator.Memory) *Sorter {
	return &Sorter{rowSorter: spareSorters.Get().(*rowSorter), ctx: ctx, format: format, memory: memory, limit: limit}
}

// Expect makes room for the rows to come, as far as the budget would hold them, which spares copying them as they grow.
func (s *Sorter) Expect(rows int64) {
	const wordBytes = 8
	rows = min(rows, int64(s.memory.Budget()/2/wordBytes/max(len(s.format.types), 1)))
	s.held.Columns = value.Resized(s.held.Columns, len(s.format.types))
	for i, column := range s.held.Columns {
		s.held.Columns[i] = value.Sized(column, int(rows))[:0]
	}
}

// Push is part of Operator.
func (s *Sorter) Push(batch *value.Batch) error {
	switch {
	case s.limit == 0:
	case s.cutoff == nil:
		s.held.Append(batch, 0, batch.Rows)
	default:
		s.rows = s.cutoff.appendEarlier(s.rows[:0], batch)
		s.held.Gather(batch, s.rows)
	}
	if s.limit > 0 && s.held.Rows >= operator.BatchRows && int64(s.held.Rows/2) >= s.limit {
		s.dropPastLimit()
	}
	return nil
}

func (s *Sorter) dropPastLimit() {
	s.sort(s.format.keys, s.limit)
	s.tighten(s.format.appendKey(nil, &s.held.Batch, s.held.Rows-1))
}

// tighten takes a key that limit rows are known not to come after.
func (s *Sorter) tighten(key []byte) {
	if s.cutoff == nil || bytes.Compare(key, s.cutoff.encoded) < 0 {
		s.cutoff = newCutoff(s.format.keys, bytes.Clone(key))
	}
}

// Bytes is part of Holder.
func (s *Sorter) Bytes() int {
	const rankBytes = 8
	return s.held.Bytes() + s.held.Rows*(sortBytes+rankBytes*len(s.format.keys))
}

func (s *Sorter) writeHeld(out *shuffle.Writer) error {
	defer s.held.Reset()
	s.sort(s.format.keys, s.limit)
	return s.visit(0, s.format.NewRunWriter(out).Write)
}

// Spill is part of Holder.
func (s *Sorter) Spill() error {
	if s.held.Rows == 0 {
		return nil
	}
	if err := s.addRun(s.writeHeld); err != nil || s.limit == plan.NoLimit || s.spilledRows/2 < s.limit {
		return err
	}
	return s.mergeFirst(len(s.runs)) // most of the spilled rows are past the limit
}

// mergeFirst replaces the first few runs by one.
func (s *Sorter) mergeFirst(count int) error {
	merged := s.runs[:count]
	s.runs = s.runs[count:]
	err := s.addRun(func(out *shuffle.Writer) error {
		w, rows := s.format.NewRunWriter(out), int64(0)
		return s.format.MergeRuns(s.ctx, s.spills, merged, s.limit, func(batch *value.Batch) error {
			rows += int64(batch.Rows)
			if rows == s.limit {
				s.tighten(s.format.appendKey(nil, batch, batch.Rows-1))
			}
			return w.Write(batch)
		})
	})
	for _, run := range merged {
		s.spilledRows -= run.Records
		err = cmp.Or(err, s.spills.Delete(s.ctx, run.Object))
	}
	return err
}

func (s *Sorter) addRun(write func(*shuffle.Writer) error) error {
	if s.spills == nil {
		s.spills = store.NewMemory(int64(s.memory.Budget() / 8))
	}
	s.written++
	out := shuffle.NewWriter(s.ctx, s.spills, fmt.Sprintf("mem://run-%d", s.written))
	defer out.Discard()
	if err := write(out); err != nil {
		return err
	}
	s.runs = out.End(s.runs, shuffle.PartitionID{})
	s.spilledRows += s.runs[len(s.runs)-1].Records
	return out.Commit()
}

// WriteRun empties the sorter into the current segment of out. It can then take more rows.
func (s *Sorter) WriteRun(out *shuffle.Writer) error {
	if len(s.runs) == 0 {
		return s.writeHeld(out)
	}
	return s.mergeAll(s.format.NewRunWriter(out).Write)
}

func (s *Sorter) mergeAll(visit func(*value.Batch) error) error {
	defer s.dropRuns()
	err := s.Spill()
	*s.rowSorter = rowSorter{}
	for err == nil && len(s.runs) > mostRuns {
		err = s.mergeFirst(min(mostRuns, len(s.runs)-mostRuns+1))
	}
	if err != nil {
		return err
	}
	return s.format.MergeRuns(s.ctx, s.spills, s.runs, s.limit, visit)
}

// Finish is part of Operator. Rows that were never spilled stay in the pool that they came in, whatever
// the task's pool has become, and their memory is reserved.
func (s *Sorter) Finish() error {
	visit := s.visitHeld
	if len(s.runs) > 0 {
		visit = s.mergeAll
	}
	if err := visit(s.Next.Push); err != nil {
		return err
	}
	return s.Next.Finish()
}

func (s *Sorter) visitHeld(visit func(*value.Batch) error) error {
	s.sort(s.format.keys, s.limit)
	s.memory.Reserve(s.held.Bytes() + sortBytes*s.held.Rows)
	return s.visit(0, visit)
}

// Close frees the temporary files, and the memory.
func (s *Sorter) Close() {
	s.dropRuns()
	if s.rowSorter != nil && s.capacity() <= s.memory.Budget()/4 {
		s.held.Batch, s.part = value.Batch{Columns: s.held.Columns}, value.Batch{}
		spareSorters.Put(s.rowSorter)
	}
	s.rowSorter = nil
}

func (s *Sorter) dropRuns() {
	if s.spills != nil {
		_ = s.spills.Close() // they hold nothing that is still wanted
	}
	s.spills, s.runs, s.spilledRows = nil, nil, 0
}
