package columnar

import (
	"aerostat/shared/data/value"
)

// Buffer is a batch that owns its columns. Its zero value is empty. All the rows that it holds must have one pool.
type Buffer struct{ value.Batch }

// Reset drops the rows, and keeps their memory.
func (b *Buffer) Reset() { b.Rows = 0 }

// Bytes is the memory that the rows take, with the room that growing leaves.
func (b *Buffer) Bytes() int { return 12 * b.Rows * len(b.Columns) }

// Append copies a batch's rows from one index up to another.
func (b *Buffer) Append(batch *value.Batch, from, to int) {
	start := b.extend(batch.Pool, len(batch.Columns), to-from)
	for i, column := range batch.Columns {
		copy(b.Columns[i][start:], column[from:to])
	}
}

// Gather copies the listed rows of a batch.
func (b *Buffer) Gather(batch *value.Batch, rows []int32) {
	start := b.extend(batch.Pool, len(batch.Columns), len(rows))
	for i, column := range batch.Columns {
		Pick(b.Columns[i][start:], column, rows)
	}
}

// Pick copies the listed rows of a column.
func Pick(out, column []value.Value, rows []int32) {
	out = out[:len(rows)]
	for at, row := range rows {
		out[at] = column[row]
	}
}

// Slice points part at some of a batch's rows.
func Slice(part, batch *value.Batch, from, to int) *value.Batch {
	*part = value.Batch{Pool: batch.Pool, Columns: part.Columns[:0], Rows: to - from}
	for _, column := range batch.Columns {
		part.Columns = append(part.Columns, column[from:to])
	}
	return part
}

// extend makes room for more rows, and returns the index of the first.
func (b *Buffer) extend(pool *value.Pool, columns, rows int) (start int) {
	start = b.Rows
	b.Pool, b.Rows, b.Columns = pool, start+rows, value.Resized(b.Columns, columns)
	for i, column := range b.Columns {
		if b.Rows > cap(column) {
			column = append(make([]value.Value, 0, max(b.Rows, 2*cap(column))), column[:start]...)
		}
		b.Columns[i] = column[:b.Rows]
	}
	return start
}
