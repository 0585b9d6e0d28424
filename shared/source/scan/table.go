package scan

import "aerostat/shared/data/unchecked"

// Column is one field of each row. Row i's is Data[Edges[i*Stride] : Edges[i*Stride+1]-1].
type Column struct {
	Data   []byte // with at least Padding bytes of spare capacity
	Edges  []uint32
	Stride int
	Rows   int
}

// Field returns one row's field, as it stands in the file.
func (c Column) Field(row int) []byte {
	return c.Data[c.Edges[row*c.Stride] : c.Edges[row*c.Stride+1]-1]
}

// Span returns the two edges of a row's field.
func (c Column) Span(row int) []uint32 { return c.Edges[row*c.Stride : row*c.Stride+2] }

// RowClassifier decides about the records that may not be data.
type RowClassifier interface {
	// IsRow is asked about each record that the prefilter catches, maybe twice.
	IsRow(Record) bool
	// Drop is told once of each record that is left out: by IsRow if it fits, or else for a stray quote or its width.
	Drop(record Record, fits bool)
}

// Table is those records of a block that are data, all of one width.
type Table struct {
	Rows  int
	Width int

	data         []byte
	edges        []uint32
	stride, step int // between rows, and between a row's fields
	spans        []uint32
}

// Fill makes the table show a block. A row may end after least fields, or have empty ones past width.
func (t *Table) Fill(b *Block, least, width int, prefilter *RowPrefilter, classifier RowClassifier) {
	t.data, t.Width = b.Data, width
	if b.regular(width, prefilter, classifier) {
		t.Rows, t.edges, t.stride, t.step = b.records, b.edges, width, 1
		return
	}
	t.spans = t.spans[:0]
	for record := range b.Records() {
		before := len(t.spans)
		t.spans = record.appendSpans(t.spans)
		fits := !record.Stray && (len(t.spans)-before == 2*width || record.Fits(least, width))
		if !fits || prefilter.catches(b.Data, t.spans[before], t.spans[before+1]) && !classifier.IsRow(record) {
			classifier.Drop(record, fits)
			t.spans = t.spans[:before]
			continue
		}
		for end := t.spans[len(t.spans)-1]; len(t.spans) < before+2*width; {
			t.spans = append(t.spans, end-1, end)
		}
		t.spans = t.spans[:before+2*width]
	}
	t.showSpans()
}

func (t *Table) showSpans() {
	t.Rows, t.edges, t.stride, t.step = len(t.spans)/(2*t.Width), t.spans, 2*t.Width, 2
}

// Remove takes out some rows, given in order.
func (t *Table) Remove(rows []int) {
	if len(rows) == 0 {
		return
	}
	spans := make([]uint32, 0, 2*t.Width*t.Rows)
	for row := range t.Rows {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
			continue
		}
		for position := range t.Width {
			spans = append(spans, t.Column(position).Span(row)...)
		}
	}
	t.spans = spans
	t.showSpans()
}

// regular reports whether every record is data of that width, so that the index can serve as the table.
func (b *Block) regular(width int, prefilter *RowPrefilter, classifier RowClassifier) bool {
	if len(b.edges)-1 != b.records*width || len(b.strays) > 0 || b.delimiter == Spaces {
		return false
	}
	if prefilter.delimiter != b.delimiter { // with which a row starts if its first field is empty
		prefilter.delimiter = b.delimiter
		prefilter.markLead([]byte{byte(b.delimiter)})
	}
	const fewStops = 16 // a row in so many
	prefilter.blocksUnled = max(prefilter.blocksUnled-1, 0)
	for rest, stops := b.edges, 0; len(rest) > width; rest, stops = rest[width:], stops+1 {
		if fewStops*stops > b.records {
			prefilter.blocksUnled = 32
		}
		if prefilter.blocksUnled > 0 {
			rest = rest[b.plainRows(rest, width, prefilter):]
		} else {
			rest = rest[b.unledRows(rest, width, &prefilter.leads):]
		}
		if len(rest) <= width {
			break
		}
		if !isLineEnd(b.Data[rest[width]-1]) ||
			prefilter.catches(b.Data, rest[0], rest[1]) && !classifier.IsRow(Record{block: b, edges: rest[:width+1]}) {
			return false
		}
	}
	return true
}

// unledRows counts the edges before the first row that may not end in LF where it should, or may start with a lead.
//
//go:noinline
func (b *Block) unledRows(edges []uint32, width int, leads *leadSet) int {
	data, list, last := unchecked.Of(b.Data), unchecked.Of(edges), len(edges)-1
	if leads.has(unchecked.Word(data, edges[0])) {
		return 0
	}
	for i := width; i < last; i += width { // the last row ends the block
		start := list.At(i)
		if data.At(int(start)-1) != '\n' {
			return i - width
		}
		if leads.has(unchecked.Word(data, start)) {
			return i
		}
	}
	return last
}

// plainRows counts the edges before the first row that does not end where it should, or that the prefilter may catch.
//
//go:noinline
func (b *Block) plainRows(edges []uint32, width int, prefilter *RowPrefilter) int {
	data, list, i := unchecked.Of(b.Data), unchecked.Of(edges), 0
	for ; i+width < len(edges); i += width {
		if !isLineEnd(data.At(int(list.At(i+width))-1)) || prefilter.mayCatch(prefixOf(data, list.At(i), list.At(i+1))) {
			break
		}
	}
	return i
}

// Column returns the fields at a position, counted from 0.
func (t *Table) Column(position int) Column {
	if t.Rows == 0 {
		return Column{}
	}
	return Column{t.data, t.edges[position*t.step:], t.stride, t.Rows}
}

// Span returns where a row starts and ends in its block.
func (t *Table) Span(row int) (start, end int) {
	first := row * t.stride
	return int(t.edges[first]), int(t.edges[first+(t.Width-1)*t.step+1]) - 1
}

// Fields returns all of a row's fields, as they stand in the file.
func (t *Table) Fields(row int) [][]byte {
	fields := make([][]byte, t.Width)
	for position := range fields {
		fields[position] = t.Column(position).Field(row)
	}
	return fields
}
