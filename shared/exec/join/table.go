package join

import (
	"math/bits"
	"slices"
	"sync"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
)

// Table is the build side of a join: its rows, and an index of their keys.
type Table struct {
	side *side
	pool *value.Pool
	// words has so many rows one after another, so that a match waits for memory once, and not for each column.
	// The first has only missing values. So row 0 means "none", and pads an outer join with no branch.
	words []value.Value
	rows  int
	// keys has the key columns once more.
	keys [][]value.Value

	// direct has the first row of each code of span, for one key whose values lie close together.
	direct []int32
	span   columnar.Range
	// slots is the hash table of any other key.
	slots []slot
	// next leads from a row to the following one with its key. It is nil if no key repeats.
	next []int32

	hashes []uint64
}

// slot is a key's first row, and the low half of its hash.
type slot struct {
	tag uint32
	row int32
}

const (
	// slotsPerRow leaves most keys in their first slot, so that the processor foresees where a search ends.
	slotsPerRow = 4
	// indexBytes is what a row adds to the index: its slots or twice as many direct entries, a link and a flag.
	indexBytes = 8*slotsPerRow + 5
	// smallDirect is a number of direct entries that is worth it however few the rows are.
	smallDirect = 1 << 14
)

func rowBytes(columns int) int { return 8*(columns+1) + indexBytes }

// spareTables passes memory from one table to the next.
var spareTables = sync.Pool{New: func() any { return new(Table) }}

// newTable starts a table of rows in a pool, with room for so many.
func newTable(s *side, pool *value.Pool, room int) *Table {
	spare := spareTables.Get().(*Table)
	t := &Table{side: s, pool: pool, words: spare.words, rows: 1, keys: value.Resized(spare.keys, len(s.keys)), slots: spare.slots}
	if words := (room + 1) * len(s.types); words > cap(t.words) {
		t.words = unchecked.Table[value.Value](words + words/16)
	}
	t.words = t.words[:len(s.types)]
	value.Fill(t.words, value.Missing)
	for i, key := range t.keys {
		t.keys[i] = append(value.Sized(key, room+1)[:0], value.Missing)
	}
	return t
}

func (t *Table) release() {
	spareTables.Put(&Table{words: t.words, keys: t.keys, slots: t.slots})
	*t = Table{}
}

// Pool is where the rows must be.
func (t *Table) Pool() *value.Pool { return t.pool }

// Add appends rows.
func (t *Table) Add(batch *value.Batch) {
	start, width := len(t.words), len(t.side.types)
	t.rows += batch.Rows
	t.words = slices.Grow(t.words, batch.Rows*width)[:t.rows*width]
	for i, column := range batch.Columns {
		words := t.words[start:]
		for row, v := range column[:batch.Rows] {
			words[row*width+i] = v
		}
	}
	for i, key := range t.side.keys {
		t.keys[i] = append(t.keys[i], batch.Columns[key][:batch.Rows]...)
	}
}

// pick copies a column's values in the listed rows.
func (t *Table) pick(out []value.Value, column int, rows []int32) {
	words, width := t.words[column:], len(t.side.types)
	for at, row := range rows[:len(out)] {
		out[at] = words[int(row)*width]
	}
}

// gather fills a batch with the listed rows.
func (t *Table) gather(batch *value.Batch, rows []int32) *value.Batch {
	*batch = value.Batch{Pool: t.pool, Columns: value.Resized(batch.Columns, len(t.side.types)), Rows: len(rows)}
	for i, column := range batch.Columns {
		batch.Columns[i] = value.Sized(column, len(rows))
		t.pick(batch.Columns[i], i, rows)
	}
	return batch
}

// Bytes is the memory in use once the rows are indexed, without the pool.
func (t *Table) Bytes() int { return t.rows * rowBytes(len(t.side.types)) }

// index links the rows of each key, in their order. With no keys, all rows have the same.
func (t *Table) index() {
	t.direct, t.next = nil, nil
	if len(t.keys) == 1 {
		t.span = columnar.RangeOf(t.side.types[t.side.keys[0]], t.keys[0])
		if t.span.Last < uint64(max(2*slotsPerRow*t.rows, smallDirect)) {
			t.indexDirectly()
			return
		}
	}
	t.indexByHash()
}

