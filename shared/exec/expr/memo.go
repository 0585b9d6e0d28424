package expr

import (
	"slices"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// memoized evaluates a body about once for each distinct value of a key. The body has the key as its only column.
func memoized(key, body *Expr) *Expr {
	return withState(body.Type, []*Expr{key}, func(f *Frame) kernel {
		m := &memo{frame: Frame{Pool: f.Pool, Columns: make([][]value.Value, 1), Conversions: f.Conversions}, dense: key.Type == text}
		m.body = body.bind(&m.frame)
		m.resize(fewestSlots)
		return m.evaluate
	})
}

const (
	fewestSlots     = 1 << 8
	mostHashedSlots = 1 << 16
	mostDenseSlots  = 1 << 18
	// bypassedBatches go without the memo after one in which it was of little use.
	bypassedBatches = 32

	// noKey marks a free slot. It is no value of any type.
	noKey = value.Missing + 1
	// pending+i<<pendingShift stands for the result of a batch's new key i. No result is so low but Missing.
	pending      = value.Missing + 1<<pendingShift
	pendingShift = 6
)

type memoSlot struct{ key, result value.Value }

// memo is a direct-mapped cache of results.
type memo struct {
	slots []memoSlot
	// dense keys count up from 0, as texts do, and need no hash.
	dense bool

	frame   Frame
	body    Eval
	newKeys []value.Value

	misses, bypasses int
}

func (m *memo) resize(slots int) {
	m.slots, m.misses = slices.Repeat([]memoSlot{{key: noKey}}, slots), 0
}

func (m *memo) slot(key value.Value) *memoSlot {
	return &m.slots[slotOf(key, m.dense)&(len(m.slots)-1)]
}

func slotOf(key value.Value, dense bool) int {
	if dense {
		return int(key ^ key>>63) // which moves Missing to the far end, away from the first texts
	}
	return int(value.Hash(key) >> 48)
}

func (m *memo) evaluate(f *Frame, out []value.Value, in [][]value.Value) {
	keys := in[0][:len(out)]
	if m.bypasses > 0 {
		m.bypasses--
		copy(out, m.compute(keys))
		for _, failure := range m.frame.Failures {
			f.fail(failure.Row, failure.Err)
		}
		return
	}
	most := mostHashedSlots
	if m.dense {
		most = mostDenseSlots
	}
	if m.misses > len(m.slots)/16 && len(m.slots) < most {
		m.resize(4 * len(m.slots))
	}
	first := m.recall(out, keys, 0)
	if first == len(out) {
		return
	}
	m.newKeys = m.newKeys[:0]
	for row := first; row < len(out); row = m.recall(out, keys, row+1) {
		out[row] = pending + value.Value(len(m.newKeys))<<pendingShift
		*m.slot(keys[row]) = memoSlot{keys[row], out[row]}
		m.newKeys = append(m.newKeys, keys[row])
	}
	m.resolve(f, out, first)
	if m.misses > most && 4*len(m.newKeys) > 3*len(out) {
		m.bypasses = bypassedBatches
	}
	m.misses += len(m.newKeys)
}

func (m *memo) compute(keys []value.Value) []value.Value {
	m.frame.Columns[0], m.frame.Rows, m.frame.Failures = keys, len(keys), m.frame.Failures[:0]
	return m.body()
}

// resolve computes the new keys' results, and puts them in place of the pending words, which start at a row.
func (m *memo) resolve(f *Frame, out []value.Value, row int) {
	results := m.compute(m.newKeys)
	for i, key := range m.newKeys {
		if key.IsWide() || results[i].IsWide() { // their words mean something else in the next batch
			m.slot(key).key = noKey
		} else {
			*m.slot(key) = memoSlot{key, results[i]}
		}
	}
	var errs []error
	if len(m.frame.Failures) > 0 {
		errs = make([]error, len(results))
		for _, failure := range slices.Backward(m.frame.Failures) {
			errs[failure.Row] = failure.Err
			m.slot(m.newKeys[failure.Row]).key = noKey // so that it fails again
		}
	}
	for ; row < len(out); row++ {
		if i := uint64(out[row]-pending) >> pendingShift; i < uint64(len(results)) && out[row].Tag() == value.Tags {
			out[row] = results[i]
			if errs != nil && errs[i] != nil {
				f.fail(row, errs[i])
			}
		}
	}
}

// recall fills out from a row on, up to the first key that has no slot, and returns that row.
func (m *memo) recall(out, keys []value.Value, row int) int {
	for run := value.LongRun(keys[row:]); run > 0 && m.slot(keys[row]).key == keys[row]; run = value.LongRun(keys[row:]) {
		value.Fill(out[row:row+run], m.slot(keys[row]).result)
		row += run
	}
	return recallRun(m.slots, m.dense, out, keys, row)
}

//go:noinline
func recallRun(slots []memoSlot, dense bool, out, keys []value.Value, row int) int {
	keys = keys[:len(out)]
	view, mask := unchecked.Of(slots), len(slots)-1
	for ; uint(row) < uint(len(out)); row++ {
		slot := view.Ref(slotOf(keys[row], dense) & mask)
		if slot.key != keys[row] {
			break
		}
		out[row] = slot.result
	}
	return row
}
