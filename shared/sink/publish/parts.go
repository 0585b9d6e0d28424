package publish

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/expr"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/plan"
	"aerostat/shared/sink"
)

// hadoopPartition is HashPartitioner's choice for a Text key.
func hadoopPartition(key []byte, reducers int) int {
	hash := int32(1)
	for _, b := range key {
		hash = 31*hash + int32(int8(b))
	}
	return int(hash&0x7fffffff) % reducers
}

// writeParts writes a stage as Hadoop's text output would be. Lines go by their rendered keys, which
// need not sort or hash as the typed keys do, so they are sorted here once more.
func (p *publisher) writeParts(ctx context.Context, t sink.Table) error {
	sorter := shuffle.NewSorter(p.budget)
	defer sorter.Close()
	lines, err := newPartLines(t.Stage)
	if err != nil {
		return err
	}
	if err := t.Read(ctx, p.store, func(rows *value.Batch) error { return lines.add(ctx, rows, sorter) }); err != nil {
		return err
	}
	var current *file
	defer func() { current.discard() }()
	next := 0
	openUpTo := func(partition int) (err error) {
		for ; next <= partition && err == nil; next++ {
			if err = current.commit(); err == nil {
				current, err = p.create(ctx, fmt.Sprintf("%s/part-r-%05d", t.Stage.Name, next))
			}
		}
		return err
	}
	err = sorter.Sorted(ctx, func(key, line []byte) error {
		if err := openUpTo(int(binary.BigEndian.Uint16(key))); err != nil {
			return err
		}
		_, err := current.Write(line)
		return err
	})
	if err == nil {
		err = openUpTo(t.Stage.Reducers - 1)
	}
	if err == nil {
		err = current.commit()
	}
	if err != nil {
		return err
	}
	return p.write(ctx, t.Stage.Name+"/_SUCCESS", func(io.Writer) error { return nil })
}

// partLines renders rows as the lines of part files, each with the key that it is sorted by.
type partLines struct {
	stage         plan.Stage
	exprs         []*expr.Expr // the stage's TextKey, and then its TextValue
	frame         *expr.Frame
	evals         []expr.Eval
	cells         []value.Cells
	count         uint64
	line, sortKey []byte
}

func newPartLines(stage plan.Stage) (*partLines, error) {
	exprs, err := expr.CompileAll(slices.Concat(stage.TextKey, stage.TextValue))
	if err != nil {
		return nil, err
	}
	return &partLines{stage: stage, exprs: exprs, cells: make([]value.Cells, len(exprs))}, nil
}

// rowError names a row by its keys.
func (l *partLines) rowError(rows *value.Batch, failure expr.Failure) error {
	place := "stage " + l.stage.Name
	for i, column := range l.stage.Columns {
		if v := rows.Columns[i][failure.Row]; column.Key && v != value.Missing {
			place += fmt.Sprintf(", %s %.80q", column.Name, rows.Pool.Format(nil, column.Type, v))
		}
	}
	return fmt.Errorf("%s: %w", place, failure.Err)
}

func (l *partLines) add(ctx context.Context, rows *value.Batch, sorter *shuffle.Sorter) error {
	keys, values := l.stage.TextKey, l.stage.TextValue
	if l.frame == nil || l.frame.Pool != rows.Pool {
		l.frame = &expr.Frame{Pool: rows.Pool}
		l.evals = expr.BindAll(l.exprs, l.frame)
	}
	l.frame.Columns, l.frame.Rows = rows.Columns, rows.Rows
	columns := make([][]value.Value, len(l.evals))
	for i, eval := range l.evals {
		columns[i] = eval()
	}
	if failures := l.frame.Failures; len(failures) > 0 {
		return l.rowError(rows, failures[0])
	}
	for i, e := range l.exprs {
		l.cells[i].Format(rows.Pool, e.Type, columns[i][:rows.Rows])
		if e.Type == value.Text && slices.ContainsFunc(l.cells[i].Spans, func(s value.Span) bool { return needsEscapes(l.cells[i].Data[s.Start:s.End]) }) {
			l.cells[i].Rewrite(appendEscaped)
		}
	}
	for row := range rows.Rows {
		l.line = appendJoined(l.line[:0], ' ', l.cells[:len(keys)], row)
		// Escaping leaves no NUL in a key, so one ends it. The count keeps equal keys in the table's order.
		l.sortKey = binary.BigEndian.AppendUint16(l.sortKey[:0], uint16(hadoopPartition(l.line, max(l.stage.Reducers, 1))))
		l.sortKey = binary.BigEndian.AppendUint64(append(append(l.sortKey, l.line...), 0), l.count)
		l.count++
		if len(keys) > 0 && len(values) > 0 {
			l.line = append(l.line, '\t')
		}
		l.line = append(appendJoined(l.line, '\t', l.cells[len(keys):], row), '\n')
		if err := sorter.Add(ctx, l.sortKey, l.line); err != nil {
			return err
		}
	}
	return nil
}

var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r', 0: '0'}

func needsEscapes(text []byte) bool {
	return slices.ContainsFunc(text, func(b byte) bool { return escapes[b] != 0 })
}

func appendEscaped(dst []byte, _ int, text []byte) []byte {
	for _, b := range text {
		if escape := escapes[b]; escape != 0 {
			dst, b = append(dst, '\\'), escape
		}
		dst = append(dst, b)
	}
	return dst
}

func appendJoined(dst []byte, separator byte, columns []value.Cells, row int) []byte {
	for i := range columns {
		if i > 0 {
			dst = append(dst, separator)
		}
		span := columns[i].Spans[row]
		dst = shuffle.AppendShort(dst, columns[i].Data[span.Start:span.End])
	}
	return dst
}
