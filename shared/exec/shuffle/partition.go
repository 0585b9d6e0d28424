package shuffle

import "math/bits"

// PartitionID is one of a number of equal parts of all keys. The zero PartitionID is all of them.
type PartitionID struct {
	Partition  int `json:"partition,omitempty"`
	Partitions int `json:"partitions,omitempty"`
}

// Covers reports whether a partition has all the keys of a finer one, whose partitions are a multiple of its own.
func (p PartitionID) Covers(finer PartitionID) bool {
	return finer.Partition*max(p.Partitions, 1)/max(finer.Partitions, 1) == p.Partition
}

// KeyHash is a polynomial in a key's bytes, so that a mapper can join it from those of the key's parts.
type KeyHash struct{ sum, power uint32 }

// HashOf hashes some bytes of a key.
func HashOf(bytes []byte) KeyHash {
	const base = 0x9e3779b1
	hash := KeyHash{power: 1}
	for _, b := range bytes {
		hash = hash.Join(KeyHash{uint32(b) + 1, base})
	}
	return hash
}

// Join is the hash of the two runs of bytes, one after the other.
func (h KeyHash) Join(next KeyHash) KeyHash {
	return KeyHash{h.sum*next.power + next.sum, h.power * next.power}
}

// Partition cuts the range of hashes into equal parts.
func (h KeyHash) Partition(partitions int) int {
	partition, _ := bits.Mul64(uint64(h.sum^h.sum>>16)*0xd6e8feb86659fd93, uint64(partitions))
	return int(partition)
}

// PartitionOf says which of a number of partitions a key belongs to.
func PartitionOf(key []byte, partitions int) int { return HashOf(key).Partition(partitions) }
