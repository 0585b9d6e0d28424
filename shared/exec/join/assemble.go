package join

import (
	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
)

// assembler makes batches of joined rows. Each is valid until the next.
type assembler struct {
	emit []int
	// gathered is by column of a pair, and last the mark.
	gathered   [][]value.Value
	translator columnar.Translator
	batch      value.Batch
}

func (j *Join) newAssembler() assembler {
	return assembler{emit: j.spec.Emit, gathered: make([][]value.Value, len(j.left.types)+len(j.right.types)+1)}
}

// paired gives the pairs in the batch's pool.
func (a *assembler) paired(s *side, batch *value.Batch, table *Table, rows pairs) *value.Batch {
	a.batch = value.Batch{Pool: batch.Pool, Columns: a.batch.Columns[:0], Rows: len(rows.build)}
	for _, column := range a.emit {
		a.batch.Columns = append(a.batch.Columns, a.column(column, s, batch, table, rows))
	}
	return &a.batch
}

// column gives one column of the pairs. Pairs that list no rows of the batch take each in turn.
func (a *assembler) column(column int, s *side, batch *value.Batch, table *Table, rows pairs) []value.Value {
	if s.has(column) && rows.probe == nil {
		return batch.Columns[column-s.offset][:len(rows.build)]
	}
	out := a.sized(column, len(rows.build))
	if s.has(column) {
		columnar.Pick(out, batch.Columns[column-s.offset], rows.probe)
		return out
	}
	column -= table.side.offset
	table.pick(out, column, rows.build)
	a.translator.Move(table.side.types[column], out, table.Pool(), batch.Pool)
	return out
}

// alone gives rows of one side with nothing of the other. Only a Mark join looks at matched, where nil is none.
func (a *assembler) alone(s *side, batch *value.Batch, matched []bool) *value.Batch {
	a.batch = value.Batch{Pool: batch.Pool, Columns: a.batch.Columns[:0], Rows: batch.Rows}
	for _, column := range a.emit {
		out := a.sized(column, batch.Rows)
		switch {
		case s.has(column):
			out = batch.Columns[column-s.offset][:batch.Rows]
		case column == len(a.gathered)-1:
			for row := range out {
				out[row] = value.FromBool(matched != nil && matched[row])
			}
		default:
			value.Fill(out, value.Missing)
		}
		a.batch.Columns = append(a.batch.Columns, out)
	}
	return &a.batch
}

func (a *assembler) sized(column, rows int) []value.Value {
	a.gathered[column] = value.Sized(a.gathered[column], rows)
	return a.gathered[column]
}
