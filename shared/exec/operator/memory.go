package operator

import (
	"slices"
	"sync"

	"aerostat/shared/data/value"
)

// Holder keeps rows from one batch to the next.
type Holder interface {
	// Bytes is the memory in use, with what spilling will take, and without the pool.
	Bytes() int
	// Spill writes the rows out. After it the holder has no word that refers to the pool.
	Spill() error
}

const (
	// sparePool is a task's spare at first.
	sparePool = 8 << 20
	// MaxPoolBytes keeps a pool well inside its 32-bit offsets.
	MaxPoolBytes = 1 << 30
)

// Memory is a task's pool and its budget.
type Memory struct {
	pool             *value.Pool
	budget           int
	holders, buffers []Holder
	// spare is how large the pool may grow when no row that is held needs it.
	spare int
	// batches counts those that the pool has served.
	batches int
	// reservedPool is how much of the pool a reservation has paid for.
	reservedPool int
	// PoolsOutlive says that something other than a holder may use a pool after it is replaced.
	PoolsOutlive bool
}

// sparePools passes memory from one task to the next.
var sparePools = sync.Pool{New: func() any { return value.NewPool() }}

// NewMemory starts with an empty pool.
func NewMemory(budget int) *Memory {
	return &Memory{pool: sparePools.Get().(*value.Pool), budget: budget, spare: sparePool, PoolsOutlive: true}
}

// Close ends the task. Nothing may use its pool afterwards.
func (m *Memory) Close() {
	if m.pool != nil && m.pool.Bytes() <= m.budget/4 {
		sparePools.Put(m.pool.Successor())
	}
	m.pool = nil
}

// Pool is where the next batch's values go. Relieve and ReplacePool change it, so an operator
// that binds itself to a pool does so again when a batch has another.
func (m *Memory) Pool() *value.Pool { return m.pool }

// Budget is the bytes that are not reserved.
func (m *Memory) Budget() int { return m.budget }

// Track counts a holder of words against the budget.
func (m *Memory) Track(h Holder) { m.holders = append(m.holders, h) }

// TrackEncoded is Track for a holder of bytes that need no pool.
func (m *Memory) TrackEncoded(h Holder) { m.buffers = append(m.buffers, h) }

// Reserve sets memory aside for rows that a source keeps to the end, and for the pool as it is now.
// That pool may still be replaced, after which the source's batches have to be translated.
func (m *Memory) Reserve(bytes int) {
	m.budget = max(m.budget-bytes-m.pool.Bytes()+m.reservedPool, m.budget/4)
	m.reservedPool = m.pool.Bytes()
}

// ReplacePool starts a new pool. No holder may refer to the old one.
func (m *Memory) ReplacePool() {
	if m.PoolsOutlive {
		m.pool, m.reservedPool = value.NewPool(), 0
	} else {
		m.pool, m.reservedPool = m.pool.Successor(), 0
	}
}

// Relieve spills what is past the budget, and may replace the pool. Call it only between the source's batches.
func (m *Memory) Relieve() error {
	m.batches++
	held, encoded, pool := bytesOf(m.holders), bytesOf(m.buffers), m.pool.Bytes()-m.reservedPool
	over := held+encoded+pool > m.budget
	// The pool also has values that no row refers to, so it can outgrow even a small table.
	if over && held+pool > m.budget/2 || pool > min(m.spare+4*(held+m.reservedPool), MaxPoolBytes) {
		if err := spill(m.holders); err != nil {
			return err
		}
		if pool > min(m.spare, sparePool, m.budget/4) {
			m.adjustSpare(pool)
			m.ReplacePool()
		}
	}
	if over && encoded > m.budget/4 {
		return spill(m.buffers)
	}
	return nil
}

// adjustSpare is called as a pool is replaced. Texts that recur would all be learned again, so the next one may grow
// larger. If even then most rows brought a new text, pools go back for good to a size at which a look-up is quick.
func (m *Memory) adjustSpare(pool int) {
	switch large := max(m.budget/3, sparePool); {
	case m.spare > sparePool && m.pool.Len() > m.batches*BatchRows/2:
		m.spare = sparePool / 2
	case m.spare == sparePool && m.pool.IndexBytes() > pool/4:
		m.spare = min(large, 8*sparePool)
	}
	m.batches = 0
}

// Holders is some of a task's holders.
type Holders []Holder

// TrackedBy lists the holders that a function has tracked.
func (m *Memory) TrackedBy(build func()) Holders {
	holders, buffers := len(m.holders), len(m.buffers)
	build()
	return slices.Concat(m.holders[holders:], m.buffers[buffers:])
}

// RelieveOnly is for a step that makes many batches of one. It spills only the holders that follow it, and keeps the pool.
func (m *Memory) RelieveOnly(following Holders) error {
	if bytesOf(m.holders)+bytesOf(m.buffers) <= m.budget || bytesOf(following) <= m.budget/4 {
		return nil
	}
	return spill(following)
}

func bytesOf(holders []Holder) (total int) {
	for _, h := range holders {
		total += h.Bytes()
	}
	return total
}

func spill(holders []Holder) error {
	for _, h := range holders {
		if err := h.Spill(); err != nil {
			return err
		}
	}
	return nil
}
