package columnar

import "aerostat/shared/data/value"

// Partitioner deals rows out to partitions, and passes each one's on when they make a batch.
// All the rows that it holds must have one pool.
type Partitioner struct {
	emit func(partition int, batch *value.Batch) error
	// Each partition has room for so many rows of held, of which it has filled those before its end.
	room   int32
	ends   []int32
	held   Buffer
	rows   int
	places []int32
	part   value.Batch
}

// NewPartitioner holds about so many bytes at most. What it emits is valid only during the call.
func NewPartitioner(partitions, columns, bytes int, emit func(partition int, batch *value.Batch) error) *Partitioner {
	const fewest, most, wordsInLine = 16, 2048, 8
	// An odd number of cache lines keeps the partitions' ends from competing for one place in the cache.
	room := min(max(bytes/(8*partitions*max(columns, 1)), fewest), most)&^(wordsInLine-1) | wordsInLine
	p := &Partitioner{emit: emit, room: int32(room), ends: make([]int32, partitions)}
	for i := range p.ends {
		p.ends[i] = int32(i * room)
	}
	return p
}

// Bytes is the memory that the held rows take.
func (p *Partitioner) Bytes() int { return 8 * p.rows * len(p.held.Columns) }

// Add takes a batch, and the partition of each row.
func (p *Partitioner) Add(batch *value.Batch, partitions []uint64) error {
	p.held.extend(batch.Pool, len(batch.Columns), len(p.ends)*int(p.room)-p.held.Rows)
	p.places, p.rows = value.Sized(p.places, batch.Rows), p.rows+batch.Rows
	for from := 0; from < batch.Rows; {
		places, full := p.place(partitions[from:batch.Rows])
		for i, column := range batch.Columns {
			scatter(p.held.Columns[i], column[from:], places)
		}
		from += len(places)
		if full >= 0 {
			if err := p.flush(full); err != nil {
				return err
			}
		}
	}
	return nil
}

// place finds room for rows until a partition is full. It names that one, or else gives -1.
func (p *Partitioner) place(partitions []uint64) (places []int32, full int) {
	places, ends, room := p.places[:len(partitions)], p.ends, p.room
	for row, partition := range partitions {
		place := ends[partition]
		places[row], ends[partition] = place, place+1
		if place+1 == int32(partition+1)*room {
			return places[:row+1], int(partition)
		}
	}
	return places, -1
}

func scatter(out, column []value.Value, places []int32) {
	for row, v := range column[:len(places)] {
		out[places[row]] = v
	}
}

func (p *Partitioner) flush(partition int) error {
	start, end := partition*int(p.room), int(p.ends[partition])
	if start == end {
		return nil
	}
	p.ends[partition], p.rows = int32(start), p.rows-(end-start)
	return p.emit(partition, Slice(&p.part, &p.held.Batch, start, end))
}

// Flush passes on all the rows that are held.
func (p *Partitioner) Flush() error {
	for partition := range p.ends {
		if err := p.flush(partition); err != nil {
			return err
		}
	}
	return nil
}
