package group

import (
	"slices"

	"aerostat/shared/data/value"
)

// Table numbers groups from 0, as they first appear. It numbers each part of the keys by itself,
// and then pairs those numbers up from the left, so most look-ups are plain indexing into small arrays.
type Table struct {
	types   []value.Type
	parts   []*Dictionary
	joins   []pairs
	hasRows bool

	ids [][]uint32
	// constant counts the leading parts that had one value in all of the last batch.
	constant int
	joined   []uint32
}

// NewTable returns a table for keys of those types.
func NewTable(types []value.Type) *Table {
	t := &Table{types: types, ids: make([][]uint32, len(types))}
	// Many parts share the room that a few have for sparse indexes, or else a few rows would fill a task's memory.
	const fewParts = 6
	share := (len(types) + fewParts - 1) / fewParts
	for _, typ := range types {
		t.parts = append(t.parts, newDictionary(typ, smallWindow/share))
	}
	for range max(len(types)-1, 0) {
		t.joins = append(t.joins, pairs{words: newDictionary(value.Any, smallWindow/share), small: smallGrid / share})
	}
	return t
}

// Len is the number of groups.
func (t *Table) Len() int {
	switch {
	case !t.hasRows:
		return 0
	case len(t.parts) == 0:
		return 1
	case len(t.joins) == 0:
		return len(t.parts[0].Values())
	}
	return len(t.joins[len(t.joins)-1].words.Values())
}

// Bytes is the memory in use, with what sorting the parts will take.
func (t *Table) Bytes() (total int) {
	toSort := rankingBytes
	if len(t.parts) == 1 {
		toSort = sortingBytes
	}
	for _, part := range t.parts {
		total += part.Bytes() + toSort*len(part.Values())
	}
	for _, join := range t.joins {
		total += join.words.Bytes() + 4*len(join.grid)
	}
	return total
}

// NumberParts gives each part's number in each row, and makes no group. The result is valid until the next call.
func (t *Table) NumberParts(columns [][]value.Value, rows int) [][]uint32 {
	t.constant = 0
	for i, part := range t.parts {
		t.ids[i] = value.Sized(t.ids[i], rows)
		same := part.Assign(columns[i], t.ids[i])
		if same && t.constant == i {
			t.constant++
		}
	}
	return t.ids
}

// Assign gives the group of each row, adding those that are new. The result is valid until the next call.
func (t *Table) Assign(columns [][]value.Value, rows int) []uint32 {
	t.hasRows = t.hasRows || rows > 0
	if len(t.parts) == 0 || rows == 0 {
		t.joined = value.Resized(t.joined[:0], rows)
		return t.joined
	}
	ids := t.NumberParts(columns, rows)
	groups, count := ids[0], len(t.parts[0].Values())
	for i := range t.joins {
		t.joined = value.Sized(t.joined, rows)
		if rights := len(t.parts[i+1].Values()); i+1 < t.constant {
			t.joins[i].assign(groups, ids[i+1], t.joined[:1], count, rights)
			value.Fill(t.joined, t.joined[0])
		} else {
			t.joins[i].assign(groups, ids[i+1], t.joined, count, rights)
		}
		t.joined, ids[0] = groups, t.joined // the left numbers' memory serves the next join
		groups, count = ids[0], len(t.joins[i].words.Values())
	}
	return groups
}

// PartsOfGroups gives each part's number in each group.
func (t *Table) PartsOfGroups() [][]uint32 {
	ids, left := make([][]uint32, len(t.parts)), make([]uint32, t.Len())
	for g := range left {
		left[g] = uint32(g)
	}
	for i, join := range slices.Backward(t.joins) {
		ids[i+1] = make([]uint32, len(left))
		for g, pair := range left {
			left[g], ids[i+1][g] = splitPair(join.words.Values()[pair])
		}
	}
	if len(ids) > 0 {
		ids[0] = left
	}
	return ids
}
