package decode

import (
	"cmp"
	"errors"
	"slices"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/fetch"
)

// ErrTooManyBadRows ends a read that has rejected more rows than the settings allow.
var ErrTooManyBadRows = errors.New("too many bad rows")

// SinkError keeps the sink's errors apart from those of the file.
type SinkError struct{ error }

func (e SinkError) Unwrap() error { return e.error }

// Batcher turns a format's blocks into batches for a sink, and deals with the rows that will not go.
type Batcher struct {
	Scan *source.Scan
	// Extent is what has been met so far. The format keeps its Start, End and Lines, and adds to PassedOver.
	Extent source.Extent
	// MaxUnsplit, if set, is the size past which a file that cannot be split is refused.
	MaxUnsplit int64
	// OnFile, if set, is told of each file before its rows.
	OnFile func(*File)

	sink source.Sink
	// columns are the scan's, as revised so far. revisions has the place of each in Extent.Revisions.
	columns   []source.Column
	revisions map[int]int
	known     map[string]bool
	decoders  []*Decoder
	file      *File

	block   Block
	batch   value.Batch
	nothing []value.Value // stands for each column that the file lacks
	// rows maps the batch's rows to the block's, once some have been dropped.
	rows    []int
	dropped []bool
	badRows []BadRow
}

// NewBatcher serves one task.
func NewBatcher(s *source.Scan, sink source.Sink) *Batcher {
	n := len(s.Columns)
	return &Batcher{Scan: s, sink: sink, columns: slices.Clone(s.Columns), revisions: map[int]int{}, decoders: make([]*Decoder, n),
		batch:  value.Batch{Columns: make([][]value.Value, n)},
		Extent: source.Extent{Start: source.Unknown, End: source.Unknown, Tally: source.Tally{Missing: make([]int64, n)}}}
}

// Unsplit leaves a file that cannot be read in parts to the piece that begins it.
func (b *Batcher) Unsplit(f *fetch.File, read func() error) error {
	switch {
	case f.Object == nil:
		return read()
	case f.Piece.From > 0:
		return nil
	case b.MaxUnsplit > 0 && f.Piece.Size > b.MaxUnsplit:
		return source.TooLargeToRead(f.Piece.Object, b.MaxUnsplit)
	}
	f.Object.Expect(f.Piece.Size)
	if err := read(); err != nil {
		return err
	}
	b.Extent.End = f.Piece.Size
	return nil
}

// Begin moves on to another file, or to a part of one.
func (b *Batcher) Begin(file *File) {
	if b.OnFile != nil {
		b.OnFile(file)
	}
	if file.Bare != "" && len(b.Extent.Bare) < source.MostBare {
		b.Extent.Bare = append(b.Extent.Bare, &source.Problem{File: file.Name, Reason: file.Bare})
	}
	for i := range b.columns {
		if b.file != nil && !b.file.Has[i] && !b.columns[i].PerFile {
			b.batch.Columns[i] = nil // it may be b.nothing, which all absent columns share
		}
		if d, now := b.decoders[i], file.meaning(i); d != nil && (d.meaning.Described != now.Described || !slices.Equal(d.meaning.Missing, now.Missing)) {
			b.decoders[i] = nil
		}
		if own := file.meaning(i); own.Type != value.Any && file.Has[i] && file.Bare == "" {
			b.widen(i, source.Guess{Type: own.Type, Zoned: own.Zoned}, nil)
		}
		if file.Has[i] && file.Bare == "" {
			b.noteMarks(i, file.Marks)
		}
		if file.Has[i] && file.Bare == "" && !file.Sparse {
			b.noteFound(i)
		}
	}
	b.file = file
	if file.Sparse && file.Bare == "" {
		b.sparseEvidence()
	}
}

// SetAside notes a record of the next block that is not among its rows.
func (b *Batcher) SetAside(bad BadRow) { b.badRows = append(b.badRows, bad) }

