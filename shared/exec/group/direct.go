package group

import (
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
)

// assignDirectly stops if a value has the dictionary turn to hashing, and returns how many rows it did.
func (d *Dictionary) assignDirectly(column []value.Value, ids []uint32) (row int) {
	if len(d.slots) > farSlots && !d.inOrder {
		steps := d.window.Steps()
		for row, v := range column {
			ids[row] = uint32(steps.To(v))
		}
		unchecked.Prefetch(d.slots[1:], 1, ids)
	}
	for row < len(ids) && d.direct {
		switch {
		case d.inOrder:
			row = knownInOrder(ids, column, d.window.Steps().From(d.values[0]), uint64(len(d.Values())), row)
		case d.slots[0] == 0:
			row = knownInWindow(ids, column, d.slots[1:], &d.window, row)
		default:
			row = knownOrMissing(ids, column, d.slots, &d.window, row)
		}
		if row < len(ids) {
			ids[row] = d.Find(column[row])
			row++
		}
	}
	return row
}

// knownInWindow fills ids from a row on, up to the first value that has no number, and returns that row.
//
//go:noinline
func knownInWindow(ids []uint32, column []value.Value, byCode []uint32, window *columnar.Range, row int) int {
	column, steps := column[:len(ids)], window.Steps()
	for ; uint(row) < uint(len(ids)); row++ {
		code := steps.To(column[row])
		if code >= uint64(len(byCode)) || byCode[code] == 0 {
			break
		}
		ids[row] = byCode[code] - 1
	}
	return row
}

// knownInOrder is knownInWindow for values whose numbers are their steps from the first.
//
//go:noinline
func knownInOrder(ids []uint32, column []value.Value, steps columnar.Steps, count uint64, row int) int {
	column = column[:len(ids)]
	for ; uint(row) < uint(len(ids)); row++ {
		id := steps.To(column[row])
		if id >= count {
			break
		}
		ids[row] = uint32(id)
	}
	return row
}

// knownOrMissing is knownInWindow with no branch on whether a value is missing.
//
//go:noinline
func knownOrMissing(ids []uint32, column []value.Value, slots []uint32, window *columnar.Range, row int) int {
	column, steps := column[:len(ids)], window.Steps()
	for ; uint(row) < uint(len(ids)); row++ {
		v := column[row]
		code := steps.To(v)
		slot := (code + 1 - code>>63) & -uint64(value.FromBool(v != value.Missing)) // the highest code must not wrap to 0
		if slot >= uint64(len(slots)) || slots[slot] == 0 {
			break
		}
		ids[row] = slots[slot] - 1
	}
	return row
}

func (d *Dictionary) isInOrder(id uint32) bool {
	return d.window.Steps().From(d.values[0]).To(d.Values()[id]) == uint64(id)
}
