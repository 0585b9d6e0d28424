package value

import "slices"

// CellSlack is how many bytes can be read past the end of Data, so that a short cell is copied with no loop.
const CellSlack = len(slot{})

// Span is a range of some bytes.
type Span struct{ Start, End uint32 }

// Cells is a column as tables show it: row i is Data[Spans[i].Start:Spans[i].End].
type Cells struct {
	Data  []byte
	Spans []Span
	// Room is at least the length of all the cells together.
	Room int
	// Data is one of these, or a pool's.
	formatted, rewritten []byte
}

// Format fills the cells as Pool.Format would, a column at a time. Texts stay in the pool.
func (c *Cells) Format(p *Pool, t Type, column []Value) {
	c.Spans = Sized(c.Spans, len(column))
	if t == Text {
		c.pointAtTexts(p, column)
		return
	}
	c.formatted = Sized(c.formatted, CellSlack*len(column))
	done, skipped := 0, false
	if t == Number {
		done, skipped = putNumbersByFours(c.formatted, c.Spans, column)
	}
	for row := 0; skipped && row < done; row++ {
		if c.Spans[row].End == 0 {
			c.put(p, t, row, column[row])
		}
	}
	c.Room = 0
	for row := done; row < len(column); row++ {
		if row > 0 && column[row] == column[row-1] { // as the times of many stations' readings are
			c.Spans[row] = c.Spans[row-1]
			c.Room += int(c.Spans[row].End - c.Spans[row].Start)
		} else {
			c.put(p, t, row, column[row])
		}
	}
	c.formatted = slices.Grow(c.formatted, CellSlack)
	c.Data, c.Room = c.formatted, c.Room+len(c.formatted)
}

// put uses a row's slot, or else goes on after all the slots.
func (c *Cells) put(p *Pool, t Type, row int, v Value) {
	const belowSeconds = 1<<secondShift - 1
	at := CellSlack * row
	s, start, end := (*slot)(c.formatted[at:]), 0, 0
	switch {
	case t == Number && fitsSlot(v):
		start, end = s.putNumber(v)
	case t == Time && v&belowSeconds == 0:
		s.putStamp(v)
		end = stampLength
	case t == Date && IsPlain(v):
		s.putStamp(v)
		end = dateLength
	case v != Missing:
		at = len(c.formatted)
		c.formatted = p.Format(c.formatted, t, v)
		end = len(c.formatted) - at
	}
	c.Spans[row] = Span{uint32(at + start), uint32(at + end)}
}

func (c *Cells) pointAtTexts(p *Pool, column []Value) {
	p.data = slices.Grow(p.data, CellSlack)
	ends, spans, length := p.ends, c.Spans[:len(column)], 0
	for row, v := range column {
		var span Span
		if v != Missing {
			span = Span{ends[v], ends[v+1]}
		}
		spans[row], length = span, length+int(span.End-span.Start)
	}
	c.Data, c.Room = p.data, length
}

// Repeat gives so many rows one text.
func (c *Cells) Repeat(text []byte, rows int) {
	c.formatted = slices.Grow(append(c.formatted[:0], text...), CellSlack)
	c.Data, c.Spans, c.Room = c.formatted, Sized(c.Spans, rows), rows*len(text)
	for row := range c.Spans {
		c.Spans[row] = Span{End: uint32(len(text))}
	}
}

// Rewrite replaces each cell by what a function appends for it.
func (c *Cells) Rewrite(rewrite func(dst []byte, row int, text []byte) []byte) {
	data := c.rewritten[:0]
	for row, span := range c.Spans {
		start := len(data)
		data = rewrite(data, row, c.Data[span.Start:span.End])
		c.Spans[row] = Span{uint32(start), uint32(len(data))}
	}
	c.rewritten = slices.Grow(data, CellSlack)
	c.Data, c.Room = c.rewritten, len(data)
}
