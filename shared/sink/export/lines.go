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
	dst = slices.Grow(dst, room+value.CellSlack)
	return dst[:len(dst)+join(dst[len(dst):cap(dst)], l.views, rows)]
}

// joinPortable copies whole blocks, and lets each cell overwrite what the last one had too much.
func joinPortable(dst []byte, views []cellsView, rows int) (length int) {
	out := unchecked.Of(dst)
	for row := range rows {
		for i := range views {
			v := &views[i]
			data, span := v.data, v.spans.At(row)
			start, size := int(span.Start), int(span.End-span.Start)
			*unchecked.Block(out, length) = *unchecked.Block(data, start)
			for done := 16; done < size; done += 16 {
				*unchecked.Block(out, length+done) = *unchecked.Block(data, start+done)
			}
			*out.Ref(length + size) = v.after
			length += size + 1
		}
	}
	return length
}
