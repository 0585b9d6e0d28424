package export

import (
	"bytes"
	"context"
	"io"

	"aerostat/shared/data/value"
	"aerostat/shared/plan"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

// BOM starts a CSV file for Excel, which otherwise takes it to be in the system's legacy encoding.
const BOM = "\ufeff"

// CSVFile is CSV after a BOM.
func CSVFile(ctx context.Context, st store.Store, t sink.Table, w io.Writer) error {
	if _, err := io.WriteString(w, BOM); err != nil {
		return err
	}
	return CSV(ctx, st, t, w)
}

// CSV writes the table with its header. A missing value is an empty field, and empty text is "".
func CSV(ctx context.Context, st store.Store, t sink.Table, w io.Writer) error {
	if _, err := w.Write(AppendRecord(nil, t.Names()...)); err != nil {
		return err
	}
	return CSVRows(ctx, st, t, w)
}

// CSVRows is CSV with no header.
func CSVRows(ctx context.Context, st store.Store, t sink.Table, w io.Writer) error {
	return render(ctx, st, t, func() renderer { return newCSVRenderer(t.Stage.Columns) }, writeTo(w))
}

func newCSVRenderer(columns []plan.StageColumn) renderer {
	l, plain := newLines(append(bytes.Repeat([]byte{','}, len(columns)-1), '\n')), false
	return func(dst []byte, batch *value.Batch) []byte {
		if len(dst) == 0 { // a chunk's batches have one pool
			plain = !anyNeedsQuotes(batch.Pool.AllText())
		}
		for i := range columns {
			cells, column, isText := &l.cells[i], batch.Columns[i][:batch.Rows], columns[i].Type == value.Text
			cells.Format(batch.Pool, columns[i].Type, column)
			alone := len(columns) == 1 && value.CountMissing(column) > 0 // readers pass over an empty line
			if !alone && (!isText || plain && !anyNeedsGuard(cells, column)) {
				continue
			}
			cells.Rewrite(func(dst []byte, row int, text []byte) []byte {
				switch {
				case len(text) == 0 && (alone || column[row] != value.Missing):
					return append(dst, `""`...)
				case isText:
					return appendField(dst, text)
				}
				return append(dst, text...)
			})
		}
		return l.append(dst, batch.Rows)
	}
}

// anyNeedsGuard reports whether some text is empty, or may be a formula.
func anyNeedsGuard(cells *value.Cells, column []value.Value) bool {
	data := cells.Data
	for row, span := range cells.Spans[:len(column)] {
		if column[row] != value.Missing && (span.Start == span.End || mayStartFormula[data[span.Start]]) {
			return true
		}
	}
	return false
}

// AppendRecord appends one line of CSV.
func AppendRecord(dst []byte, fields ...string) []byte {
	for i, field := range fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendField(dst, []byte(field))
	}
	return append(dst, '\n')
}

// needsQuotes has semicolon and tab too, at which spreadsheets in some locales would start a new cell.
var needsQuotes = [256]bool{',': true, '"': true, '\n': true, '\r': true, ';': true, '\t': true}

// anyNeedsQuotes looks through all of a chunk's texts at once, which is many times quicker than a look at each.
func anyNeedsQuotes(texts []byte) bool {
	for b, needs := range needsQuotes {
		if needs && bytes.IndexByte(texts, byte(b)) >= 0 {
			return true
		}
	}
	return false
}

// mayStartFormula has the first bytes for which isFormula looks further.
var mayStartFormula = [256]bool{'=': true, '@': true, '\t': true, '\r': true, '+': true, '-': true, ' ': true, '\n': true, 0xef: true}

// appendField is not encoding/csv, which takes a string for every cell and so would allocate for each.
func appendField(dst, text []byte) []byte {
	guard := ""
	if isFormula(text) {
		guard = "'"
	}
	for _, b := range text {
		if needsQuotes[b] {
			dst = append(append(dst, '"'), guard...)
			return append(append(dst, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
		}
	}
	return append(append(dst, guard...), text...)
}

// isFormula reports whether a spreadsheet would run the text. A lone sign and a signed number are harmless.
func isFormula(text []byte) bool {
	if len(text) < 2 {
		return false
	}
	switch text[0] {
	case '=', '@', '\t', '\r':
		return true
	case '+', '-':
		return len(bytes.Trim(text[1:], "0123456789.")) > 0 && !isNumber(text)
	case ' ', '\n':
		return isFormula(bytes.TrimLeft(text, " \n"))
	case "＝"[0]:
		return bytes.ContainsAny(text[:min(len(text), len("＝"))], "＝＋－＠")
	}
	return false
}

func isNumber(text []byte) bool {
	_, ok := value.NewPool().ParseNumber(text)
	return ok
}
