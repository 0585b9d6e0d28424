package export

import (
	"slices"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
)

// lines joins columns of cells into rows of text. Working a column at a time leaves the loop over cells only copying.
type lines struct {
	cells []value.Cells
	// after has the byte that follows each column's cells.
	after []byte
	views []cellsView
}

type cellsView struct {
	data  unchecked.View[byte]
	spans unchecked.View[value.Span]
	after byte
}

func newLines(after []byte) lines {
	return lines{make([]value.Cells, len(after)), after, make([]cellsView, len(after))}
}

func (l *lines) append(dst []byte, rows int) []byte {
	room := rows * len(l.cells)
	for i := range l.cells {
		c := &l.cells[i]
		room += c.Room
		l.views[i] = cellsView{unchecked.Of(c.Data), unchecked.Of(c.Spans[:rows]), l.after[i]}
	}
	at := len(dst)
	dst = slices.Grow(dst, room+value.CellSlack)
	out, views := unchecked.Of(dst), l.views
	for row := range rows {
		for i := range views {
			v := &views[i]
			data, span := v.data, v.spans.At(row)
			start, size := int(span.Start), int(span.End-span.Start)
			*unchecked.Block(out, at) = *unchecked.Block(data, start)
			*unchecked.Block(out, at+16) = *unchecked.Block(data, start+16)
			for done := value.CellSlack; done < size; done += 16 {
				*unchecked.Block(out, at+done) = *unchecked.Block(data, start+done)
			}
			*out.Ref(at + size) = v.after
			at += size + 1
		}
	}
	return dst[:at]
}
