// Package group numbers the distinct keys of a stream of rows, and puts them in order.
package group

import (
	"math/bits"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
)

// Dictionary numbers the distinct values of one column from 0, as they first appear. While their words lie close
// together, as those of texts, whole numbers and days mostly do, it finds them by plain indexing. Otherwise it hashes them.
type Dictionary struct {
	typ value.Type
	// A free slot is 0, and so points at values[0], a copy of the first value. That value's own slot is taken,
	// so a look-up that lands on a free slot always finds a mismatch, and needs no test for one.
	values []value.Value
	slots  []uint32 // indexes of values

	// If direct, a value's slot is its code in window plus 1, and slot 0 is for the missing value.
	direct bool
	window columnar.Range
	// small is a window that is worth having however few the values are.
	small int
	// inOrder says that each value so far was one step past the last, as when a pool has no other texts. Those need no look-up.
	inOrder bool

	// If not direct, a value's first slot is its hash, shifted.
	shift  uint
	missed []int32
}

const (
	fewestSlots = 1 << 8
	// Up to cachedSlots the slots fit in the processor's cache, and are kept sparse to spare it mispredictions.
	cachedSlots = 1 << 16
	// Past farSlots a pass that only prefetches pays.
	farSlots = 1 << 19
	// Values are indexed directly if they span no more than smallWindow steps, or stepsPerValue for each.
	smallWindow, stepsPerValue = 1 << 15, 8
)

// NewDictionary returns an empty dictionary for values of a type.
func NewDictionary(t value.Type) *Dictionary { return newDictionary(t, smallWindow) }

func newDictionary(t value.Type, small int) *Dictionary {
	d := &Dictionary{typ: t, values: make([]value.Value, 1), small: small}
	d.reindex()
	return d
}

// Values lists the values by their numbers.
func (d *Dictionary) Values() []value.Value { return d.values[1:] }

// IsDirect reports whether values are found by plain indexing.
func (d *Dictionary) IsDirect() bool { return d.direct }

// Bytes is the memory in use.
func (d *Dictionary) Bytes() int { return 8*len(d.values) + 4*len(d.slots) }

// Assign fills ids with the number of each value of a column, adding those that are new. It reports whether they were one long run.
func (d *Dictionary) Assign(column []value.Value, ids []uint32) (constant bool) {
	const stretch = 1 << 12
	column = column[:len(ids)]
	for row := 0; row < len(ids); {
		if run := value.LongRun(column[row:]); run > 0 { // as days have, in a file in time order
			value.Fill(ids[row:row+run], d.Find(column[row]))
			row, constant = row+run, run == len(ids)
			continue
		}
		end := min(row+stretch, len(ids))
		if d.direct {
			row += d.assignDirectly(column[row:end], ids[row:end])
		} else {
			d.assignByHash(column[row:end], ids[row:end])
			row = end
		}
	}
	return constant
}

func (d *Dictionary) assignByHash(column []value.Value, ids []uint32) {
	d.missed = value.Sized(d.missed, len(ids))
	if len(d.slots) > cachedSlots {
		for row, v := range column {
			ids[row] = uint32(value.Hash(v) >> (d.shift & 63))
		}
		unchecked.Prefetch(d.slots, 1, ids)
	}
	inFirstSlots(ids, column, unchecked.Of(d.slots), d.shift)
	unchecked.Prefetch(d.Values(), 1, ids)
	for _, row := range d.missed[:mismatches(unchecked.Of(d.missed), ids, column, unchecked.Of(d.values))] {
		ids[row] = d.Find(column[row])
	}
}

//go:noinline
func inFirstSlots(ids []uint32, column []value.Value, slots unchecked.View[uint32], shift uint) {
	for row, v := range column[:len(ids)] {
		ids[row] = slots.At(int(value.Hash(v)>>(shift&63))) - 1
	}
}

// mismatches lists the rows whose number is not their value's, with no branch that depends on the data.
//
//go:noinline
func mismatches(rows unchecked.View[int32], ids []uint32, column []value.Value, values unchecked.View[value.Value]) (count int) {
	for row, v := range column[:len(ids)] {
		*rows.Ref(count) = int32(row)
		count += int(value.FromBool(values.At(int(ids[row]+1)) != v))
	}
	return count
}

// Find is Assign for one value.
func (d *Dictionary) Find(v value.Value) uint32 {
	slot := d.slotOf(v)
	if slot != nil && *slot != 0 {
		return *slot - 1
	}
	id := d.add(v)
	if slot == nil || !d.direct && isCrowded(len(d.slots), len(d.values)) {
		d.reindex()
	} else {
		*slot, d.inOrder = id+1, d.inOrder && d.isInOrder(id)
	}
	return id
}

// slotOf gives the slot that has a value, or the free one where it belongs, or nil if it is outside the window.
func (d *Dictionary) slotOf(v value.Value) *uint32 {
	if !d.direct {
		slot := int(value.Hash(v) >> (d.shift & 63))
		for d.slots[slot] != 0 && d.values[d.slots[slot]] != v {
			slot = (slot + 1) & (len(d.slots) - 1)
		}
		return &d.slots[slot]
	}
	if v == value.Missing {
		return &d.slots[0]
	}
	if code := d.window.CodeOfAny(v); code <= d.window.Last {
		return &d.slots[code+1]
	}
	return nil
}

// add numbers a new value, which can be found only once it has a slot.
func (d *Dictionary) add(v value.Value) (id uint32) {
	id = uint32(len(d.Values()))
	d.values = value.ResizedTable(d.values, len(d.values)+1)
	d.values[id+1] = v
	d.values[0] = d.values[1]
	return id
}

func isCrowded(slots, values int) bool {
	return 2*values > slots || slots < cachedSlots && 16*values > slots
}

// reindex chooses how the values are found, with room for more.
func (d *Dictionary) reindex() {
	values := d.Values()
	d.window = columnar.RangeOf(d.typ, values)
	d.direct = d.window.Last < uint64(max(d.small, stepsPerValue*len(values)))
	d.inOrder = d.direct
	if d.direct {
		d.window.Pad(d.window.Last/2 + 8)
		d.slots = value.ResizedTable(d.slots[:0], int(d.window.Last)+2)
		for id, v := range values {
			*d.slotOf(v), d.inOrder = uint32(id+1), d.inOrder && d.isInOrder(uint32(id))
		}
		return
	}
	size := fewestSlots
	for isCrowded(size, len(values)+len(values)/2) {
		size *= 2
	}
	d.slots, d.shift = value.ResizedTable(d.slots[:0], size), uint(bits.LeadingZeros64(uint64(size-1)))
	for id, v := range values {
		slot := int(value.Hash(v) >> (d.shift & 63))
		for d.slots[slot] != 0 {
			slot = (slot + 1) & (size - 1)
		}
		d.slots[slot] = uint32(id + 1)
	}
}