// link makes a row the first of its key.
func (t *Table) link(first *int32, row int) {
	if *first != 0 {
		if t.next == nil {
			t.next = make([]int32, t.rows)
		}
		t.next[row] = *first
	}
	*first = int32(row)
}

func (t *Table) indexDirectly() {
	t.direct = make([]int32, t.span.Last+2) // the last stands for all other values
	for row := t.rows - 1; row > 0; row-- {
		if v := t.keys[0][row]; v != value.Missing {
			t.link(&t.direct[t.span.Code(v)], row)
		}
	}
}

func (t *Table) indexByHash() {
	const step = 1024
	if slots := slotsPerRow * t.rows; slots > cap(t.slots) {
		t.slots = unchecked.Table[slot](slots + slots/16)[:slots]
	} else {
		t.slots = value.Resized(t.slots[:0], slots)
	}
	for to := t.rows; to > 1; to -= step {
		from := max(to-step, 1)
		hashes := t.hash(t.keys, from, to)
		for row := to - 1; row >= from; row-- {
			if !anyMissing(t.keys, row) {
				s := t.slotOf(hashes[row-from], t.keys, row)
				s.tag = uint32(hashes[row-from])
				t.link(&s.row, row)
			}
		}
	}
}

func anyMissing(keys [][]value.Value, row int) bool {
	for _, key := range keys {
		if key[row] == value.Missing {
			return true
		}
	}
	return false
}

// hash is unlike the shuffle's, which the rows of one partition share some bits of.
func (t *Table) hash(keys [][]value.Value, from, to int) []uint64 {
	t.hashes = value.Resized(t.hashes[:0], to-from)
	hashes := t.hashes
	for _, key := range keys {
		for i, v := range key[from:to][:len(hashes)] {
			high, low := bits.Mul64(hashes[i]^uint64(v), 0xa0761d6478bd642f)
			hashes[i] = (high ^ low) * 0xe7037ed1a0b428db
		}
	}
	return hashes
}

func (t *Table) home(hash uint64) int { return columnar.PartitionOf(hash, len(t.slots)) }

// slotOf gives the slot of one row's key, or the free one where it belongs.
func (t *Table) slotOf(hash uint64, keys [][]value.Value, row int) *slot {
	for at := t.home(hash); ; at++ {
		if at == len(t.slots) {
			at = 0
		}
		if s := &t.slots[at]; s.row == 0 || s.tag == uint32(hash) && t.hasKey(s.row, keys, row) {
			return s
		}
	}
}

func (t *Table) hasKey(own int32, keys [][]value.Value, row int) bool {
	for i, key := range keys {
		if t.keys[i][own] != key[row] {
			return false
		}
	}
	return true
}

// find gives the first row that has each key, or 0. The keys' words are of the table's pool.
func (t *Table) find(first []int32, keys [][]value.Value) {
	if t.direct != nil {
		span, direct := t.span, t.direct
		for i, v := range keys[0][:len(first)] {
			first[i] = direct[min(span.CodeOfAny(v), span.Last+1)]
		}
		return
	}
	// Loops with no branch on what they load let the processor wait for many cache misses at once.
	hashes := t.hash(keys, 0, len(first))
	for i, hash := range hashes {
		first[i] = t.slots[t.home(hash)].row
	}
	for i, hash := range hashes {
		if first[i] == 0 {
			continue
		}
		at := t.home(hash)
		for t.slots[at].tag != uint32(hash) && t.slots[at].row != 0 {
			at++
			if at == len(t.slots) {
				at = 0
			}
		}
		first[i] = t.slots[at].row
	}
	for k, key := range keys {
		own := t.keys[k]
		for i, row := range first {
			if own[row] != key[i] && row != 0 { // two keys with one tag
				first[i] = t.slotOf(hashes[i], keys, i).row
			}
		}
	}
}

// dropRepeats keeps the first row of each key.
func (t *Table) dropRepeats() {
	t.index()
	first := make([]int32, t.rows)
	t.find(first, t.keys)
	width, kept := len(t.side.types), 0
	for row, firstOfKey := range first {
		if row == 0 || int(firstOfKey) == row {
			copy(t.words[kept*width:], t.words[row*width:][:width])
			for _, key := range t.keys {
				key[kept] = key[row]
			}
			kept++
		}
	}
	t.words, t.rows = t.words[:kept*width], kept
	for i, key := range t.keys {
		t.keys[i] = key[:kept]
	}
}
