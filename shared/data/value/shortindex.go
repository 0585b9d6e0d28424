package value

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"

	"aerostat/shared/data/unchecked"
)

// shortIndex finds a pool's short texts. It holds the texts themselves, so a look-up waits for memory only once.
type shortIndex struct {
	buckets []bucket
	count   int
}

// bucket is one cache line. It fills from the start, and then overflows into the next. The assembly kernel knows its layout.
type bucket struct {
	lows, highs [bucketKeys]uint64
	// entries count from 1, so that 0 is a free place. The last is the answer for any other key: 0, or overflowed.
	entries [bucketKeys + 1]uint32
}

// shortKey is a text, zeros, and in the last byte its length plus one.
type shortKey struct{ low, high uint64 }

const (
	bucketKeys = 3
	shortText  = 15
	overflowed = math.MaxUint32
)

// shortMasks keep the first n bytes of a key.
var shortMasks = func() (masks [shortText + 1]shortKey) {
	for n := range masks {
		masks[n] = shortKey{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// hashSeeds are random, so that no file can be made of texts that collide. No entry depends on them.
var hashSeeds = shortKey{rand.Uint64(), rand.Uint64()} //nolint:gosec // they are no secret

func keyOf(text []byte) (k shortKey) {
	switch n := uint(len(text)); {
	case n >= 8:
		k = shortKey{binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[n-8:]) >> (8 * (16 - n))}
	case n >= 4:
		k.low = uint64(binary.LittleEndian.Uint32(text)) | uint64(binary.LittleEndian.Uint32(text[n-4:]))<<(8*(n-4))
	case n > 0:
		k.low = uint64(text[0]) | uint64(text[n/2])<<(8*(n/2)) | uint64(text[n-1])<<(8*(n-1))
	}
	k.high |= uint64(len(text)+1) << 56
	return k
}

// shift turns a hash into the first bucket in which its key may be.
func (x *shortIndex) shift() uint { return uint(bits.LeadingZeros64(uint64(len(x.buckets) - 1))) }

func (k shortKey) hash() uint64 {
	high, low := bits.Mul64(k.low^hashSeeds.low, k.high^hashSeeds.high)
	return (high ^ low) * 0x9e3779b97f4a7c15
}

// entryOf has no branch, since nothing predicts a key's place.
func (b *bucket) entryOf(k shortKey) uint32 {
	first := FromBool((b.lows[0]^k.low)|(b.highs[0]^k.high) == 0)
	second := FromBool((b.lows[1]^k.low)|(b.highs[1]^k.high) == 0)
	third := FromBool((b.lows[2]^k.low)|(b.highs[2]^k.high) == 0)
	return b.entries[(3-3*first-2*second-third)&3]
}

// find returns a key's entry from 1, or else 0, and the last bucket that it looked in.
func (x *shortIndex) find(k shortKey) (entry uint32, at int) {
	for at = int(k.hash() >> x.shift()); ; at = (at + 1) & (len(x.buckets) - 1) {
		if entry := x.buckets[at].entryOf(k); entry != overflowed {
			return entry, at
		}
	}
}

// put takes the first free place from a bucket on.
func (x *shortIndex) put(at int, k shortKey, entry uint32) {
	for ; x.buckets[at].entries[bucketKeys-1] != 0; at = (at + 1) & (len(x.buckets) - 1) {
		x.buckets[at].entries[bucketKeys] = overflowed
	}
	b := &x.buckets[at]
	free := FromBool(b.entries[0] != 0) + FromBool(b.entries[1] != 0)
	b.lows[free], b.highs[free], b.entries[free] = k.low, k.high, entry
}

// add takes the bucket that find gave.
func (x *shortIndex) add(at int, k shortKey, entry uint32) {
	x.put(at, k, entry)
	x.count++
	if 4*x.count > 3*bucketKeys*len(x.buckets) {
		x.grow()
	}
}

// grow writes the new buckets nearly in order, since a hash's high bits choose them.
func (x *shortIndex) grow() {
	old := x.buckets
	x.buckets = unchecked.Table[bucket](2 * len(old))
	shift := x.shift()
	for i := range old {
		for j, entry := range old[i].entries[:bucketKeys] {
			if k := (shortKey{old[i].lows[j], old[i].highs[j]}); entry != 0 {
				x.put(int(k.hash()>>shift), k, entry)
			}
		}
	}
}
