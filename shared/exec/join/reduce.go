package join

import (
	"context"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/operator"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/store"
)

// Rows is one side's stored batches. Its keys are its first columns.
type Rows struct {
	Store    store.Store
	Segments []shuffle.Segment
	// Carried marks the columns whose texts are only passed on, and so need not be interned.
	Carried []bool
}

func (r Rows) count() (rows int64) {
	for _, segment := range r.Segments {
		rows += segment.Records
	}
	return rows
}

// TableBytes estimates the memory that a table of stored rows would take. Their stored size stands for that of their texts.
func TableBytes(segments []shuffle.Segment, types []value.Type) (bytes int64) {
	for _, segment := range segments {
		bytes += segment.Records * int64(rowBytes(len(types)))
		if slices.Contains(types, value.Text) {
			bytes += segment.Length
		}
	}
	return bytes
}

// input is a side with its rows.
type input struct {
	*side
	Rows
}

func (in input) bytes() int64 { return TableBytes(in.Segments, in.types) }

// read visits the batches in turn. It asks for the pool before each.
func (in input) read(ctx context.Context, pool func() *value.Pool, visit func(*value.Batch) error) error {
	d := columnar.Decoder{Carried: in.Carried}
	return d.Read(ctx, in.Store, in.Segments, in.types, pool, visit)
}

// reducer joins two stored sides within a budget.
type reducer struct {
	*Join
	ctx    context.Context // of the task
	memory *operator.Memory
	// budget is for one table and its pool, and reserved says that the task's memory has been told.
	budget   int64
	reserved bool
}

// Reduce joins two sides of any size, in no particular order. It leaves half of the memory to the steps that follow.
func (j *Join) Reduce(ctx context.Context, memory *operator.Memory, left, right Rows) error {
	const least = 16 << 10
	r := &reducer{Join: j, ctx: ctx, memory: memory, budget: int64(min(max(memory.Budget()/2, least), operator.MaxPoolBytes))}
	return r.join(input{&j.left, left}, input{&j.right, right}, 0)
}

// join splits sides that do not fit, for as long as that makes them smaller.
func (r *reducer) join(left, right input, depth int) error {
	size := min(left.bytes(), right.bytes())
	if size <= r.budget || len(left.keys) == 0 {
		return r.joinInChunks(left, right)
	}
	r.reserve(r.budget)
	spills := store.NewMemory(r.budget / 8)
	defer spills.Close()
	parts := int(min(2*size/r.budget+1, mostParts))
	lefts, err := r.split(left, spills, "left", parts, depth)
	if err != nil {
		return err
	}
	rights, err := r.split(right, spills, "right", parts, depth)
	for i := 0; err == nil && i < parts; i++ {
		// A part that keeps nearly all of both sides is mostly one key, which no hash divides.
		if lefts[i].count() > left.count()/8*7 && rights[i].count() > right.count()/8*7 || depth == mostDepth {
			err = r.joinInChunks(lefts[i], rights[i])
		} else {
			err = r.join(lefts[i], rights[i], depth+1)
		}
	}
	return err
}

func (r *reducer) reserve(bytes int64) {
	if !r.reserved {
		r.memory.Reserve(int(bytes))
	}
	r.reserved = true
}

// joinInChunks builds on as much of the smaller side as fits, and reads the other side once for each such chunk.
func (r *reducer) joinInChunks(left, right input) error {
	build, probe := right, left
	// Probing with the left side keeps its order, which is the result's, and so is worth a larger table.
	keepsOrder := right.bytes() <= min(r.budget, 4*left.bytes())
	if !keepsOrder && left.bytes() < right.bytes() && (left.bytes() <= r.budget || !r.needsOnlyKeys()) {
		build, probe = left, right
	}
	if build.count() == 0 && !probe.outer {
		return nil
	}
	// A side that fits shares the task's pool, so nothing is translated for as long as that pool lasts.
	pool := r.memory.Pool()
	if r.reserved || build.bytes() > r.budget {
		pool = value.NewPool()
		r.reserve(r.budget)
	}
	room := int(min(build.count(), r.budget/int64(rowBytes(len(build.types)))+2*operator.BatchRows))
	table := newTable(build.side, pool, room)
	var matched *bitmap // of the probe side, once there are several chunks
	decoder := columnar.Decoder{Carried: build.Carried}
	err := shuffle.Scan(r.ctx, build.Store, build.Segments, func(_, encoded []byte) error {
		if r.isFull(table) {
			if matched == nil {
				matched = &bitmap{}
			}
			if err := r.probeAll(table, probe, matched, false); err != nil {
				return err
			}
			table = newTable(build.side, value.NewPool(), room)
		}
		table.Add(decoder.Decode(table.Pool(), build.types, encoded))
		return nil
	})
	if err != nil {
		return err
	}
	return r.probeAll(table, probe, matched, true)
}

// isFull reports whether a table can take no more rows. It first drops any repeated keys that the join does not need.
func (r *reducer) isFull(t *Table) bool {
	bytes := func() int64 { return int64(t.Bytes() + t.Pool().Bytes()) }
	if bytes() <= r.budget {
		return false
	}
	if r.needsOnlyKeys() && t.side == &r.right {
		t.dropRepeats()
	}
	return bytes() > r.budget/2
}

func (r *reducer) probeAll(table *Table, probe input, matched *bitmap, last bool) error {
	defer table.release()
	r.reserve(int64(table.Bytes()))
	p, start := r.newProber(probe.side, table), 0
	var flags []bool
	err := probe.read(r.ctx, r.memory.Pool, func(batch *value.Batch) error {
		if matched == nil || !probe.outer {
			return p.probe(batch, nil, last)
		}
		flags = matched.read(flags, start, batch.Rows)
		err := p.probe(batch, flags, last)
		matched.write(flags, start)
		start += batch.Rows
		return err
	})
	if err != nil {
		return err
	}
	return p.finish()
}

// bitmap has a bit for each row of a side.
type bitmap []uint64

func (b *bitmap) read(flags []bool, start, rows int) []bool {
	*b, flags = value.Resized(*b, max(len(*b), (start+rows)/64+1)), value.Sized(flags, rows)
	for i := range flags {
		flags[i] = (*b)[(start+i)/64]>>((start+i)%64)&1 != 0
	}
	return flags
}

func (b *bitmap) write(flags []bool, start int) {
	for i, flag := range flags {
		(*b)[(start+i)/64] |= uint64(value.FromBool(flag)) << ((start + i) % 64)
	}
}
