package export

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

// JSON writes the table as an array with an object a row, one to a line. Numbers keep all their digits.
func JSON(ctx context.Context, st store.Store, t sink.Table, w io.Writer) error {
	closing := "[]\n"
	err := render(ctx, st, t, func() renderer { return newJSONRenderer(t) }, func(data []byte) error {
		if closing == "[]\n" && len(data) > 0 {
			data[0], closing = '[', "\n]\n"
		}
		return writeTo(w)(data)
	})
	if err != nil {
		return err
	}
	return writeTo(w)([]byte(closing))
}

// newJSONRenderer has two cells for each column: its key, and its value.
func newJSONRenderer(t sink.Table) renderer {
	l := newLines(bytes.Repeat([]byte(":,"), len(t.Stage.Columns)))
	l.after[len(l.after)-1] = '}'
	var keys [][]byte
	for _, name := range t.DistinctNames() {
		keys = append(keys, appendJSONText(nil, []byte(name)))
	}
	keys[0] = append([]byte(",\n{"), keys[0]...)
	return func(dst []byte, batch *value.Batch) []byte {
		for i, key := range keys {
			cells, column, typ := &l.cells[2*i+1], batch.Columns[i][:batch.Rows], t.Stage.Columns[i].Type
			l.cells[2*i].Repeat(key, batch.Rows)
			cells.Format(batch.Pool, typ, column)
			bare := typ == value.Number || typ == value.Bool
			if bare && value.CountMissing(column) == 0 {
				continue
			}
			cells.Rewrite(func(dst []byte, row int, text []byte) []byte {
				switch {
				case column[row] == value.Missing:
					return append(dst, "null"...)
				case bare:
					return append(dst, text...)
				}
				return appendJSONText(dst, text)
			})
		}
		return l.append(dst, batch.Rows)
	}
}

func appendJSONText(dst, text []byte) []byte {
	if slices.ContainsFunc(text, mayBeEscaped) {
		quoted, _ := json.Marshal(string(text)) // a string always encodes
		return append(dst, quoted...)
	}
	return append(append(append(dst, '"'), text...), '"')
}

func mayBeEscaped(b byte) bool {
	return b < ' ' || b > '~' || b == '"' || b == '\\' || b == '<' || b == '>' || b == '&'
}
