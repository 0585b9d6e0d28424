package exec

import (
	"context"
	"errors"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/expr"
	"aerostat/shared/exec/grouping"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
	"aerostat/shared/source"
	"aerostat/shared/store"
)

// placeBits is how much of a place counts a task's rows. The task's number is above them.
const placeBits = 40

// MostTasks is the highest number of a task that a place can hold.
const MostTasks = 1<<(62-placeBits) - 1

// Runner is a task under way.
type Runner struct {
	ctx      context.Context // of the task, since an Operator's methods take none
	store    store.Store
	task     Task
	fragment *plan.Fragment
	out      *shuffle.Writer

	memory      *operator.Memory
	conversions *expr.Conversions
	root        *entry
	writes      []*write
	windows     []*windowStep
	closers     []func()

	// merger and keyUse are set for FromGroups.
	merger *grouping.Merger
	keyUse keyUse

	rows   int64 // taken from the source
	places []value.Value
	placed value.Batch
}

// Start readies a task for its source's batches. Defer Close. The caller commits out.
func Start(ctx context.Context, st store.Store, task Task, out *shuffle.Writer) (*Runner, error) {
	r := &Runner{
		ctx: ctx, store: st, task: task, fragment: &task.Program.Fragments[task.Fragment], out: out,
		memory: operator.NewMemory(task.Memory), conversions: expr.NewConversions(task.Formats),
	}
	from := &r.fragment.Source
	if from.Kind == plan.FromGroups {
		e := r.exchange(from.Exchanges[0])
		r.merger, r.keyUse = grouping.NewMerger(e, r.Pool, task.Memory*3/4), r.findKeyUse(e.Keys)
	}
	var err error
	r.root, err = r.newEntry(r.fragment.Steps, from.Output)
	if err != nil {
		r.Close()
		return nil, err
	}
	r.memory.PoolsOutlive = from.Kind != plan.FromFiles // a scan has no window, and keeps no rows of its own
	if from.Kind == plan.FromGroups {
		r.root.named = from.Output[:r.exchange(from.Exchanges[0]).Keys]
	}
	return r, nil
}

func (r *Runner) exchange(index int) *plan.Exchange { return &r.task.Program.Exchanges[index] }

// Pool is part of source.Sink.
func (r *Runner) Pool() *value.Pool { return r.memory.Pool() }

// Consume is part of source.Sink. With ErrEnough, it has taken the batch.
func (r *Runner) Consume(batch *value.Batch) ([]source.Failure, error) {
	if r.fragment.Source.Place {
		batch = r.withPlaces(batch)
	}
	batch.Pool.DropWide(0)
	rollBack := r.conversions.Checkpoint()
	var failures []source.Failure
	for _, failure := range r.root.failures(batch) {
		failures = append(failures, sourceFailure(failure))
	}
	if len(failures) > 0 {
		rollBack() // the source offers the other rows again
		return failures, nil
	}
	return nil, r.forward(batch)
}

// sourceFailure keeps the parts of a failed conversion apart, so that it is reported as a bad cell is.
func sourceFailure(f expr.Failure) source.Failure {
	if e, ok := errors.AsType[*expr.ConversionError](f.Err); ok {
		return source.Failure{Row: f.Row, Column: e.Column, Value: e.Value, Reason: e.Reason, Advice: e.Advice}
	}
	return source.Failure{Row: f.Row, Reason: f.Err.Error()}
}

func (r *Runner) withPlaces(batch *value.Batch) *value.Batch {
	r.places = value.Sized(r.places, batch.Rows)
	first := value.Value(r.task.Number)<<placeBits + value.Value(r.rows)
	for row := range r.places {
		r.places[row] = first + value.Value(row)
	}
	columns := append(r.placed.Columns[:0], batch.Columns...)
	r.placed = value.Batch{Pool: batch.Pool, Columns: append(columns, r.places), Rows: batch.Rows}
	return &r.placed
}

// push is Consume for every source but files: a failing row fails the task.
func (r *Runner) push(batch *value.Batch) error {
	batch.Pool.DropWide(0)
	failures := r.root.failures(batch)
	if len(failures) == 0 {
		return r.forward(batch)
	}
	if r.merger != nil {
		r.merger.DecodeKeys()
	}
	return r.root.rowError(batch, failures[0])
}

// forward passes on a batch that has been evaluated, after which the pool may change.
func (r *Runner) forward(batch *value.Batch) error {
	r.rows += int64(batch.Rows)
	if err := r.root.forward(batch); err != nil {
		return err
	}
	if err := r.relieve(); err != nil {
		return err
	}
	return r.drainWindows()
}

// relieve keeps the task within its budget. Call it only when no batch is on its way.
func (r *Runner) relieve() error {
	if err := r.memory.Relieve(); err != nil {
		return err
	}
	return r.stopReason()
}

// stopReason is nil if the task may go on.
func (r *Runner) stopReason() error {
	if err := r.out.Err(); err != nil {
		return err
	}
	for _, w := range r.writes {
		if !w.isFull() {
			return r.ctx.Err()
		}
	}
	return ErrEnough
}

// Finish writes what is still held.
func (r *Runner) Finish() (Report, error) {
	if err := r.root.Finish(); err != nil {
		return Report{}, err
	}
	report := Report{Evidence: r.conversions.Evidence()}
	for _, w := range r.writes {
		report.Written = append(report.Written, w.written())
	}
	return report, r.out.Err()
}

// Close frees temporary files and memory.
func (r *Runner) Close() {
	for _, closeOne := range r.closers {
		closeOne()
	}
	r.memory.Close()
}

// Run performs a task with any source but files. The caller commits out.
func Run(ctx context.Context, st store.Store, task Task, out *shuffle.Writer) (Report, error) {
	r, err := Start(ctx, st, task, out)
	if err != nil {
		return Report{}, err
	}
	defer r.Close()
	if err := operator.IgnoreEnough(r.readSource()); err != nil {
		return Report{}, err
	}
	return r.Finish()
}
