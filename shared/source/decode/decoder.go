package decode

import (
	"bytes"
	"math"
	"slices"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/scan"
)

// Decoder turns one column's fields into values. Readings, dates and names repeat, so it reads each
// spelling once, the general way, and afterwards finds it by its bytes. Quotes, markers, ranges and
// encodings therefore cost a clean file nothing.
type Decoder struct {
	cellReader
	notation *cell.Notation // of the file being read
	extremes *cell.Extremes
	carried  bool
	// varied says that the column had many spellings under an earlier pool, so that learning them again would not pay.
	varied bool
	// bypassing says that the batch is read with no look-up. irregular says that this has failed on many of
	// a batch's fields, as it does on markers and exponents, so that look-ups are quicker.
	bypassing, irregular bool

	// before is the notation of the file before, until this one's first fields are seen.
	before *cell.Notation
	parseCache
	limits cacheLimits
	room   TextList // for cells that come as texts
	carry  carry

	pushedOut       int // how often a known spelling was not in the short cache
	misses          int
	heldBack        int // spellings that were not remembered, because the evidence must see if they repeat
	directBatches   int // batches left to read without looking, because too few spellings repeat
	batchesUnlooked int // how many that was last time
}

// parseCache has the value of each spelling that was read.
type parseCache struct {
	short  shortCache
	fields *value.Pool
	values []value.Value // by entry of fields
	// verbatim takes over from these once a column has many texts.
	verbatim verbatim
}

// cacheLimits bounds one column's parse cache.
type cacheLimits struct{ mostShort, mostSpellings, mostBytes, fewSpellings int }

// limitsFor has the caches of a wide table together take no more than those of a few dozen columns.
func limitsFor(columns int) cacheLimits {
	l := cacheLimits{mostShort: 1 << 16, mostSpellings: 1 << 15, mostBytes: 4 << 20}
	for served := 32; served < columns && l.mostShort > fewestShort; served *= 4 {
		l.mostShort, l.mostSpellings, l.mostBytes = l.mostShort/4, l.mostSpellings/4, l.mostBytes/4
	}
	l.fewSpellings = min(fewSpellings, l.mostSpellings/4)
	return l
}

const (
	fewestShort  = 1 << 8
	fewSpellings = 1 << 12
	// longestDate is more than any date that ParseStamps takes, and less than any time.
	longestDate = 16
)

// unplaced plus a row of the batch stands for a line in the evidence, until the batch is decoded.
// Counting lines only for the examples that are left by then is much cheaper.
const unplaced = 1 << 60

func newDecoder(column *source.Column, settings *source.Settings, meaning Meaning, pool *value.Pool, extremes *cell.Extremes, limits cacheLimits) *Decoder {
	own := *column
	own.Missing = slices.Concat(own.Missing, meaning.Missing)
	if meaning.Described != nil { // whose other numbers are real, however much they look like codes
		extremes = new(cell.Extremes)
	}
	d := &Decoder{cellReader: newCellReader(&own, settings, pool, extremes), extremes: extremes, carried: column.Carried}
	d.meaning, d.limits = meaning, limits
	if meaning.Type != value.Any && meaning.Type == d.guess.Type { // so a cell that does not fit is a bad one
		d.proof = nil
	}
	d.forget()
	return d
}

func (d *Decoder) forget() {
	d.parseCache = parseCache{fields: value.NewPool(), values: d.values[:0]}
	d.heldBack = 0
	d.short.resize(fewestShort)
}

// use moves on to another file. It keeps the cache if the same bytes mean the same there.
func (d *Decoder) use(file *File, column int, cells cell.Source) {
	d.before = d.notation
	if d.file != nil && (d.metBareNA || d.file.Spelling != file.Spelling || d.file.Marks != file.Marks) {
		d.forget()
	}
	d.file, d.column, d.notation, d.metBareNA = file, column, cells.Notation, false
	cells.Marks, cells.LookAhead = file.Marks, d.formatInHead
	d.cells.Begin(cells)
	d.cells.At.File = file.Name
	if d.proof != nil {
		d.proof.Begin(file.Marks)
	}
}

// provesSame reports whether a file's first fields prove the format that the file before had. A
// remembered spelling adds no evidence, so only then can it serve this file.
func (d *Decoder) provesSame(before *cell.Notation, fields *scan.Column) bool {
	const rowsTried = 32
	format := before.Proved()
	if again, refusal := before.Verify(); format == (cell.Format{}) || again != (cell.Format{}) || refusal != nil {
		return false
	}
	for row := 0; row < min(fields.Rows, rowsTried) && d.notation.Proved() == (cell.Format{}); row++ {
		d.cells.At.Line = unplaced + int64(row)
		d.read(fields.Field(row))
	}
	return d.notation.Proved() == format
}

// quickRun fills out from a row on, up to the first field that needs more, and returns that row.
type quickRun func(fields *scan.Column, out []value.Value, row int) int

// Fields fills out with a value for each field. One that cannot be read is Missing, and is listed.
func (d *Decoder) Fields(fields scan.Column, out []value.Value) (failed []Failed) {
	if d.before != nil && *d.before != (cell.Notation{}) && !d.provesSame(d.before, &fields) {
		d.forget()
	}
	d.before = nil
	quick, slow := d.strategy(&fields, out)
	d.misses = 0
	stops := 0
	for row := 0; row < len(out); row++ {
		if row = quick(&fields, out, row); row == len(out) {
			break
		}
		stops++
		var err *ParseError
		d.cells.At.Line = unplaced + int64(row)
		if out[row], err = slow(fields.Field(row)); err != nil {
			failed = append(failed, Failed{row, err})
		}
	}
	d.irregular = d.irregular || d.bypassing && 16*stops > max(len(out), 64)
	if d.typ != value.Text && (d.full() || len(d.values) > d.limits.mostSpellings/4) && 2*d.misses > len(out) {
		d.batchesUnlooked = 2*d.batchesUnlooked + 8
		d.directBatches = d.batchesUnlooked
	}
	return failed
}

