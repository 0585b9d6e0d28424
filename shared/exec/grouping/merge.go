package grouping

import (
	"bytes"
	"cmp"
	"context"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/aggregate"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// Merger gathers the states of each group from all segments, and holds a batch of whole groups at a time.
type Merger struct {
	exchange *plan.Exchange
	nextPool func() *value.Pool
	budget   int

	pool   *value.Pool
	states *aggregate.Set
	keys   []byte
	ends   []int // group g's key is keys[ends[g]:ends[g+1]]
	bytes  int
	batch  value.Batch
}

// NewMerger returns a merger that asks for the pool before each batch. Budget is the memory for one large group's values.
func NewMerger(e *plan.Exchange, pool func() *value.Pool, budget int) *Merger {
	return &Merger{exchange: e, nextPool: pool, budget: budget, batch: value.Batch{Columns: make([][]value.Value, e.Keys+len(e.Calls))}}
}

func (m *Merger) groups() int { return len(m.ends) - 1 }

// Key is a group's keys as Pool.AppendKey writes them.
func (m *Merger) Key(g int) []byte { return m.keys[m.ends[g]:m.ends[g+1]] }

// Merge calls visit whenever the merger holds the next batch of a partition's groups, in the order of their keys.
func (m *Merger) Merge(ctx context.Context, st store.Store, segments []shuffle.Segment, id shuffle.PartitionID, visit func() error) error {
	defer func() { m.states.Close() }()
	m.reset(ctx)
	if m.exchange.Keys == 0 && id.Partition == shuffle.PartitionOf(nil, id.Partitions) {
		m.ends = append(m.ends, 0) // with no keys there is one group, even of no rows
	}
	err := shuffle.Merge(ctx, st, segments, id, func(key, state []byte) error {
		if last := m.groups() - 1; last < 0 || !bytes.Equal(key, m.Key(last)) {
			if m.groups() == operator.BatchRows || m.bytes > operator.BatchBytes {
				if err := visit(); err != nil {
					return err
				}
				m.reset(ctx)
			}
			m.keys = append(m.keys, key...)
			m.ends = append(m.ends, len(m.keys))
		}
		m.bytes += len(key) + len(state)
		m.states.Merge(uint32(m.groups()-1), state)
		return nil
	})
	if err != nil || m.groups() == 0 {
		return err
	}
	return visit()
}

func (m *Merger) reset(ctx context.Context) {
	if pool := m.nextPool(); pool != m.pool {
		m.states.Close()
		m.pool, m.states = pool, aggregate.NewSet(pool, m.exchange.Calls)
		m.states.Overflow(ctx, m.budget)
	}
	m.states.Resize(0)
	m.states.Resize(operator.BatchRows)
	m.keys, m.ends, m.bytes = m.keys[:0], append(m.ends[:0], 0), 0
}

// Results gives the groups' rows, given the totals of the whole exchange. Their keys are missing until DecodeKeys.
func (m *Merger) Results(totals []decimal.Decimal) (*value.Batch, error) {
	m.batch.Pool, m.batch.Rows = m.pool, m.groups()
	for i, column := range m.batch.Columns {
		m.batch.Columns[i] = value.Sized(column, m.groups())
	}
	for _, column := range m.batch.Columns[:m.exchange.Keys] {
		value.Fill(column, value.Missing)
	}
	for i := range m.exchange.Calls {
		column := m.batch.Columns[m.exchange.Keys+i]
		for g := range column {
			column[g] = m.states.Result(i, uint32(g))
		}
		if !m.exchange.Calls[i].Share {
			continue
		}
		var total value.Value // stays zero if no task ran
		if len(totals) > 0 {
			total, totals = m.pool.FromDecimal(totals[0]), totals[1:]
		}
		for g, result := range column {
			if result != value.Missing {
				column[g] = m.pool.Divide(result, total)
			}
		}
	}
	return &m.batch, m.states.Err()
}

// DecodeKeys fills in the keys of the batch that Results gave.
func (m *Merger) DecodeKeys() {
	columns, previous := m.batch.Columns[:m.exchange.Keys], make([][]byte, m.exchange.Keys)
	for g := range m.groups() {
		key := m.Key(g)
		for i, column := range columns {
			if g > 0 && bytes.HasPrefix(key, previous[i]) { // sorted keys mostly repeat the last group's
				column[g], key = column[g-1], key[len(previous[i]):]
				continue
			}
			v, rest := m.pool.ReadKey(m.exchange.Input[i].Type, key)
			column[g], previous[i], key = v, key[:len(key)-len(rest)], rest
		}
	}
}

// combineBudget is small, since a combiner only passes a large group's values on.
const combineBudget = 16 << 20

// Combine merges a partition's segments into the current segment of out.
func Combine(ctx context.Context, st store.Store, e *plan.Exchange, segments []shuffle.Segment, id shuffle.PartitionID, out *shuffle.Writer) error {
	pool := value.NewPool()
	m := NewMerger(e, func() *value.Pool {
		if pool.Bytes() > operator.BatchBytes {
			pool = value.NewPool()
		}
		return pool
	}, combineBudget)
	var state []byte
	return m.Merge(ctx, st, segments, id, func() error {
		for g := range m.groups() {
			state = m.states.Append(state[:0], uint32(g))
			out.Add(m.Key(g), state)
			if m.states.HasRest(uint32(g)) {
				m.states.EachRest(uint32(g), func(rest []byte) { out.Add(m.Key(g), rest) })
			}
		}
		return cmp.Or(m.states.Err(), out.Err())
	})
}
