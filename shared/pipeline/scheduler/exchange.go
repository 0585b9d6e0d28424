package scheduler

import (
	"cmp"
	"math/bits"
	"slices"

	"aerostat/shared/exec"
	"aerostat/shared/exec/join"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/task"
	"aerostat/shared/plan"
)

// choosePartitions is called before an exchange's writer starts.
func (r *run) choosePartitions(index int) {
	e, spec := &r.Exchanges[index], &r.Program.Exchanges[index]
	switch {
	case e.Partitioning.Least > 0: // with the other side of its join
	case spec.Keys == 0:
		e.Partitioning = exec.Partitioning{Least: 1, Most: 1}
	case spec.Kind == plan.Groups:
		// A reducer for each part file, and more, up to the workers, if the groups are many.
		const mostAtFirst, most = 16, 64 // each mapper's output is read once a reducer
		e.Partitioning = exec.Partitioning{Least: min(cmp.Or(r.Tuning.Reducers, spec.Reducers, 1), mostAtFirst), Most: min(r.Tuning.Workers, most)}
	default:
		sides, sizes, bytes := r.readTogether(index), r.expectedBytes(), int64(0)
		for _, side := range sides {
			bytes += sizes[side]
		}
		count := hashedPartitions(bytes, r.Tuning)
		if r.Tuning.InCloud() {
			count = min(count, r.trackablePartitions(sizes))
		} else {
			count = max(count, cachedPartitions(bytes))
		}
		for _, side := range sides {
			r.Exchanges[side].Partitioning = exec.Partitioning{Least: count, Most: count}
		}
	}
}

// hashedPartitions is a power of two, so that it seldom changes as a folder grows, and cached scans still fit.
func hashedPartitions(bytes int64, t pipeline.Tuning) int {
	const most, smallest, worthATask = 1024, 1 << 10, 4 << 20
	toFit, toShare := bytes/max(t.Memory/4, smallest)+1, min(bytes/worthATask+1, int64(t.Workers))
	return 1 << bits.Len64(uint64(min(max(toFit, toShare), most)-1))
}

// cachedPartitions keeps the rows that a task joins or sorts near the size of the processor's cache, where a task costs nothing to start.
func cachedPartitions(bytes int64) int {
	const most, each = 64, 8 << 20 // more would make a mapper's batches short
	return 1 << bits.Len64(uint64(min(bytes/each, most-1)))
}

// trackablePartitions is the most that keeps a run within its limit of segments. A task writes one for each
// partition whenever its memory is full, and at its end. A partition that is then too large for memory spills.
func (r *run) trackablePartitions(sizes []int64) int {
	flushes := int64(1)
	for i, f := range r.Program.Fragments {
		tasks := int64(max(len(r.Fragments[i].Splits), 1))
		for _, e := range f.Writes() {
			if spec := &r.Program.Exchanges[e]; spec.Kind == plan.Hashed && spec.Keys > 0 {
				flushes += tasks + sizes[e]/r.Tuning.Memory
			}
		}
	}
	const share = mostSegments / 5 * 4 // the rest is for other exchanges
	return 1 << (bits.Len64(uint64(max(share/flushes, 1))) - 1)
}

// readTogether lists the exchanges of the source that reads one: both sides, if that is a join.
func (r *run) readTogether(index int) []int {
	for _, f := range r.Program.Fragments {
		if slices.Contains(f.Source.Exchanges, index) {
			return f.Source.Exchanges
		}
	}
	return []int{index}
}

// expectedBytes has each exchange's size if it is written, and else that of all that leads to it.
func (r *run) expectedBytes() []int64 {
	const most = 1 << 50 // the sum can double at each join of a table with itself
	sizes := make([]int64, len(r.Exchanges))
	for i, f := range r.Program.Fragments {
		input := r.Fragments[i].Bytes
		for _, e := range f.Source.Exchanges {
			input = min(input+sizes[e], most)
		}
		for _, e := range f.Writes() {
			sizes[e] = input
			if r.Fragments[i].Done {
				sizes[e] = r.Exchanges[e].bytes()
			}
		}
	}
	return sizes
}

func (e *exchange) bytes() int64 {
	total := lengthOf(e.Segments)
	for _, part := range e.Parts {
		total += lengthOf(part.Segments)
	}
	return total
}

func lengthOf(segments []shuffle.Segment) (length int64) {
	for _, segment := range segments {
		length += segment.Length
	}
	return length
}

// partition gives an exchange as many parts as its most finely cut segment calls for. A coarser one is in several.
func (e *exchange) partition() {
	count := e.Partitioning.Least
	for _, segment := range e.Segments {
		count = max(count, segment.Partitions)
	}
	e.Parts = make([]exec.Input, count)
	for i := range e.Parts {
		e.Parts[i] = exec.Input{PartitionID: shuffle.PartitionID{Partition: i, Partitions: count}, Totals: e.Totals}
	}
	for _, segment := range e.Segments {
		covered := count / max(segment.Partitions, 1)
		for i := segment.Partition * covered; i < (segment.Partition+1)*covered; i++ {
			e.Parts[i].Segments = append(e.Parts[i].Segments, segment)
		}
	}
	e.Segments = nil
}

// combine queues tasks for each part with more sorted runs than one task should merge. If none has, the exchange is complete.
func (r *run) combine(index int) {
	e, kind := &r.Exchanges[index], r.Program.Exchanges[index].Kind
	if e.Complete || e.Pending > 0 {
		return
	}
	for i := range e.Parts {
		part := &e.Parts[i]
		if len(part.Segments) <= r.Tuning.FanIn || kind != plan.Groups && kind != plan.Sorted {
			continue
		}
		for segments := range slices.Chunk(part.Segments, r.Tuning.FanIn) {
			r.Queue = append(r.Queue, task.Spec{Ticket: task.Ticket{Kind: task.Combine, Exchange: index, Number: i}, Step: pipeline.Combine,
				Inputs: map[int]exec.Input{index: {PartitionID: part.PartitionID, Segments: segments}}})
			e.Pending++
		}
		part.Segments = nil
	}
	e.Complete = e.Pending == 0
}

// checkBroadcast has a join shuffled if its small side turns out too large for each task to hold.
func (r *run) checkBroadcast(index int) (err error) {
	if join.TableBytes(r.Exchanges[index].Segments, plan.Types(r.Program.Exchanges[index].Input)) <= r.Tuning.Memory/2 {
		return nil
	}
	for _, f := range r.Program.Fragments {
		f.Walk(func(step *plan.Step) {
			if b := step.Broadcast; b != nil && b.Exchange == index && !slices.Contains(r.Learned.Shuffled, b.ID) {
				r.Learned.Shuffled, err = append(r.Learned.Shuffled, b.ID), errPlanAgain
			}
		})
	}
	return err
}
