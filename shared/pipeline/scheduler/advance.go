package scheduler

import (
	"cmp"
	"context"
	"errors"
	"time"

	"aerostat/shared/language/syntax"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/task"
	"aerostat/shared/source"
	"aerostat/shared/store"
)

// run is one call of Advance.
type run struct {
	*task.Plan
	state
	plans *task.Plans
	// order is read only when it is needed, since decoding one parses its job.
	order *order
	store store.Store
	at    pipeline.Cursor
	// listed is set by a call that plans.
	listed []store.Object
	spent  []string
}

func (s *Scheduler) runAt(st store.Store, at pipeline.Cursor) *run {
	return &run{plans: s.Plans, order: s.order, store: st, at: at}
}

// errPlanAgain says that the run has learned something which its plan did not know.
var errPlanAgain = errors.New("the run must be planned again")

// decide sets the next step, and queues its tasks.
func (r *run) decide(ctx context.Context) error {
	err := errPlanAgain
	if r.at.Wave > 0 {
		err = r.takeWave(ctx)
	}
	for errors.Is(err, errPlanAgain) {
		if err = r.plan(ctx); err == nil {
			err = r.next(ctx)
		}
	}
	return err
}

func (r *run) resume(ctx context.Context) (err error) {
	if err := pipeline.ReadDocument(ctx, r.store, r.at.Object(), &r.state); err != nil {
		return err
	}
	if r.Failure != nil {
		return r.Failure
	}
	r.Plan, err = r.plans.Load(ctx, r.store, r.PlanAt)
	return err
}

func (r *run) takeWave(ctx context.Context) error {
	if err := r.resume(ctx); err != nil || r.Step == pipeline.Done {
		return err
	}
	r.Result.Manifest.Timings.Steps[string(r.Step)] += time.Since(r.Began).Seconds()
	receipts, err := r.readReceipts(ctx)
	if err != nil {
		return err
	}
	if err := r.checkReceipts(receipts); err != nil {
		return err
	}
	if r.Step == pipeline.Publish {
		r.takePublished()
		return nil
	}
	for i, receipt := range receipts {
		r.takeWork(r.Tickets[i], receipt.Work)
	}
	r.noteOutputs()
	if err := r.next(ctx); err != nil {
		return err
	}
	r.spent = r.takeSpent()
	return nil
}

// requestsAtOnce is for the many small objects that Advance reads.
const requestsAtOnce = 32

func (r *run) readReceipts(ctx context.Context) ([]task.Receipt, error) {
	receipts := make([]task.Receipt, len(r.Slots))
	return receipts, store.Each(ctx, len(receipts), requestsAtOnce, func(ctx context.Context, i int) error {
		err := pipeline.ReadDocument(ctx, r.store, r.at.Receipt(i), &receipts[i])
		if errors.Is(err, store.ErrNotFound) {
			return pipeline.Errorf(pipeline.Damaged, "%s task %d of %d left no receipt, so its part of the result is missing", r.Step, i+1, len(receipts))
		}
		return cmp.Or(err, r.countSegments(receipts[i].Written))
	})
}

// checkReceipts fails on any task's error, unless planning again can mend it.
func (r *run) checkReceipts(receipts []task.Receipt) (err error) {
	var changed error
	for i, receipt := range receipts {
		r.Result.Manifest.Usage.Add(receipt.Calls, receipt.Seconds, r.Tuning.FunctionMemory)
		switch damaged, inCache := cache(r.Cache).nameOf(receipt.Damaged); {
		case receipt.Error == nil:
			if saved, ok := cache(r.Cache).nameOf(r.Tickets[i].Saved); ok {
				r.Learned.Fresh[saved] = true
			}
		case receipt.Error.Code == pipeline.Changed:
			changed = receipt.Error
		case inCache && !r.Learned.Fresh[damaged]:
			err, r.Learned.Damaged[damaged] = errPlanAgain, true
		default:
			return receipt.Error
		}
	}
	if changed != nil {
		return r.Learned.noteChange(changed)
	}
	return err
}

// takeWork is called in the order of a fragment's tasks, and so keeps its exchanges' segments in that order.
func (r *run) takeWork(t task.Ticket, work task.Work) {
	if t.Kind == task.Combine {
		e := &r.Exchanges[t.Exchange]
		e.Parts[t.Number].Segments = append(e.Parts[t.Number].Segments, work.Combined...)
		e.Pending--
		return
	}
	f := &r.Fragments[t.Fragment]
	f.Pending--
	if t.Kind == task.Scan {
		f.Splits[t.Number].Attempts = append(f.Splits[t.Number].Attempts, attempt{Work: work})
		return
	}
	r.takeReport(t.Fragment, work.Report)
}

func (r *run) progress() pipeline.Progress {
	total := r.Result.Manifest.InputBytes
	p := pipeline.Progress{Bytes: total, Scanned: total, Rejected: r.Result.Manifest.RowsRejected, Usage: r.Result.Manifest.Usage}
	for _, f := range r.Fragments {
		for _, s := range f.Splits {
			if len(s.Attempts) == 0 {
				p.Scanned -= s.Bytes
			}
		}
	}
	return p
}

// failureOf also knows the errors of the language and of the formats.
func failureOf(err error) *pipeline.Error {
	failure := pipeline.ErrorOf(err)
	var mistake *syntax.Error
	var problem *source.Problem
	switch {
	case failure.Code != pipeline.Other:
	case errors.Is(err, source.ErrNoInput):
		failure.Code = pipeline.NoInput
	case errors.As(err, &problem):
		failure.Code = pipeline.BadData
	case errors.As(err, &mistake):
		failure.Code = pipeline.BadJob
	}
	return failure
}
