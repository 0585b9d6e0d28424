package scheduler

import (
	"slices"

	"aerostat/shared/pipeline/task"
)

// On a laptop, what the tasks wrote fills the disk and the page cache, so its driver is told when that has been read.
// In the cloud, a task may still be running a second time, and the bucket's lifecycle clears up.

func (r *run) noteOutputs() {
	for i, t := range r.Tickets {
		if !r.Tuning.InCloud() && t.Saved == "" && t.Kind != task.Combine {
			r.Fragments[t.Fragment].Outputs = append(r.Fragments[t.Fragment].Outputs, r.at.Output(i))
		}
	}
}

// takeSpent lists the outputs that no task and no result needs any more.
func (r *run) takeSpent() (spent []string) {
	needed := map[int]bool{} // by exchange
	for _, result := range r.Program.Results {
		needed[result.Exchange] = true
	}
	for i, f := range r.Program.Fragments {
		for _, e := range f.Reads() {
			needed[e] = needed[e] || !r.Fragments[i].Done
		}
	}
	for i := range r.Fragments {
		if !slices.ContainsFunc(r.Program.Fragments[i].Writes(), func(e int) bool { return needed[e] }) {
			spent, r.Fragments[i].Outputs = append(spent, r.Fragments[i].Outputs...), nil
		}
	}
	return spent
}
