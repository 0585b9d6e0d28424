package decode

import (
	"slices"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

// TextList lays texts out as fields.
type TextList struct {
	data  []byte
	edges []uint32
	found []value.Value
}

// NewTexts returns an empty list, which is good until the decoder's next use.
func (d *Decoder) NewTexts() *TextList {
	d.room.data, d.room.edges = d.room.data[:0], append(d.room.edges[:0], 0)
	return &d.room
}

// Len counts the texts.
func (l *TextList) Len() int { return len(l.edges) - 1 }

// Add takes a text.
func (l *TextList) Add(text []byte) {
	l.data = append(append(l.data, text...), '\n')
	l.edges = append(l.edges, uint32(len(l.data)))
}

// Listed is Fields for a list that has a text for each row.
func (d *Decoder) Listed(l *TextList, out []value.Value) []Failed {
	l.data = slices.Grow(l.data, scan.Padding)
	return d.Fields(scan.Column{Data: l.data, Edges: l.edges, Stride: 1, Rows: len(out)}, out)
}

// Text reads a single cell, for a format that remembers its values. One that is wanted again must not be remembered yet.
func (d *Decoder) Text(row int, text []byte) (v value.Value, again bool, err *ParseError) {
	d.leaveFileBefore()
	d.cells.At.Line = unplaced + int64(row)
	v, err = d.read(text)
	again = d.rules.Type == value.Number && d.cells.Observe(v)
	if err == nil && d.typ == value.Text {
		d.verbatim.note(d.pool, text, v)
	}
	return v, again, err
}

// Known gives those fields their values that Text has read as they stand. It leaves the rest of out alone.
func (d *Decoder) Known(fields scan.Column, out []value.Value) {
	d.leaveFileBefore()
	if len(d.verbatim.proved[bare]) == 0 {
		return
	}
	d.room.found = value.Sized(d.room.found, len(out))
	found := d.room.found
	d.verbatim.find(d.pool, &fields, found)
	for row := 0; row < len(out); row++ {
		end := d.verbatim.run(&fields, found, row)
		row += copy(out[row:end], found[row:])
	}
}

// Value is Text for a cell that the file has typed itself.
func (d *Decoder) Value(row int, t value.Type, v value.Value) (_ value.Value, again bool, _ *ParseError) {
	if !d.takes(t) {
		d.room.data = d.pool.Format(d.room.data[:0], t, v)
		return d.Text(row, d.room.data)
	}
	if t != value.Number {
		return v, false, nil
	}
	v, err := d.cells.Check(v)
	if err != nil {
		return v, false, &ParseError{Reason: err.Reason, Advice: err.Advice}
	}
	d.cells.At.Line = unplaced + int64(row)
	return v, d.cells.Observe(v), nil
}

// KnownValues is Known for Value. It gives those their values that can neither fail nor add to the evidence.
func (d *Decoder) KnownValues(t value.Type, values, out []value.Value) {
	switch {
	case !d.takes(t):
	case t != value.Number:
		copy(out, values)
	default:
		for i, v := range values {
			if checked, err := d.cells.Check(v); err == nil && !d.cells.IsNews(checked) {
				out[i] = checked
			}
		}
	}
}

// Refuse gives the error for a typed cell that no column can hold, such as an infinity, unless its text is declared missing.
func (d *Decoder) Refuse(text, reason string) *ParseError {
	if d.cells.IsMissing([]byte(text)) {
		return nil
	}
	return &ParseError{Reason: reason, Advice: cell.MarkerAdvice}
}

// takes reports whether values of a type need not be written out and read again.
func (d *Decoder) takes(t value.Type) bool {
	return t != value.Text && (t == d.typ || t == value.Date && d.typ == value.Time) && d.rules.Pattern == nil && (t == value.Number || len(d.rules.Missing) == 0)
}

// leaveFileBefore forgets spellings whose meaning depended on the last file's format, where no fields are at hand to prove it again.
func (d *Decoder) leaveFileBefore() {
	if d.before != nil && *d.before != (cell.Notation{}) {
		d.forget()
	}
	d.before = nil
}

// Values takes cells that the file has typed itself, which are in out and in the decoder's Pool. If their type is not
// the column's, or they are texts, they are read as if written out, so that every format gives the same answer.
func (d *Decoder) Values(t value.Type, out []value.Value) (failed []Failed) {
	if !d.takes(t) {
		texts := d.NewTexts()
		for _, v := range out {
			texts.Add(d.pool.Format(texts.data[len(texts.data):], t, v))
		}
		return d.Listed(texts, out)
	}
	if t != value.Number {
		return nil
	}
	for row := 0; d.cells.Checks() && row < len(out); row++ {
		var err *cell.Error
		if out[row], err = d.cells.Check(out[row]); err != nil {
			failed = append(failed, Failed{row, &ParseError{Reason: err.Reason, Advice: err.Advice}})
		}
	}
	d.cells.At.Line = unplaced
	d.cells.ObserveAll(out)
	return failed
}

// Pool is where the column's values are.
func (d *Decoder) Pool() *value.Pool { return d.pool }
