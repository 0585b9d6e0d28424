// Package order sorts by radix, which for millions of keys is several times as quick as comparing them.
package order

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// Item is an index with the word that it sorts by.
type Item struct {
	Word  uint64
	Index uint32
}

// fewItems is the size under which counting costs more than comparing.
const fewItems = 48

// ByWord sorts stably. Scratch must be as long as items.
func ByWord(items, scratch []Item) {
	if len(items) < fewItems {
		insertEach(items)
		return
	}
	var differing uint64
	sorted := true
	for i := 1; i < len(items); i++ {
		differing |= items[i].Word ^ items[0].Word
		sorted = sorted && items[i-1].Word <= items[i].Word
	}
	if sorted {
		return
	}
	const widest = 12
	span, most := bits.Len64(differing)-bits.TrailingZeros64(differing), min(widest, bits.Len(uint(len(items)))-2)
	passes := (span + most - 1) / most
	width := (span + passes - 1) / passes
	mask := uint64(1)<<width - 1
	from, to := items, scratch[:len(items)]
	var starts [1 << widest]uint32
	for differing != 0 {
		shift := bits.TrailingZeros64(differing) & 63
		differing &^= mask << shift
		clear(starts[:mask+1])
		for _, item := range from {
			starts[item.Word>>shift&mask%(1<<widest)]++
		}
		var next uint32
		for digit, count := range starts[:mask+1] {
			starts[digit], next = next, next+count
		}
		for _, item := range from {
			start := &starts[item.Word>>shift&mask%(1<<widest)]
			to[*start] = item
			*start++
		}
		from, to = to, from
	}
	if &from[0] != &items[0] {
		copy(items, from)
	}
}

func insertEach(items []Item) {
	for end, item := range items {
		at := end
		for ; at > 0 && items[at-1].Word > item.Word; at-- {
			items[at] = items[at-1]
		}
		items[at] = item
	}
}

// ByBytes returns the indexes from 0 to n in the order of their keys, and of themselves where keys are equal.
func ByBytes(n int, key func(index uint32) []byte) []Item {
	items := make([]Item, n)
	for i := range items {
		items[i].Index = uint32(i)
	}
	sortFrom(sharedByAll(n, key), items, make([]Item, n), key)
	return items
}

// sharedByAll is the length of the prefix that all keys have, as names that are numbered do.
func sharedByAll(n int, key func(uint32) []byte) int {
	if n == 0 {
		return 0
	}
	prefix := key(0)
	for i := 1; i < n && len(prefix) > 0; i++ {
		other, shared := key(uint32(i)), 0
		for shared < min(len(prefix), len(other)) && prefix[shared] == other[shared] {
			shared++
		}
		prefix = prefix[:shared]
	}
	return len(prefix)
}

// sortFrom sorts items whose keys agree in their first depth bytes.
func sortFrom(depth int, items, scratch []Item, key func(uint32) []byte) {
	const step, deepest = 7, 256
	if depth > deepest {
		slices.SortStableFunc(items, func(a, b Item) int { return bytes.Compare(key(a.Index)[depth:], key(b.Index)[depth:]) })
		return
	}
	for i := range items {
		// The next bytes, and last how many there are, so that a prefix sorts first.
		rest := key(items[i].Index)[depth:]
		count := min(len(rest), step)
		if cap(rest) < 8 {
			rest = append(make([]byte, 0, 8), rest...)
		}
		items[i].Word = binary.BigEndian.Uint64(rest[:8])&^(^uint64(0)>>(8*count&63)) | uint64(count)
	}
	ByWord(items, scratch)
	for start := 0; start < len(items); {
		end := start + 1
		for end < len(items) && items[end].Word == items[start].Word {
			end++
		}
		if end-start > 1 && byte(items[start].Word) == step {
			sortFrom(depth+step, items[start:end], scratch, key)
		}
		start = end
	}
}
