// Package local runs a request on one machine.
package local

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/mapper"
	"aerostat/shared/pipeline/publisher"
	"aerostat/shared/pipeline/reducer"
	"aerostat/shared/pipeline/scheduler"
	"aerostat/shared/pipeline/task"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

// Driver is the state machine's loop, with a pool of goroutines for Lambda.
type Driver struct {
	Store store.Store
	// Work is a folder of this run's own. The result's tables stay there.
	Work string
	// Observe, if set, sees each decision.
	Observe func(pipeline.Decision)
}

// Workers has the handlers for each kind of wave.
var Workers = map[pipeline.Step]task.Handlers{
	pipeline.Map: mapper.Handlers, pipeline.Combine: reducer.Handlers, pipeline.Reduce: reducer.Handlers, pipeline.Publish: publisher.Handlers,
}

// Run does a whole run, whose failure is a *pipeline.Error. The result's manifest names only the first
// input; run.json has the list.
func (d Driver) Run(ctx context.Context, request scheduler.Request) (*sink.Result, error) {
	r := run{d.Store, scheduler.InProcess(request), max(request.Tuning.Workers, 1)}
	for at := (pipeline.Cursor{Work: d.Work}); ; {
		decision, err := retried(ctx, func() (pipeline.Decision, error) { return r.Advance(ctx, d.Store, at) })
		if err != nil {
			return nil, err
		}
		at = decision.Cursor
		for _, object := range decision.Spent {
			_ = d.Store.Delete(ctx, object) // it would only take up room until the run ends
		}
		if d.Observe != nil {
			d.Observe(decision)
		}
		switch decision.Step {
		case pipeline.Fail:
			return nil, decision.Failure
		case pipeline.Done:
			return retried(ctx, func() (*sink.Result, error) { return r.Finish(ctx, d.Store, at) })
		}
		if err := r.runWave(ctx, decision); err != nil {
			return nil, err
		}
	}
}

type run struct {
	store store.Store
	*scheduler.Scheduler
	workers int
}

// runWave pauses at the first scan that meets a fault, since a bad row should not cost a scan of the whole
// input. If the fault is not proved, as when it may come of a wrong guess, the wave goes on to its end.
func (r run) runWave(ctx context.Context, wave pipeline.Decision) error {
	done, err := r.runTasks(ctx, wave, faulted)
	if err != nil || done == len(wave.Tasks) {
		return err
	}
	if err := r.ProvedFault(ctx, r.store, wave.Cursor, done); err != nil {
		return err
	}
	wave.Tasks = wave.Tasks[done:]
	_, err = r.runTasks(ctx, wave, func(*task.Worker) bool { return false })
	return err
}

func faulted(w *task.Worker) bool {
	return w.Kind == task.Scan && w.Done.Error == nil && w.Done.Faulted(w.Shared.Program.Fragments[w.Fragment].Source.Scan)
}

// runTasks starts tasks in their order until one calls for a pause, and says how many it did.
func (r run) runTasks(ctx context.Context, wave pipeline.Decision, pauses func(*task.Worker) bool) (int, error) {
	group, ctx := errgroup.WithContext(ctx)
	var started atomic.Int64
	var paused atomic.Bool
	for range min(r.workers, len(wave.Tasks)) {
		group.Go(func() error {
			for !paused.Load() {
				i := int(started.Add(1)) - 1
				if i >= len(wave.Tasks) {
					break
				}
				w, err := retried(ctx, func() (*task.Worker, error) {
					return Workers[wave.Step].Perform(ctx, r.store, pipeline.Task{Cursor: wave.Cursor, Slot: wave.Tasks[i]}, r.Plans)
				})
				if err != nil {
					return err
				}
				if pauses(w) {
					paused.Store(true)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return min(int(started.Load()), len(wave.Tasks)), err
}

func retried[T any](ctx context.Context, try func() (T, error)) (T, error) {
	const tries = 4
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 100 * time.Millisecond
	return backoff.Retry(ctx, func() (T, error) {
		result, err := try()
		if err != nil && !errors.Is(err, store.ErrTransient) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(0))
}
