package group

import (
	"math/bits"

	"aerostat/shared/data/order"
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/shuffle"
)

// Buckets is how many ranges the order of partitions and keys is cut into, so that each sorts in the processor's cache.
const Buckets = 1 << 8

func widthOf(count int) uint { return uint(bits.Len(uint(count - 1))) }

// keyBits is how much of a bucket's number is left by its partition.
func (k *Keys) keyBits() uint { return widthOf(Buckets) - widthOf(k.partitions) }

// PartitionOf says which partition a bucket's keys belong to.
func (k *Keys) PartitionOf(bucket int) int { return bucket >> k.keyBits() }

// Rank replaces the numbers in a column for each part by their ranks, which the other methods take.
// It gives each row's bucket: its partition, and then the leading bits of its ranks.
func (k *Keys) Rank(ranks [][]uint32, buckets []uint8) {
	const batch = 1 << 10
	for first := 0; first < len(buckets); first += batch {
		k.rankAndPartition(ranks, first, buckets[first:min(first+batch, len(buckets))])
	}
	left := k.keyBits()
	for i := 0; i < len(k.parts) && left > 0; i++ {
		width := widthOf(len(k.parts[i].byRank))
		taken := min(width, left)
		for row, rank := range ranks[i][:len(buckets)] {
			buckets[row] = buckets[row]<<(taken&31) | uint8(rank>>((width-taken)&31))
		}
		left -= taken
	}
	for row := 0; left > 0 && row < len(buckets); row++ {
		buckets[row] <<= left
	}
}

func (k *Keys) rankAndPartition(ids [][]uint32, first int, partitions []uint8) {
	k.hashes = value.Sized(k.hashes, len(partitions))
	hashes := k.hashes
	value.Fill(hashes, shuffle.HashOf(nil))
	for i := range k.parts {
		unchecked.Prefetch(k.parts[i].byNumber, 1, ids[i][first:][:len(hashes)])
	}
	for i := range k.parts {
		byNumber, column := k.parts[i].byNumber, ids[i][first:][:len(hashes)]
		for row, id := range column {
			part := &byNumber[id]
			column[row], hashes[row] = part.rank, hashes[row].Join(part.hash)
		}
	}
	for row, hash := range hashes {
		partitions[row] = uint8(hash.Partition(k.partitions))
	}
}

// Sort fills items with the rows, in the order of their keys. Items with equal words have equal keys.
func (k *Keys) Sort(ranks [][]uint32, items, scratch []order.Item) {
	for row := range items {
		items[row] = order.Item{Index: uint32(row)}
	}
	var shift uint
	for i := len(k.parts) - 1; i >= 0; i-- {
		width := widthOf(len(k.parts[i].byRank))
		if shift+width >= 64 {
			shift = rerank(items, scratch)
		}
		for row, rank := range ranks[i][:len(items)] {
			items[row].Word |= uint64(rank) << (shift & 63)
		}
		shift += width
	}
	order.ByWord(items, scratch)
}

// rerank replaces each word by its rank among the words, and returns how many bits those take.
func rerank(items, scratch []order.Item) uint {
	order.ByWord(items, scratch)
	var rank uint64
	for i, item := range items {
		if i > 0 && item.Word != items[i-1].Word {
			rank++
		}
		scratch[item.Index] = order.Item{Word: rank, Index: item.Index}
	}
	copy(items, scratch)
	return uint(bits.Len64(rank))
}
