package grouping

import (
	"math/bits"
	"sync"

	"aerostat/shared/data/order"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/group"
)

// rows is some rows' part numbers, or later their ranks, and their arguments.
type rows struct {
	len  int
	ids  [][]uint32 // of each key
	args [][]value.Value
}

func (r *rows) append(more *rows, from, to int) {
	r.ids, r.args = appendColumns(r.ids, r.len, more.ids, from, to), appendColumns(r.args, r.len, more.args, from, to)
	r.len += to - from
}

func appendColumns[T any](held [][]T, heldRows int, columns [][]T, from, to int) [][]T {
	held = value.Resized(held, len(columns))
	for i, column := range columns {
		held[i] = held[i][:heldRows]
		if heldRows+to-from > cap(held[i]) {
			// A power of two, so that a full block has no room to spare.
			held[i] = append(make([]T, 0, 1<<bits.Len(uint(heldRows+to-from-1))), held[i]...)
		}
		held[i] = append(held[i], column[from:to]...)
	}
	return held
}

// blockRows is as many as can be moved about inside the processor's cache.
const blockRows = 1 << 15

type block struct {
	rows
	starts [group.Buckets + 1]int32 // of each bucket, once the rows are in their order
}

// spareBlocks passes memory from one run to the next, since fresh pages cost more than the sort itself.
var spareBlocks = sync.Pool{New: func() any { return new(block) }}

// backlog is rows that wait to be sorted. Each block is put in the order of its buckets, and then each bucket
// is collected and sorted by itself. So the sort needs little more memory than the rows, and never leaves the cache.
type backlog struct {
	len    int
	blocks []*block
}

func (b *backlog) add(more *rows) {
	for from := 0; from < more.len; {
		if b.len%blockRows == 0 {
			fresh, _ := spareBlocks.Get().(*block)
			fresh.len, b.blocks = 0, append(b.blocks, fresh)
		}
		last := b.blocks[len(b.blocks)-1]
		to := min(more.len, from+blockRows-last.len)
		last.append(more, from, to)
		b.len, from = b.len+to-from, to
	}
}

// mostSlices bounds the rows that are sorted at once, when one bucket has most of them.
const mostSlices = 8

// backlogBytes is the memory that some rows take in a backlog, with their sort.
func backlogBytes(count, keys, args int) int {
	const sortBytes = 32
	row := 4*keys + 8*args
	return count * (row + (row+sortBytes)/mostSlices)
}

// drain empties the backlog. It visits each bucket's rows, in one slice unless they are very many.
func (b *backlog) drain(keys *group.Keys, visit func(bucket int, slice *rows, sorted []order.Item)) {
	b.orderBlocks(keys)
	var slice rows
	var items, scratch []order.Item
	for bucket := range group.Buckets {
		for i, from := range b.blocks {
			slice.append(&from.rows, int(from.starts[bucket]), int(from.starts[bucket+1]))
			if slice.len > max(b.len/mostSlices, 4*blockRows) || slice.len > 0 && i == len(b.blocks)-1 {
				items, scratch = value.Sized(items, slice.len), value.Sized(scratch, slice.len)
				keys.Sort(slice.ids, items, scratch)
				visit(bucket, &slice, items)
				slice.len = 0
			}
		}
	}
	for _, done := range b.blocks {
		spareBlocks.Put(done)
	}
	*b = backlog{}
}

func (b *backlog) orderBlocks(keys *group.Keys) {
	most := min(b.len, blockRows)
	buckets, places := make([]uint8, most), make([]int32, most)
	spareIDs, spareArgs := make([]uint32, most), make([]value.Value, most)
	for _, block := range b.blocks {
		keys.Rank(block.ids, buckets[:block.len])
		block.place(buckets[:block.len], places)
		scatter(block.ids, places[:block.len], spareIDs)
		scatter(block.args, places[:block.len], spareArgs)
	}
}

// place says where each row goes, given its bucket.
func (b *block) place(buckets []uint8, places []int32) {
	var next [group.Buckets]int32
	for _, bucket := range buckets {
		next[bucket]++
	}
	for bucket, count := range next {
		next[bucket], b.starts[bucket+1] = b.starts[bucket], b.starts[bucket]+count
	}
	for row, bucket := range buckets {
		places[row] = next[bucket]
		next[bucket]++
	}
}

func scatter[T any](columns [][]T, places []int32, spare []T) {
	for _, column := range columns {
		for row, v := range column[:len(places)] {
			spare[places[row]] = v
		}
		copy(column, spare)
	}
}

// gather picks the items' rows from each column, in a loop so plain that many cache misses overlap.
func gather[T any](picked, columns [][]T, items []order.Item) [][]T {
	picked = value.Resized(picked, len(columns))
	for i, column := range columns {
		out := value.Sized(picked[i], len(items))
		for row, item := range items {
			out[row] = column[item.Index]
		}
		picked[i] = out
	}
	return picked
}