// strategy goes by the batch's first field, and by how the last batches went. Any choice gives the same values.
func (d *Decoder) strategy(fields *scan.Column, out []value.Value) (quickRun, func([]byte) (value.Value, *ParseError)) {
	first := fields.Field(0)
	d.bypassing = false
	const fewDates = 1 << 10 // which are quicker to find than to read
	if (len(first) > longestDate || len(d.values) > fewDates) && !d.rewrites() && d.cells.ReadsStamps() && value.ParseStamps(out[:1], fields.Data, fields.Edges, 0, d.guess.Zoned) == 1 {
		if d.typ == value.Date {
			return d.dateRun, d.recall
		}
		return d.stampRun, d.recall
	}
	repeats := !d.full() && d.directBatches == 0 && d.heldBack <= d.limits.fewSpellings
	if d.isVaried() && (!d.irregular || !repeats) && !d.rewrites() && d.cells.ReadsPlainNumbers() &&
		(d.file.Unquote != nil || !hasQuote(fields)) {
		d.bypassing = true
		if !repeats { // so a look-up would only wait for memory, and then miss
			return d.numberRun, d.readAnew
		}
		return d.numberRun, d.recall
	}
	if d.typ == value.Text && (d.isVaried() || d.full()) {
		if d.carried && !d.irregular && d.readsPlainText() {
			d.bypassing = true
			return d.carriedRun, d.readVerbatim
		}
		d.verbatim.find(d.pool, fields, out)
		return d.verbatim.run, d.readVerbatim
	}
	if d.directBatches > 0 {
		d.directBatches--
		return func(_ *scan.Column, _ []value.Value, row int) int { return row }, d.readAnew
	}
	if len(first) > shortField && len(fields.Field(len(out)-1)) > shortField {
		d.fields.FindAll(out, fields.Data, fields.Edges, fields.Stride)
		return d.foundRun, d.recall
	}
	return d.short.find, d.recall
}

func hasQuote(fields *scan.Column) bool {
	start, end := uint32(math.MaxUint32), uint32(0)
	for row := range fields.Rows {
		span := fields.Span(row)
		start, end = min(start, span[0]), max(end, span[1]-1)
	}
	return bytes.IndexByte(fields.Data[start:end], '"') >= 0
}

// isVaried holds once the parse cache has outgrown the processor's own.
func (d *Decoder) isVaried() bool {
	return d.varied || len(d.values)+d.heldBack > d.limits.fewSpellings
}

func (d *Decoder) full() bool {
	return len(d.values) >= d.limits.mostSpellings || d.fields.Bytes() >= d.limits.mostBytes
}

func (d *Decoder) stampRun(fields *scan.Column, out []value.Value, row int) int {
	return row + value.ParseStamps(out[row:], fields.Data, fields.Edges[row*fields.Stride:], fields.Stride, d.guess.Zoned)
}

// dateRun is stampRun up to the first field that is long enough to have a clock.
func (d *Decoder) dateRun(fields *scan.Column, out []value.Value, row int) int {
	edges, stride := unchecked.Of(fields.Edges), fields.Stride
	for end := d.stampRun(fields, out, row); row < end && edges.At(row*stride+1)-edges.At(row*stride) <= longestDate; {
		row++
	}
	return row
}

// foundRun turns the entries of the parse cache, which are in out, into their values.
func (d *Decoder) foundRun(_ *scan.Column, out []value.Value, row int) int {
	for ; row < len(out) && out[row] != value.NotFound; row++ {
		out[row] = d.values[out[row]]
	}
	return row
}

func (d *Decoder) readAnew(field []byte) (value.Value, *ParseError) {
	v, err := d.read(field)
	if d.rules.Type == value.Number {
		d.cells.Observe(v)
	}
	return v, err
}

func (d *Decoder) readVerbatim(field []byte) (v value.Value, err *ParseError) {
	if d.readsPlainText() && isPlain(field) {
		v = d.pool.Intern(field)
	} else {
		v, err = d.read(field)
	}
	if err == nil {
		d.verbatim.note(d.pool, field, v)
	}
	return v, err
}

// recall reads a field that the quick run stopped at, and remembers it.
func (d *Decoder) recall(field []byte) (v value.Value, err *ParseError) {
	if entry, known := d.fields.Find(field); known {
		v, d.pushedOut = d.values[entry], d.pushedOut+int(value.FromBool(len(field) <= shortField))
	} else if v, err = d.read(field); err != nil {
		return v, err
	} else if d.rules.Type == value.Number && d.cells.Observe(v) {
		d.heldBack++
		return v, nil
	} else if d.misses++; !d.full() {
		d.fields.Intern(field)
		d.values = append(d.values, v)
	}
	if len(field) <= shortField {
		d.growShort()
		d.short.add(field, v)
	}
	return v, nil
}

// growShort keeps the table sparse, since a spelling in its bucket's second place costs a mispredicted
// branch. But it grows large only if old spellings come back, as the dates of a file in time order never do.
func (d *Decoder) growShort() {
	const sparseness, small, tolerated = 16, 1 << 12, 32
	if size := len(d.short.entries); size < min(sparseness*len(d.values), d.limits.mostShort) && (size < small || d.pushedOut > tolerated) {
		d.short.resize(4 * size)
		d.pushedOut = 0
	}
}
