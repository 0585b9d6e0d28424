package scheduler

import (
	"errors"
	"slices"
	"testing"

	"aerostat/shared/exec"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/task"
	"aerostat/shared/plan"
)

// joining is a run of two scans, of those sizes, and a join of them.
func joining(t pipeline.Tuning, keys int, left, right int64) *run {
	writing := func(kind plan.SourceKind, e int, reads ...int) plan.Fragment {
		return plan.Fragment{Source: plan.Source{Kind: kind, Exchanges: reads}, Steps: []*plan.Step{{Write: &plan.Write{Exchange: e}}}}
	}
	program := &plan.Program{
		Fragments: []plan.Fragment{writing(plan.FromFiles, 0), writing(plan.FromFiles, 1), writing(plan.FromJoin, 2, 0, 1)},
		Exchanges: []plan.Exchange{{Kind: plan.Hashed, Keys: keys}, {Kind: plan.Hashed, Keys: keys}, {Kind: plan.Ordered}},
	}
	return &run{Plan: &task.Plan{Program: program, Tuning: t.WithDefaults()},
		state: state{Fragments: []fragment{{Bytes: left}, {Bytes: right}, {}}, Exchanges: make([]exchange, 3), Learned: newLearned()}}
}

func TestBothSidesOfAJoinGetPartitionsThatFit(t *testing.T) {
	for _, c := range []struct {
		keys, workers int
		bytes         int64
		want          int
	}{{1, 8, 1000, 1}, {1, 8, 40 << 20, 8}, {1, 1, 1 << 29, 64}, {1, 1, 4 << 30, 256}, {1, 8, 1 << 40, 1024}, {0, 8, 1 << 40, 1}} {
		r := joining(pipeline.Tuning{Workers: c.workers}, c.keys, 10, c.bytes)
		r.start(0)
		r.start(1)
		if left, right := r.Exchanges[0].Partitioning.Least, r.Exchanges[1].Partitioning.Least; left != c.want || right != c.want {
			t.Errorf("%+v: %d and %d partitions", c, left, right)
		}
	}
}

func TestATerabyteJoinStaysWithinTheCloudsLimits(t *testing.T) {
	const memory, side, mappers = 1769 << 20, 1 << 39, 500
	r := joining(pipeline.Tuning{Workers: 1000, Memory: memory / 3, FunctionMemory: memory, MaxTaskBytes: 24e9}, 1, side, side)
	r.Fragments[0].Splits, r.Fragments[1].Splits = make([]split, mappers), make([]split, mappers)
	r.start(0)
	partitions, flushes := int64(r.Exchanges[0].Partitioning.Least), 2*mappers*(side/mappers/r.Tuning.Memory+1)
	if partitions*flushes > mostSegments {
		t.Errorf("%d partitions make %d segments", partitions, partitions*flushes)
	}
	refusal := func(left, right int64) error {
		for e, length := range []int64{left, right} {
			r.Exchanges[e].Parts = []exec.Input{{Segments: []shuffle.Segment{{Length: length}}}}
		}
		return r.refuseLargePartitions(&r.Program.Fragments[2].Source)
	}
	if err := errors.Join(refusal(side/partitions, side/partitions), refusal(20e9, 1e6)); err != nil {
		t.Errorf("with %d partitions: %v", partitions, err)
	}
	if disk, time := refusal(6e9, 6e9), refusal(30e9, 1e6); pipeline.CodeOf(disk) != pipeline.TooLarge || pipeline.CodeOf(time) != pipeline.TooLarge {
		t.Errorf("a partition past a reducer's disk gives %v, and past its time %v", disk, time)
	}
}

func TestAJoinsPartitionRunsUnlessBothSidesAreEmpty(t *testing.T) {
	r := joining(pipeline.Tuning{}, 1, 0, 0)
	for side, filled := range [][]int{{0, 1}, {1, 3}} {
		e := &r.Exchanges[side]
		e.Partitioning = exec.Partitioning{Least: 4, Most: 4}
		for _, partition := range filled {
			e.Segments = append(e.Segments, shuffle.Segment{PartitionID: shuffle.PartitionID{Partition: partition, Partitions: 4}})
		}
		e.partition()
	}
	r.start(2)
	var got [][3]int
	for _, queued := range r.Queue {
		got = append(got, [3]int{queued.Inputs[0].Partition, len(queued.Inputs[0].Segments), len(queued.Inputs[1].Segments)})
	}
	if want := [][3]int{{0, 1, 0}, {1, 1, 1}, {3, 0, 1}}; !slices.Equal(got, want) {
		t.Errorf("tasks have partition, left and right segments %v, want %v", got, want)
	}
}

func TestRowsAreSharedOutInOrder(t *testing.T) {
	r := joining(pipeline.Tuning{SplitSize: 10}, 0, 0, 0)
	for e, lengths := range [][]int64{{4, 5, 30, 2}, {3}} {
		r.Exchanges[e].Parts = make([]exec.Input, 1)
		for _, length := range lengths {
			r.Exchanges[e].Parts[0].Segments = append(r.Exchanges[e].Parts[0].Segments, shuffle.Segment{Length: length})
		}
	}
	var got []int64
	for _, share := range r.shareRows([]int{0, 1}) {
		got = append(got, lengthOf(share[0].Segments)+lengthOf(share[1].Segments))
	}
	if want := []int64{9, 30, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("tasks have %v bytes, want %v", got, want)
	}
}

// broadcasting is a run whose second scan joins all of the first's rows.
func broadcasting(rows shuffle.Segment) *run {
	r := joining(pipeline.Tuning{Memory: 400}, 0, 0, 0)
	scan := &r.Program.Fragments[1]
	scan.Steps = []*plan.Step{{Broadcast: &plan.Broadcast{JoinSpec: plan.JoinSpec{ID: 7}}, Next: scan.Steps}}
	r.Exchanges[0].Segments = []shuffle.Segment{rows}
	r.Exchanges[0].Parts = []exec.Input{{Segments: r.Exchanges[0].Segments}}
	return r
}

func TestALargeBroadcastIsPlannedAgainOnce(t *testing.T) {
	if err := broadcasting(shuffle.Segment{Records: 2}).checkBroadcast(0); err != nil {
		t.Errorf("two rows: %v", err)
	}
	r := broadcasting(shuffle.Segment{Records: 50}) // which are stored in no bytes at all
	if err := r.checkBroadcast(0); !errors.Is(err, errPlanAgain) || !slices.Equal(r.Learned.Shuffled, []int{7}) || r.checkBroadcast(0) != nil {
		t.Errorf("more rows than fit: %v, and joins %v are shuffled", err, r.Learned.Shuffled)
	}
}

func TestASavedScanGoesByTheRowsThatItJoins(t *testing.T) {
	name := func(rows shuffle.Segment) string {
		r := broadcasting(rows)
		scan := r.taskOf(1)
		return r.savedName(r.recipe(&scan), &scan)
	}
	first := name(shuffle.Segment{Object: "one run's", Checksum: 1})
	if first != name(shuffle.Segment{Object: "the next run's", Checksum: 1}) || first == name(shuffle.Segment{Object: "one run's", Checksum: 2}) {
		t.Error("the name must follow the broadcast rows' content, and not their place")
	}
}
