package sorting

import (
	"bytes"
	"math"
	"math/bits"

	"aerostat/shared/data/order"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/group"
)

// coder gives a key's values codes in their order: from their words if those sort, and otherwise from their ranks.
type coder struct {
	column []value.Value
	words  columnar.Range
	ranks  []uint32 // by row; nil if the words serve
	width  int

	// A value's code is (its number from 0, xor flip) plus offset.
	flip, offset, missing uint64
}

func newCoder(batch *value.Batch, k *key) *coder {
	c := &coder{column: batch.Columns[k.column][:batch.Rows]}
	c.words = columnar.RangeOf(k.typ, c.column)
	last := c.words.Last
	if k.typ == value.Text || k.typ == value.Number && c.words.Bits.Tag() != 0 || k.typ == value.Time && !value.IsPlain(c.words.Bits) {
		c.ranks, last = rank(batch.Pool, k.typ, c.column)
	}
	if k.descending {
		c.flip, c.offset = math.MaxUint64, last+1
	}
	if c.words.HasMissing {
		last++
		if k.nullsFirst {
			c.offset++
		} else {
			c.missing = last
		}
	}
	c.width = bits.Len64(last)
	return c
}

// rank gives each row the rank of its value among the distinct ones, each of which it encodes once.
func rank(pool *value.Pool, t value.Type, column []value.Value) (ranks []uint32, last uint64) {
	distinct := group.NewDictionary(t)
	ranks = make([]uint32, len(column))
	distinct.Assign(column, ranks)
	values := distinct.Values()
	var encoded []byte
	ends := make([]int, len(values)+1)
	for i, v := range values {
		encoded = pool.AppendKey(encoded, t, v)
		ends[i+1] = len(encoded)
	}
	rankOf := make([]uint32, len(values))
	keyOf := func(i uint32) []byte { return encoded[ends[i]:ends[i+1]] }
	sorted := order.ByBytes(len(values), keyOf)
	for i, item := range sorted {
		if i > 0 && (!pool.IsScratch() || !bytes.Equal(keyOf(item.Index), keyOf(sorted[i-1].Index))) { // a scratch pool repeats values
			last++
		}
		rankOf[item.Index] = uint32(last)
	}
	for row, id := range ranks {
		ranks[row] = rankOf[id]
	}
	return ranks, last
}

// shiftIn appends so many bits of each row's code, leaving out the lowest few, to the bits in use above the row's index.
func (c *coder) shiftIn(words []uint64, indexBits, used, leftOut, taken int) {
	indexMask, usedMask, takenMask := uint64(1)<<indexBits-1, (uint64(1)<<used-1)<<indexBits, uint64(1)<<taken-1
	takenMask <<= indexBits
	column, ranks, span, flip, offset, missing := c.column, c.ranks, c.words, c.flip, c.offset, c.missing
	for i, word := range words {
		row := word & indexMask
		v := column[row]
		code := span.Code(v)
		if ranks != nil {
			code = uint64(ranks[row])
		}
		code = (code ^ flip) + offset
		if v == value.Missing {
			code = missing
		}
		words[i] = word&usedMask<<(taken&63) | bits.RotateLeft64(code, indexBits-leftOut)&takenMask | row
	}
}
