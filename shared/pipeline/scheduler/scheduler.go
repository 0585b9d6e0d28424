// Package scheduler plans a run, and decides on each of its waves. It starts a fragment when the exchanges
// that it reads are complete, and plans again when the tasks disprove what the plan assumed.
package scheduler

import (
	"context"
	"errors"
	"time"

	"aerostat/shared/language/job"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/task"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

// Request is all that a run needs to know.
type Request struct {
	Run string   `json:"run"`
	Job *job.Job `json:"job"`
	// Inputs are the files and folders of the table `input`, and Tables those of others, by name.
	Inputs []string            `json:"inputs,omitempty"`
	Tables map[string][]string `json:"tables,omitempty"`
	// Located, if set, has the only tables that the run may read.
	Located []Located `json:"located,omitempty"`
	// Baseline is the fingerprint of the result that stands. A run with the same one ends as Unchanged.
	Baseline string `json:"baseline,omitempty"`
	// Exclude has the folders of results that the run replaces, and so must not read.
	Exclude []string `json:"exclude,omitempty"`
	// Output is the folder to publish into. Without one, the run ends with its tables in the work store.
	Output string `json:"output,omitempty"`
	// Cache is a folder in which the outputs of scans outlive the run.
	Cache  string          `json:"cache,omitempty"`
	Tuning pipeline.Tuning `json:"tuning"`
}

// order is a request as it is stored.
type order struct {
	Request
	Started time.Time `json:"started"`
}

func orderOf(request Request) *order {
	request.Tuning = request.Tuning.WithDefaults()
	return &order{request, time.Now().UTC()}
}

// Begin stores a request in a run's own folder, and returns the cursor to advance from.
func Begin(ctx context.Context, st store.Store, work string, request Request) (pipeline.Cursor, error) {
	at := pipeline.Cursor{Work: work}
	return at, pipeline.WriteDocument(ctx, st, at.Request(), orderOf(request))
}

// Advance checks the receipts of the wave at the cursor, and decides on the next. A failure of the
// run is a decision; an error means that there is none yet. Calling it again gives the same decision.
func Advance(ctx context.Context, st store.Store, at pipeline.Cursor) (pipeline.Decision, error) {
	return new(Scheduler).Advance(ctx, st, at)
}

// Scheduler decides for a driver that lives as long as its run, and so need not store the request or read plans back.
type Scheduler struct {
	Plans *task.Plans
	order *order
}

// InProcess begins a run. Advance it from the zero wave of a folder of its own.
func InProcess(request Request) *Scheduler {
	return &Scheduler{new(task.Plans), orderOf(request)}
}

// Advance is the function of that name.
func (s *Scheduler) Advance(ctx context.Context, st store.Store, at pipeline.Cursor) (pipeline.Decision, error) {
	meter, began := store.NewMeter(st), time.Now()
	r := s.runAt(meter, at)
	err := r.decide(ctx)
	if pipeline.IsRetryable(ctx, err) {
		return pipeline.Decision{}, err
	}
	switch spent := (sink.Result{Manifest: r.Result.Manifest}); {
	case errors.Is(err, errUnchanged):
		r.state, r.listed = state{Step: pipeline.Unchanged, Result: spent}, nil
	case err != nil:
		r.state, r.listed = state{Step: pipeline.Fail, Failure: failureOf(err), Result: spent}, nil
	default:
		r.Result.Manifest.Usage.Add(meter.Usage().Add(task.OwnWrite), time.Since(began).Seconds(), r.Tuning.FunctionMemory)
	}
	r.at.Wave++
	if err := r.issue(ctx); err != nil {
		return pipeline.Decision{}, err
	}
	return pipeline.Decision{Step: r.Step, Cursor: r.at, Tasks: r.Slots, Failure: r.Failure, Progress: r.progress(),
		Fingerprint: r.Fingerprint, Spent: r.spent}, nil
}

// ProvedFault returns the fault in the data that a wave's first tasks prove, if there is one.
// All else is for Advance to find.
func (s *Scheduler) ProvedFault(ctx context.Context, st store.Store, at pipeline.Cursor, tasks int) error {
	r := s.runAt(st, at)
	if r.resume(ctx) != nil {
		return nil
	}
	r.Slots = r.Slots[:tasks]
	receipts, err := r.readReceipts(ctx)
	if err != nil {
		return nil
	}
	for i, done := range receipts {
		if done.Error != nil {
			return nil
		}
		r.takeWork(r.Tickets[i], done.Work)
	}
	var fault error
	for f := range r.Fragments {
		c := r.followChain(f)
		if len(c.revisions) > 0 {
			return nil
		}
		if fault == nil && c.fault != nil {
			fault = failureOf(c.fault)
		}
	}
	return fault
}

// Finish gives the result of a run that is done, and prunes its cache.
func (s *Scheduler) Finish(ctx context.Context, st store.Store, at pipeline.Cursor) (*sink.Result, error) {
	r := s.runAt(st, at)
	if err := r.resume(ctx); err != nil {
		return nil, err
	}
	if r.Cache != "" {
		// No result depends on it, and the next run tries again.
		_ = cache(r.Cache).prune(ctx, st, r.indexName(), r.Learned.Saved, time.Now())
	}
	return &r.Result, nil
}
