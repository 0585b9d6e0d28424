package columnar

import (
	"math"

	"aerostat/shared/data/value"
)

// A text is the number of its entry in the pool. A pooled number has that number over the last tag.
const numberTags = value.Tags + 1

// entryOf gives the pool's entry that a word refers to, if it does.
func entryOf(t value.Type, v value.Value) (entry value.Value, pooled bool) {
	if t == value.Number {
		return value.Value(v.Coefficient()), v.Tag() == value.Tags && v != value.Missing
	}
	return v, t == value.Text && v != value.Missing
}

// wordOf is the inverse of entryOf.
func wordOf(t value.Type, entry value.Value) value.Value {
	if t == value.Number {
		return entry*numberTags + value.Tags
	}
	return entry
}

// mayRefer reports whether a column has any word that refers to its pool, or could have.
func mayRefer(t value.Type, column []value.Value) bool {
	if t != value.Number {
		return t == value.Text
	}
	for _, v := range column {
		if v.Tag() == value.Tags && v != value.Missing {
			return true
		}
	}
	return false
}

// mapping remembers what one pool's entries are in another.
type mapping struct {
	from, to *value.Pool
	entries  []uint32 // by entry of from: that of to, plus 1, or 0 if it is not known yet
}

func (m *mapping) between(from, to *value.Pool) []uint32 {
	if m.from != from || m.to != to {
		m.from, m.to, m.entries = from, to, m.entries[:0]
	}
	m.entries = value.Resized(m.entries, from.Len())
	return m.entries
}

// Translator moves values from one pool to another. It interns each entry once while both pools stay the same.
type Translator struct {
	mapping
	copies [][]value.Value
	batch  value.Batch
}

// Translate gives the same rows in a pool. They are valid until the next call.
func (x *Translator) Translate(batch *value.Batch, types []value.Type, to *value.Pool) *value.Batch {
	if batch.Pool == to {
		return batch
	}
	x.copies = value.Resized(x.copies, len(types))
	x.batch = value.Batch{Pool: to, Columns: append(x.batch.Columns[:0], batch.Columns...), Rows: batch.Rows}
	for i := 0; i < len(types) && batch.Rows > 0; i++ {
		if column := batch.Columns[i][:batch.Rows]; mayRefer(types[i], column) {
			x.copies[i] = append(x.copies[i][:0], column...)
			x.batch.Columns[i] = x.copies[i]
			x.Move(types[i], x.copies[i], batch.Pool, to)
		}
	}
	return &x.batch
}

// Move translates a column in place.
func (x *Translator) Move(t value.Type, column []value.Value, from, to *value.Pool) {
	if from == to || !mayRefer(t, column) {
		return
	}
	entries := x.between(from, to)
	for row, v := range column {
		if entry, pooled := entryOf(t, v); pooled {
			if entries[entry] == 0 {
				entries[entry] = uint32(to.Intern(from.Text(entry))) + 1
			}
			column[row] = wordOf(t, value.Value(entries[entry]-1))
		}
	}
}

// Finder looks values up in another pool, each entry once while both pools stay the same. It adds none.
type Finder struct{ mapping }

// Find gives a column's words in another pool, using scratch if they differ. A value that the pool
// lacked when it was first asked for becomes missing.
func (f *Finder) Find(scratch *[]value.Value, t value.Type, column []value.Value, from, to *value.Pool) []value.Value {
	const absent = math.MaxUint32
	if from == to || !mayRefer(t, column) {
		return column
	}
	*scratch = value.Sized(*scratch, len(column))
	entries, words := f.between(from, to), *scratch
	for row, v := range column {
		if entry, pooled := entryOf(t, v); pooled {
			if entries[entry] == 0 {
				entries[entry] = absent
				if found, ok := to.Find(from.Text(entry)); ok {
					entries[entry] = uint32(found) + 1
				}
			}
			v = wordOf(t, value.Value(entries[entry]-1))
			if entries[entry] == absent {
				v = value.Missing
			}
		}
		words[row] = v
	}
	return words
}

// SmallPool replaces a pool that has outgrown the processor's cache, or is nil. It is for rows that are not kept.
func SmallPool(pool *value.Pool) *value.Pool {
	const cached = 1 << 20
	if pool == nil || pool.Bytes() > cached {
		return value.NewPool()
	}
	return pool
}