// Emit decodes a block, less the rows that have failed already, and gives it to the sink.
// The format returns any error as it is.
func (b *Batcher) Emit(block Block, failed ...Failed) error {
	b.block, b.batch.Rows, b.rows, b.dropped = block, block.Len(), nil, nil
	defer func() { b.badRows = b.badRows[:0] }()
	for _, f := range failed {
		b.refuse(f.Row, WholeRow, f.ParseError)
	}
	if b.batch.Rows > 0 {
		b.decodeColumns()
	}
	if b.revising() {
		return nil
	}
	if b.searching() {
		b.Extent.Rows += int64(b.batch.Rows)
		return b.reportBadRows()
	}
	for b.dropMarkedRows(); b.batch.Rows > 0; b.dropMarkedRows() {
		failures, err := b.sink.Consume(&b.batch)
		if err != nil {
			b.tallyBatch()
			return cmp.Or(b.reportBadRows(), error(SinkError{err}))
		}
		if len(failures) == 0 {
			break
		}
		for _, failure := range failures {
			b.refuseFailure(failure)
		}
	}
	b.tallyBatch()
	return b.reportBadRows()
}

func (b *Batcher) decodeColumns() {
	evidence := &b.Extent.Evidence
	b.batch.Pool = b.pool()
	if len(evidence.Files) == 0 || evidence.Files[len(evidence.Files)-1].Name != b.file.Name {
		evidence.BeginFile(b.file.Name, len(b.columns))
	}
	for i := range b.columns {
		switch column, out := &b.columns[i], &b.batch.Columns[i]; {
		case b.revising() && !canWiden(column):
		case column.PerFile:
			*out = value.Sized(*out, b.batch.Rows)
			b.fillFact(i, *out)
		case !b.file.Has[i]:
			if len(b.nothing) < b.batch.Rows {
				b.nothing = slices.Repeat([]value.Value{value.Missing}, 2*b.batch.Rows)
			}
			*out = b.nothing[:b.batch.Rows]
		default:
			*out = value.Sized(*out, b.batch.Rows)
			b.decodeColumn(i, *out)
		}
	}
}

// pool is the sink's, until the sink gets no more batches and so never empties it.
func (b *Batcher) pool() *value.Pool {
	const largest = 8 << 20
	switch {
	case !b.revising() || b.batch.Pool == nil:
		return b.sink.Pool()
	case b.batch.Pool.Bytes() > largest:
		return value.NewPool()
	}
	return b.batch.Pool
}

func (b *Batcher) decodeColumn(i int, out []value.Value) {
	d := b.decoderFor(i)
	failed := b.block.Decode(i, d, out)
	d.notation.EachPlace(b.place)
	d.extremes.EachPlace(b.place)
	for _, f := range failed {
		if f.wider == nil {
			b.refuse(f.Row, i, f.ParseError)
		} else if bad, ok := b.block.NonRow(f.Row); ok {
			b.drop(f.Row, bad)
		} else {
			b.widen(i, *f.wider, out)
		}
	}
}

// decoderFor readies a column's decoder for the file being read.
func (b *Batcher) decoderFor(i int) *Decoder {
	evidence := &b.Extent.Evidence
	if old := b.decoders[i]; old == nil || old.pool != b.batch.Pool {
		b.decoders[i] = newDecoder(&b.columns[i], &b.Scan.Settings, b.file.meaning(i), b.batch.Pool, &evidence.Extremes[i], limitsFor(len(b.columns)))
		b.decoders[i].varied = old != nil && old.isVaried()
	}
	d := b.decoders[i]
	if d.file != b.file {
		cells := cell.Source{Notation: &evidence.Files[len(evidence.Files)-1].Columns[i]}
		cells.Format = cells.Notation.Proved()
		if formats := b.Scan.Formats[b.file.Name]; formats != nil && formats[i] != (cell.Format{}) {
			cells.Format = formats[i]
		}
		d.use(b.file, i, cells)
	}
	return d
}

// place gives its line to an example from this batch.
func (b *Batcher) place(p *cell.Place) {
	if p.Line >= unplaced {
		p.Line = b.block.Line(b.block.Offset(int(p.Line - unplaced)))
	}
}

func (b *Batcher) tallyBatch() {
	b.Extent.Rows += int64(b.batch.Rows)
	for i, column := range b.batch.Columns {
		if b.batch.Rows > 0 && b.file.Has[i] {
			b.Extent.Missing[i] += int64(value.CountMissing(column))
		}
	}
}
