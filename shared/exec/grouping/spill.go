package grouping

import (
	"slices"

	"aerostat/shared/data/order"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/group"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
)

const (
	// groupsPerPartition is about the least work that is worth another reducer.
	groupsPerPartition = 1 << 14
	// stateBytesPerGroup weighs states that grow, such as a median's, of which a few groups can be much work.
	stateBytesPerGroup = 128
	prefetchedGroups   = 256
)

// run is the writing of an aggregator's groups, as sorted segments: one a partition, unless its keys are very uneven.
type run struct {
	*PartialAggregator
	keys    *group.Keys
	current shuffle.PartitionID
	totals  []value.Value

	args   [][]value.Value
	ranks  [][]uint32
	groups []uint32
	firsts []order.Item
}

// Spill writes out the groups as sorted runs, and forgets them.
func (p *PartialAggregator) Spill() error {
	switch {
	case p.backlog.len > 0:
		p.writeRun((*run).aggregateSorted)
	case p.table.Len() == 0:
	case len(p.keyTypes) == 1:
		p.writeByOneKey()
	default:
		// Each group stands in the backlog as a row, with its number for an argument.
		numbers := make([]value.Value, p.table.Len())
		for g := range numbers {
			numbers[g] = value.Value(g)
		}
		p.backlog.add(&rows{len(numbers), p.table.PartsOfGroups(), [][]value.Value{numbers}})
		p.writeRun((*run).writeHashed)
	}
	p.states.Resize(0)
	p.table, p.rowsSinceSpill, p.sample = group.NewTable(p.keyTypes), 0, sample{}
	return p.out.Err()
}

func (p *PartialAggregator) newRun(groups int) *run {
	r := &run{PartialAggregator: p, totals: make([]value.Value, len(p.calls))}
	work := max(groups, p.states.Bytes()/stateBytesPerGroup)
	for r.current.Partitions = p.least; r.current.Partitions < p.most && work > r.current.Partitions*groupsPerPartition; {
		r.current.Partitions *= 2
	}
	return r
}

func (p *PartialAggregator) writeByOneKey() {
	r := p.newRun(p.table.Len())
	var partitions [][]uint32
	r.keys, partitions = p.table.SortedGroups(p.pool, r.current.Partitions)
	for partition, groups := range partitions {
		r.Segments, r.current.Partition = r.out.End(r.Segments, r.current), partition
		for some := range slices.Chunk(groups, prefetchedGroups) {
			r.states.Prefetch(some)
			r.write([][]uint32{some}, some)
		}
	}
	r.end()
}

func (p *PartialAggregator) writeRun(write func(r *run, slice *rows, sorted []order.Item)) {
	r := p.newRun(p.backlog.len)
	r.keys = p.table.Keys(p.pool, r.current.Partitions)
	lastBucket := -1
	p.backlog.drain(r.keys, func(bucket int, slice *rows, sorted []order.Item) {
		if partition := r.keys.PartitionOf(bucket); partition != r.current.Partition || bucket == lastBucket {
			r.Segments, r.current.Partition = r.out.End(r.Segments, r.current), partition
		}
		lastBucket = bucket
		write(r, slice, sorted)
	})
	r.end()
}

func (r *run) writeHashed(slice *rows, items []order.Item) {
	for some := range slices.Chunk(items, prefetchedGroups) {
		r.groups = value.Sized(r.groups, len(some))
		for i, item := range some {
			r.groups[i] = uint32(slice.args[0][item.Index])
		}
		r.states.Prefetch(r.groups)
		r.ranks = gather(r.ranks, slice.ids, some)
		r.write(r.ranks, r.groups)
	}
}

// aggregateSorted aggregates rows of which each group's lie together, a batch at a time.
func (r *run) aggregateSorted(slice *rows, items []order.Item) {
	r.groups, r.firsts = value.Sized(r.groups, operator.BatchRows), value.Sized(r.firsts, operator.BatchRows+2)
	for count := 0; len(items) > 0; {
		end, complete := batchEnd(items)
		count = numberGroups(items[:end], r.groups, r.firsts, count)
		r.args = gather(r.args, slice.args, items[:end])
		r.add(r.groups[:end], count, r.args)
		if complete {
			for g := range r.groups[:count] {
				r.groups[g] = uint32(g)
			}
			r.ranks = gather(r.ranks, slice.ids, r.firsts[:count])
			r.write(r.ranks, r.groups[:count])
			r.states.Resize(0)
			count = 0
		}
		items = items[end:]
	}
}

// batchEnd ends a batch between two groups, unless the first group alone fills it.
func batchEnd(items []order.Item) (end int, complete bool) {
	if len(items) <= operator.BatchRows {
		return len(items), true
	}
	for end = operator.BatchRows; end > 0; end-- {
		if items[end].Word != items[end-1].Word {
			return end, true
		}
	}
	return operator.BatchRows, false
}

// numberGroups goes on from count groups, lists each new one's first item, and returns the new count.
func numberGroups(items []order.Item, groups []uint32, firsts []order.Item, count int) int {
	last := ^items[0].Word
	if count > 0 {
		last = firsts[count-1].Word
	}
	for row, item := range items {
		firsts[count] = item
		count += int(value.FromBool(item.Word != last))
		groups[row], last = uint32(count-1), item.Word
	}
	return count
}

// write writes a record for each group, given the ranks of its key.
func (r *run) write(ranks [][]uint32, groups []uint32) {
	r.keys.Load(ranks, len(groups))
	for i, g := range groups {
		record, shared := r.out.Begin(), 0
		if i == 0 {
			record = r.keys.Append(record, i)
		} else {
			record, shared = r.keys.AppendRest(record, i)
		}
		r.out.Finish(r.states.Append(record, g), shared, len(record))
		if r.states.HasRest(g) {
			r.states.EachRest(g, func(rest []byte) {
				key := r.keys.Append(r.out.Begin(), i)
				r.out.Finish(append(key, rest...), 0, len(key))
			})
		}
	}
	for a := range r.calls {
		for i := 0; r.calls[a].Share && i < len(groups); i++ {
			if result := r.states.Result(a, groups[i]); result != value.Missing {
				r.totals[a] = r.pool.Add(r.totals[a], result)
			}
		}
	}
}

func (r *run) end() {
	r.Segments = r.out.End(r.Segments, r.current)
	share := 0
	for a, total := range r.totals {
		if r.calls[a].Share {
			r.Totals[share] = r.Totals[share].Add(r.pool.Decimal(total))
			share++
		}
	}
}
