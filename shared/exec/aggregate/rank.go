package aggregate

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"aerostat/shared/data/value"
)

// ordering compares the values of one pool and type.
type ordering struct {
	pool *value.Pool
	typ  value.Type
}

// byWords reports whether values, given as the "or" of their words, compare as integers.
func (o ordering) byWords(words value.Value) bool {
	return o.typ != value.Text && value.BothFixed(words, 0)
}

// less has two spellings of one instant go by their words, so that only equal words tie.
func (o ordering) less(a, b value.Value) bool {
	order := o.pool.Compare(o.typ, a, b)
	return order < 0 || order == 0 && a < b
}

// pairAt finds the value that has rank values before it, and the next. It may reorder the bars.
func (o ordering) pairAt(bars []bar, rank uint64, scratch *[]bar) (v, next value.Value) {
	least, most, words := boundsOf(bars)
	if !o.byWords(words) {
		return o.quickselect(bars, rank)
	}
	// Each round deals the words to ranges of one width, and keeps the range that has the rank.
	const mostBits = 8
	*scratch, next = value.Sized(*scratch, len(bars)), value.Missing
	for least != most {
		var counts [1 << mostBits]uint64
		shift := uint(max(bits.Len64(uint64(most-least))-min(bits.Len(uint(len(bars))), mostBits), 0)) & 63
		for _, b := range bars {
			counts[uint64(b.value-least)>>shift%(1<<mostBits)] += b.count
		}
		var chosen uint64
		for ; rank >= counts[chosen]; chosen++ {
			rank -= counts[chosen]
		}
		low := least + value.Value(chosen<<shift)
		if rank+1 == counts[chosen] && chosen < uint64(most-least)>>shift {
			next = leastFrom(bars, low+1<<shift)
		}
		bars = within(*scratch, bars, low, 1<<shift)
		least, most, _ = boundsOf(bars)
	}
	if rank+1 < totalOf(bars) {
		return least, least
	}
	return least, next
}

func boundsOf(bars []bar) (least, most, words value.Value) {
	least, most = bars[0].value, bars[0].value
	for _, b := range bars {
		least, most, words = min(least, b.value), max(most, b.value), words|b.value
	}
	return least, most, words
}

// leastFrom is the least word that is not under low. There must be one.
func leastFrom(bars []bar, low value.Value) value.Value {
	distance := uint64(math.MaxUint64)
	for _, b := range bars {
		distance = min(distance, uint64(b.value-low))
	}
	return low + value.Value(distance)
}

// within copies the bars in a range of words to out, which may be the same memory.
func within(out, bars []bar, low value.Value, width uint64) []bar {
	found := 0
	for _, b := range bars {
		if uint64(b.value-low) < width {
			out[found] = b
			found++
		}
	}
	return out[:found]
}

// quickselect is pairAt for values of any kind.
func (o ordering) quickselect(bars []bar, rank uint64) (v, next value.Value) {
	for next = value.Missing; ; {
		pivot := bars[rand.IntN(len(bars))].value
		smaller, below, equal := o.partition(bars, pivot)
		if rank < below {
			bars, next = bars[:smaller], pivot
			continue
		}
		bars = without(bars[smaller:], pivot)
		if rank >= below+equal {
			rank -= below + equal
			continue
		}
		if rank+1 < below+equal {
			return pivot, pivot
		}
		for _, b := range bars {
			if next == value.Missing || o.less(b.value, next) {
				next = b.value
			}
		}
		return pivot, next
	}
}

// partition moves the bars that are less than the pivot to the front, and counts the values below it and at it.
// It swaps every bar, since a branch on the comparison would be mispredicted half the time.
func (o ordering) partition(bars []bar, pivot value.Value) (smaller int, below, equal uint64) {
	for i, b := range bars {
		order := value.RoughOrder(b.value, pivot)
		less := value.FromBool(order < 0)
		if order == 0 || o.typ != value.Number {
			less = value.FromBool(o.less(b.value, pivot))
		}
		bars[i], bars[smaller] = bars[smaller], b
		smaller, below = smaller+int(less), below+b.count&-uint64(less)
		if b.value == pivot {
			equal += b.count
		}
	}
	return smaller, below, equal
}

// without moves a value's bars to the front, and returns the others.
func without(bars []bar, v value.Value) []bar {
	found := 0
	for i := range bars {
		if bars[i].value == v {
			bars[i], bars[found] = bars[found], bars[i]
			found++
		}
	}
	return bars[found:]
}
