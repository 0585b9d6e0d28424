package grouping

import "aerostat/shared/data/value"

// A table leaves the processor's cache at about cachedGroups, or sooner if their states pass cachedBytes. From then on
// every row waits for memory, which is worth while only if the table will go on to take many rows for each of its groups.
const cachedGroups, cachedBytes = 1 << 17, 12 << 20

// sample estimates how many groups there are in all, from how often rows come back to some that the table has.
// Those are neither its first, which may be much commoner than the rest, nor its last, to which ordered rows come back.
type sample struct {
	// The table is reviewed when it has more groups than this, once it has left the cache.
	after      int
	rows, hits int
}

const sampledRows = 1 << 13

// review chooses, each time the table has doubled, between letting it grow, starting it again, and sorting rows instead.
func (p *PartialAggregator) review(groups []uint32) error {
	s := &p.sample
	size := max(s.after, min(cachedGroups, cachedBytes/max(p.states.GroupBytes, 1)), 4)
	if p.table.Len() <= size {
		return nil
	}
	first, watched := uint32(size/2), uint32(size/4)
	for _, g := range groups {
		s.hits += int(value.FromBool(g-first < watched))
	}
	s.rows += len(groups)
	if s.rows < sampledRows {
		return nil
	}
	expected := int(watched) * s.rows / (s.hits + 1)
	*s = sample{after: 2 * size}
	switch bytesPerGroup := (p.Bytes() + p.pool.Bytes()) / p.table.Len(); {
	case expected*bytesPerGroup <= p.budget:
		return nil
	case p.restartingPays():
		return p.Spill()
	case size < cachedGroups || len(p.keyTypes) == 1: // a single key's values would have to be numbered for sorting too
		return nil
	}
	p.sorts = true
	return p.Spill()
}

// restartingPays holds if each group's rows come close together, as in a file in time order, while
// such short runs stay few and still have all their partitions.
func (p *PartialAggregator) restartingPays() bool {
	const rowsPerGroup, mostSegments = 3, 64
	return p.rowsSinceSpill >= rowsPerGroup*p.table.Len() && len(p.Segments) < mostSegments && p.most*groupsPerPartition <= cachedGroups
}
