// Package pipeline is what the steps of a run and their drivers have in common. Each step is a function of a
// store and a small task, so a Lambda and the local driver call the same code. The scheduler alone decides
// what happens next.
package pipeline

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"aerostat/shared/sink/manifest"
	"aerostat/shared/store"
)

// Step is a kind of wave, or an end.
type Step string

// The steps.
const (
	Map     Step = "map"
	Combine Step = "combine"
	Reduce  Step = "reduce"
	Publish Step = "publish"
	Done    Step = "done"
	Fail    Step = "fail"
	// Unchanged ends a run that would only repeat the result that stands.
	Unchanged Step = "unchanged"
)

// MaxWave is the most tasks in a wave. Each costs state transitions and dispatch time.
const MaxWave = 1000

// Cursor points at a run's state.
type Cursor struct {
	Work string `json:"work"` // the run's folder in the work store
	Wave int    `json:"wave"`
}

// Request locates what the run was asked to do.
func (c Cursor) Request() string { return store.Join(c.Work, "request") }

// Object locates the wave's tasks and state.
func (c Cursor) Object() string { return store.Join(c.Work, fmt.Sprintf("wave-%d", c.Wave)) }

// Receipt locates the account that one of the wave's tasks gives of itself.
func (c Cursor) Receipt(task int) string { return fmt.Sprintf("%s-receipt-%d", c.Object(), task) }

// Output locates what one of the wave's tasks writes.
func (c Cursor) Output(task int) string { return fmt.Sprintf("%s-output-%d", c.Object(), task) }

// Slot says where in its wave's object a document is written. Index is a task's place in the wave.
type Slot struct {
	Index  int   `json:"index"`
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
}

// Task points at one task, or at another of a wave's documents.
type Task struct {
	Cursor Cursor `json:"cursor"`
	Slot   Slot   `json:"slot"`
}

// Decision is what to do next. Its size does not grow with the input.
type Decision struct {
	Step   Step   `json:"step"`
	Cursor Cursor `json:"cursor"`
	Tasks  []Slot `json:"tasks"`
	// Failure is set if Step is Fail.
	Failure  *Error   `json:"failure,omitempty"`
	Progress Progress `json:"progress"`
	// Fingerprint, in the cloud, covers the job and the version of each of its files.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Spent, on a laptop, locates objects that the run needs no more.
	Spent []string `json:"-"`
}

// Progress has the bytes of input, the rows set aside, and what the run has used so far.
type Progress struct {
	Bytes    int64          `json:"bytes"`
	Scanned  int64          `json:"scanned"`
	Rejected int64          `json:"rejected"`
	Usage    manifest.Usage `json:"usage"`
}

const runIDTime = "20060102T150405Z-"

// TimeOfRun is when NewRunID made an ID, and zero for any other name.
func TimeOfRun(id string) time.Time {
	made, _ := time.Parse(runIDTime, id[:min(len(id), len(runIDTime))])
	return made
}

// NewRunID returns an ID that sorts by time.
func NewRunID() string {
	return time.Now().UTC().Format(runIDTime) + strings.ToLower(rand.Text()[:8])
}

// IsRetryable reports whether another try could go better. Such errors go to the driver, and all others
// in a receipt or a decision.
func IsRetryable(ctx context.Context, err error) bool {
	return err != nil && (errors.Is(err, store.ErrTransient) || ctx.Err() != nil)
}
