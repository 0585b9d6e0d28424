// Package columnar holds, encodes and hashes batches by column. Ordered and Hashed exchanges store its encoding.
//
// An encoded batch is its number of rows, and then for each column:
//
//	the number of dictionary entries (the column's texts, or its pooled numbers)
//	if there are any, their length in all, their bytes, and where each ends, as packed words
//	the rows' packed words, which refer to the dictionary as they would to a pool
//
// Packed words are:
//
//	a width: 0, 1, 2, 4 or 8 bytes
//	under 8, two words: the least, and a step. Code 0 is missing, and code n is the least plus n-1 steps.
//	a code for each, or at a width of 8 its word. At 0, there are none: the words go up from the least by steps.
//
// Counts and lengths are varints, and all else is little-endian.
package columnar

import (
	"encoding/binary"
	"sync"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// Encoder keeps memory from one batch to the next. Its zero value is ready.
type Encoder struct {
	numbers              []uint32 // by the pool's entry: its place in the dictionary, plus 1. All zero between columns.
	entries, ends, words []value.Value
	texts                []byte
	// unshared has, by column, how many more batches get an entry for each row, since few of its texts were repeated.
	unshared []int
}

// Append appends a batch, which must hold no wide decimals.
func (e *Encoder) Append(dst []byte, types []value.Type, batch *value.Batch) []byte {
	dst = binary.AppendUvarint(dst, uint64(batch.Rows))
	e.unshared = value.Resized(e.unshared, len(types))
	for i, t := range types {
		column := batch.Columns[i][:batch.Rows]
		e.entries = e.entries[:0]
		if t == value.Text && e.unshared[i] > 0 && value.CountMissing(column) == 0 {
			e.unshared[i]--
			dst = appendSteps(e.appendDictionary(dst, batch.Pool, column), 0, 0, 1)
			continue
		}
		if t == value.Text {
			const batchesBetweenLooks = 15
			column = e.renumber(batch.Pool, t, column)
			e.unshared[i] = batchesBetweenLooks * int(value.FromBool(4*len(e.entries) > 3*len(column)))
		}
		r := RangeOf(t, column)
		if t == value.Number && r.Bits.Tag() == value.Tags && mayRefer(t, column) {
			column = e.renumber(batch.Pool, t, column)
			r = RangeOf(t, column)
		}
		dst = appendWords(e.appendDictionary(dst, batch.Pool, e.entries), &r, column)
	}
	return dst
}

// renumber lists the entries that a column refers to, and gives a copy that refers to that list.
func (e *Encoder) renumber(pool *value.Pool, t value.Type, column []value.Value) []value.Value {
	e.numbers = value.Resized(e.numbers, max(len(e.numbers), pool.Len()))
	e.words, e.entries = value.Sized(e.words, len(column)), value.Sized(e.entries, len(column))
	numbers, words, entries, count := e.numbers, e.words[:len(column)], unchecked.Of(e.entries), uint32(0)
	for row, v := range column {
		if entry, pooled := entryOf(t, v); pooled {
			// No processor can foresee which entries are new, so this takes no branch on it.
			number := numbers[entry]
			isNew := uint32(value.FromBool(number == 0))
			*entries.Ref(int(count)) = entry
			count += isNew
			number |= count & -isNew
			numbers[entry], v = number, wordOf(t, value.Value(number-1))
		}
		words[row] = v
	}
	e.entries = e.entries[:count]
	for _, entry := range e.entries {
		numbers[entry] = 0
	}
	return words
}

func (e *Encoder) appendDictionary(dst []byte, pool *value.Pool, entries []value.Value) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(entries)))
	if len(entries) == 0 {
		return dst
	}
	e.ends = value.Sized(e.ends, len(entries))
	e.texts = pool.AppendTexts(e.texts[:0], entries, e.ends)
	dst = append(binary.AppendUvarint(dst, uint64(len(e.texts))), e.texts...)
	r := RangeOf(value.Place, e.ends)
	return appendWords(dst, &r, e.ends)
}

// Encoded is a batch whose columns have been found, so that any of its rows can be decoded.
type Encoded struct {
	Rows    int
	columns []encodedColumn
	copied  []byte
}

type encodedColumn struct {
	typ         value.Type
	entries     int
	texts       []byte
	ends, words packedWords
}

var spareCopies = sync.Pool{New: func() any { return new(Encoded) }}

// ParseCopy gives all the rows of a copy of what an Encoder wrote.
func ParseCopy(types []value.Type, src []byte) Piece {
	e := spareCopies.Get().(*Encoded)
	e.copied = append(e.copied[:0], src...)
	e.Parse(types, e.copied)
	return Piece{e, 0, e.Rows}
}

// Parse points the batch at what an Encoder wrote, which it does not copy.
func (e *Encoded) Parse(types []value.Type, src []byte) *Encoded {
	e.Rows, src = cutCount(src)
	e.columns = value.Sized(e.columns, len(types))
	for i, t := range types {
		c := &e.columns[i]
		c.typ = t
		c.entries, src = cutCount(src)
		if c.entries > 0 {
			length, rest := cutCount(src)
			c.texts = rest[:length]
			src = c.ends.cut(rest[length:], c.entries)
		}
		src = c.words.cut(src, e.Rows)
	}
	return e
}

func cutCount(src []byte) (count int, rest []byte) {
	n, size := binary.Uvarint(src)
	return int(n), src[size:]
}

// At decodes one value into a pool.
func (e *Encoded) At(pool *value.Pool, column, row int) value.Value {
	c := &e.columns[column]
	v := c.words.at(row)
	if entry, pooled := entryOf(c.typ, v); pooled {
		return wordOf(c.typ, pool.Intern(c.texts[c.startOf(entry):c.startOf(entry+1)]))
	}
	return v
}

func (c *encodedColumn) startOf(entry value.Value) value.Value {
	if entry == 0 {
		return 0
	}
	return c.ends.at(int(entry - 1))
}

// Piece is some consecutive rows of an encoded batch.
type Piece struct {
	*Encoded
	From, To int
}

// RowsIn counts the rows of some pieces.
func RowsIn(pieces []Piece) (rows int) {
	for _, p := range pieces {
		rows += p.To - p.From
	}
	return rows
}

// Release frees the copies whose last rows are among some pieces. Their earlier rows must be done with too.
func Release(pieces []Piece) {
	for _, p := range pieces {
		if p.To == p.Rows {
			spareCopies.Put(p.Encoded)
		}
	}
}
