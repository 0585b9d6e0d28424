package scheduler

import (
	"time"

	"aerostat/shared/data/cell"
	"aerostat/shared/exec"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/task"
	"aerostat/shared/sink"
	"aerostat/shared/source"
)

// state is a run as one wave begins. It is stored after that wave's tasks, in the same object.
type state struct {
	Step    pipeline.Step   `json:"step"`
	Began   time.Time       `json:"began"`
	Slots   []pipeline.Slot `json:"slots"`
	Tickets []task.Ticket   `json:"tickets"` // one a slot
	// Queue has the tasks that are ready, and in no wave yet. Those of one fragment keep their order.
	Queue   []task.Spec     `json:"queue,omitempty"`
	Failure *pipeline.Error `json:"failure,omitempty"`

	// PlanAt points at the plan, and Listing at the manifest's inputs. Carried in every state, they would be most of it.
	PlanAt  pipeline.Task `json:"plan"`
	Listing pipeline.Task `json:"listing"`

	Fragments []fragment `json:"fragments"`
	Exchanges []exchange `json:"exchanges"`
	// Evidence is what conversions have seen, by label.
	Evidence map[string]*cell.Evidence `json:"evidence"`
	// Segments counts those that tasks have written.
	Segments    int64       `json:"segments"`
	Fingerprint string      `json:"fingerprint,omitempty"`
	Result      sink.Result `json:"result"`
	Learned     learned     `json:"learned"`
}

// fragment is how far one of the program's has come.
type fragment struct {
	Started bool `json:"started,omitempty"`
	Done    bool `json:"done,omitempty"`
	// Pending counts its tasks that have given no receipt yet.
	Pending int `json:"pending,omitempty"`

	// Splits are a scan's, until their edges are proved. The first so many are Issued.
	Splits []split `json:"splits,omitempty"`
	Issued int     `json:"issued,omitempty"`
	// Bytes is about how much a scan's files hold, unpacked.
	Bytes     int64  `json:"bytes,omitempty"`
	FirstFile string `json:"first_file,omitempty"`
	// Outputs locates what its tasks wrote, on a laptop, until no step needs that.
	Outputs []string `json:"outputs,omitempty"`
}

// split is one map task's part of a table, with every try at it so far.
type split struct {
	// pieces are in no state, since a run can have a million. Those that the plan's first wave does not
	// issue are Stored beside the plan.
	pieces []source.Piece
	Stored pipeline.Slot `json:"stored,omitzero"`
	// Rank stands in for the split's number in ordering its rows, where a cache needs that to stay put.
	Rank int `json:"rank,omitempty"`
	// Range is nil for a pack of whole files, which has no edges to prove.
	Range    *source.Piece `json:"range,omitempty"`
	Bytes    int64         `json:"bytes"`
	Attempts []attempt     `json:"attempts,omitempty"`
}

// attempt is what a scan of a split found.
type attempt struct {
	task.Work
	// Reused says that an earlier run left it in the cache.
	Reused bool `json:"reused,omitempty"`
}

// exchange is what has been written to one of the program's.
type exchange struct {
	exec.Written
	Partitioning exec.Partitioning `json:"partitioning,omitzero"`
	// Parts has the segments by partition, once their writer is done. Pending counts the combiners at work on them.
	Parts    []exec.Input `json:"parts,omitempty"`
	Pending  int          `json:"pending,omitempty"`
	Complete bool         `json:"complete,omitempty"`
}
