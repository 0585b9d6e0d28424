package profile

import (
	"cmp"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/group"
	"aerostat/shared/source"
)

const (
	// mostCounted is how many different values the columns share the counting of. Each may have leastCounted.
	mostCounted, leastCounted = 1 << 20, 1 << 10
	mostPoolBytes             = 64 << 20
	mostCommon                = 3
)

// tallies is the sink of a profile.
type tallies struct {
	pool *value.Pool
	// fullAt is the pool's size at which the values that are still held move to a new one.
	fullAt int
	all    []tally
	ids    []uint32
}

type tally struct {
	source.Column
	missing         int64
	least, greatest value.Value
	// distinct is nil once there are more than limit.
	distinct *group.Dictionary
	counts   []int64
	limit    int
}

func newTallies(columns []source.Column) *tallies {
	t := &tallies{pool: value.NewPool(), fullAt: mostPoolBytes}
	for _, c := range columns {
		t.all = append(t.all, newTally(c, max(mostCounted/len(columns), leastCounted)))
	}
	return t
}

func newTally(c source.Column, limit int) tally {
	return tally{Column: c, least: value.Missing, greatest: value.Missing, distinct: group.NewDictionary(c.Type), limit: limit}
}

func (t *tallies) Pool() *value.Pool                    { return t.pool }
func (t *tallies) Reject(*source.Problem, []byte) error { return nil }

func (t *tallies) Consume(batch *value.Batch) ([]source.Failure, error) {
	t.ids = value.Sized(t.ids, batch.Rows)
	for i := range t.all {
		t.all[i].add(t.pool, batch.Columns[i][:batch.Rows], t.ids)
	}
	t.compact()
	return nil, nil
}

func (t *tallies) compact() {
	if t.pool.Bytes() > t.fullAt {
		fresh := &tallies{pool: value.NewPool()}
		for _, c := range t.all {
			fresh.all = append(fresh.all, newTally(c.Column, c.limit))
			fresh.all[len(fresh.all)-1].merge(fresh.pool, t.pool, &c)
		}
		t.pool, t.all, t.fullAt = fresh.pool, fresh.all, mostPoolBytes+2*fresh.pool.Bytes()
	}
}

// merge takes in the tallies of later rows.
func (t *tallies) merge(other *tallies) {
	for i := range t.all {
		t.all[i].merge(t.pool, other.pool, &other.all[i])
	}
	t.compact()
}

func (c *tally) add(pool *value.Pool, column []value.Value, ids []uint32) {
	c.missing += int64(value.CountMissing(column))
	if c.distinct == nil {
		c.extend(pool, column)
		return
	}
	known := len(c.counts)
	c.distinct.Assign(column, ids)
	c.extend(pool, c.distinct.Values()[known:])
	c.counts = value.Resized(c.counts, len(c.distinct.Values()))
	for _, id := range ids {
		c.counts[id]++
	}
	if len(c.counts) > c.limit {
		c.distinct, c.counts = nil, nil
	}
}

// extend widens the range to take in some values.
func (c *tally) extend(pool *value.Pool, values []value.Value) {
	c.least, c.greatest = pool.Extremes(c.Type, c.least, c.greatest, values)
}

func (c *tally) merge(pool, from *value.Pool, other *tally) {
	c.missing += other.missing
	c.extend(pool, []value.Value{pool.Import(from, c.Type, other.least), pool.Import(from, c.Type, other.greatest)})
	if c.distinct != nil && other.distinct != nil {
		for i, v := range other.distinct.Values() {
			id := c.distinct.Find(pool.Import(from, c.Type, v))
			c.counts = value.Resized(c.counts, len(c.distinct.Values()))
			c.counts[id] += other.counts[i]
		}
	}
	if other.distinct == nil || len(c.counts) > c.limit {
		c.distinct, c.counts = nil, nil
	}
}

func (t *tallies) columns() (columns []Column) {
	for _, c := range t.all {
		text := func(v value.Value) string { return string(t.pool.Format(nil, c.Type, v)) }
		column := Column{Name: c.Name, Type: c.Type.String(), Missing: c.missing, Least: text(c.least), Greatest: text(c.greatest)}
		if c.Type == value.Any {
			column.Type = "empty"
		}
		if c.Mixed != nil {
			column.NotNumber = c.Mixed.Example
		}
		if c.distinct != nil {
			ids := c.byFrequency()
			column.Distinct = new(len(ids))
			for _, id := range ids[:min(len(ids), mostCommon)] {
				column.MostCommon = append(column.MostCommon, Count{text(c.distinct.Values()[id]), c.counts[id]})
			}
		}
		columns = append(columns, column)
	}
	return columns
}

// byFrequency lists the values that are not missing, the most common first, and otherwise as they first appear.
func (c *tally) byFrequency() (ids []int) {
	for id, v := range c.distinct.Values() {
		if v != value.Missing {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b int) int { return cmp.Compare(c.counts[b], c.counts[a]) })
	return ids
}
