package decode

import (
	"bytes"

	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

// verbatim reads a text column that has too many values for the parse cache. Nearly every such field is
// just its text, so it looks fields up in the pool itself, and keeps a bit for each entry that it has
// read from those very bytes. Quotes can change a meaning, so quoted fields have bits of their own.
type verbatim struct {
	proved [2][]uint64 // by form
	// dressed says that some field had quotes or a CR. Only then do fields need edges and forms of their own.
	dressed bool
	edges   []uint32
	forms   []uint8
}

// The forms of a field.
const (
	bare = iota
	quoted
)

// inner is a field less a CR at its end, and less its quotes.
func inner(data []byte, start, end uint32) (from, to uint32, form uint8) {
	if end > start && data[end-1] == '\r' {
		end--
	}
	if end-start >= 2 && data[start] == '"' && data[end-1] == '"' {
		return start + 1, end - 1, quoted
	}
	return start, end, bare
}

// find fills out with the entries that the fields would be, if they are verbatim.
func (v *verbatim) find(pool *value.Pool, fields *scan.Column, out []value.Value) {
	if !v.dressed {
		v.forms = v.forms[:0]
		pool.FindAll(out, fields.Data, fields.Edges, fields.Stride)
		return
	}
	v.edges, v.forms = value.Sized(v.edges, 2*len(out)), value.Sized(v.forms, len(out))
	for row := range out {
		from, to, form := inner(fields.Data, fields.Edges[row*fields.Stride], fields.Edges[row*fields.Stride+1]-1)
		v.edges[2*row], v.edges[2*row+1], v.forms[row] = from, to+1, form
	}
	pool.FindAll(out, fields.Data, v.edges, 2)
}

// run is the quickRun that follows find.
func (v *verbatim) run(fields *scan.Column, out []value.Value, row int) int {
	for row = v.provedRun(out, row); row < len(out); row = v.provedRun(out, row) {
		from := row
		for ; row < len(out) && len(fields.Field(row)) == 0; row++ {
			out[row] = value.Missing
		}
		if row == from {
			break
		}
	}
	return row
}

func (v *verbatim) provedRun(out []value.Value, row int) int {
	if len(v.forms) == 0 {
		for proved := v.proved[bare]; uint(row) < uint(len(out)) && hasBit(proved, out[row]); {
			row++
		}
		return row
	}
	for row < len(out) && hasBit(v.proved[v.forms[row]], out[row]) {
		row++
	}
	return row
}

func hasBit(set []uint64, entry value.Value) bool {
	word := uint64(entry) / 64
	return word < uint64(len(set)) && set[word]>>(entry&63)&1 != 0
}

// note takes what a field was read as.
func (v *verbatim) note(pool *value.Pool, field []byte, entry value.Value) {
	from, to, form := inner(field, 0, uint32(len(field)))
	if entry == value.Missing || !bytes.Equal(field[from:to], pool.Text(entry)) {
		return
	}
	v.dressed = v.dressed || int(to-from) < len(field)
	proved := &v.proved[form]
	*proved = value.Resized(*proved, max(len(*proved), int(entry/64)+1))
	(*proved)[entry/64] |= 1 << (entry % 64)
}
