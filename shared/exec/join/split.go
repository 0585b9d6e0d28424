package join

import (
	"fmt"
	"math/bits"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/store"
)

const (
	// mostParts keeps the batches of a part long, and the open files few.
	mostParts = 16
	// mostDepth is more rounds of splitting than any number of distinct keys needs.
	mostDepth = 8
)

// split divides a side by its keys into temporary objects. Rows with a missing key match
// nothing, and may be many, so they are settled here.
func (r *reducer) split(in input, spills store.Store, name string, count, depth int) ([]input, error) {
	writers := make([]*shuffle.Writer, count)
	for i := range writers {
		writers[i] = shuffle.NewWriter(r.ctx, spills, fmt.Sprintf("mem://%s-%d", name, i))
	}
	defer func() {
		for _, w := range writers {
			w.Discard()
		}
	}()
	var (
		hasher  columnar.Hasher
		encoder columnar.Encoder
		encoded []byte
		keys    [][]value.Value
	)
	pool, output := value.NewPool(), r.newAssembler()
	// One more partition, the last, takes the rows with a missing key.
	staged := columnar.NewPartitioner(count+1, len(in.types), int(r.budget/4), func(part int, batch *value.Batch) error {
		switch {
		case part < count:
			encoded = encoder.Append(encoded[:0], in.types, batch)
			writers[part].AddBatch(encoded, batch.Rows)
		case in.outer:
			return r.emit(output.alone(in.side, batch, nil))
		}
		return nil
	})
	err := in.read(r.ctx, func() *value.Pool { return pool }, func(batch *value.Batch) error {
		keys = in.keysOf(keys, batch)
		parts := hasher.Hash(batch, in.types[:len(keys)])
		for row, hash := range parts {
			part := columnar.PartitionOf(rehash(hash, depth), count)
			if anyMissing(keys, row) {
				part = count
			}
			parts[row] = uint64(part)
		}
		if err := staged.Add(batch, parts); err != nil || int64(pool.Bytes()) < r.budget/4 {
			return err
		}
		pool = value.NewPool()
		return staged.Flush()
	})
	if err == nil {
		err = staged.Flush()
	}
	parts := make([]input, count)
	for i := 0; err == nil && i < count; i++ {
		parts[i] = input{in.side, Rows{spills, writers[i].End(nil, shuffle.PartitionID{}), in.Carried}}
		err = writers[i].Commit()
	}
	return parts, err
}

// rehash gives each round of splitting a hash of its own.
func rehash(hash uint64, depth int) uint64 {
	high, low := bits.Mul64(hash+uint64(depth), 0x8ebc6af09c88c6e3+uint64(depth)*0x589965cc75374cc2)
	return high ^ low
}
