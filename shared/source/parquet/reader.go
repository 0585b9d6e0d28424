package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"aerostat/shared/data/cell"
	"aerostat/shared/source"
	"aerostat/shared/source/decode"
	"aerostat/shared/source/fetch"
	"aerostat/shared/source/header"
)

// blockRows keeps a batch's columns in the processor's cache.
const blockRows = 2048

// reader reads one task's files, and keeps its buffers from one to the next.
type reader struct {
	out   *decode.Batcher
	file  *file
	block block
	// wanted has the block's columns that the file has.
	wanted []*column
	chunks prefetcher
}

// rowGroup is one to read. It has its number in the file, from 1, and the count of the piece's rows above it.
type rowGroup struct {
	*format.RowGroup
	number int
	above  int64
}

func (r *reader) read(f *fetch.File) (err error) {
	r.file, err = open(f)
	if err != nil {
		return err
	}
	extent := &r.out.Extent
	if f.Object != nil {
		extent.Start = f.Piece.From
	}
	if err := r.begin(); err != nil {
		return err
	}
	groups, rows, err := r.chooseGroups()
	if err != nil {
		return err
	}
	defer r.chunks.close()
	for _, group := range groups {
		if err := r.readGroup(group); err != nil {
			return err
		}
	}
	extent.Lines = rows
	if f.Object != nil {
		extent.End = f.Piece.To
	}
	return nil
}

// begin finds the scan's columns among the file's fields.
func (r *reader) begin() error {
	names := r.file.header()
	described := &decode.File{Name: r.file.Name, Marks: cell.PointOnly, Has: make([]bool, len(r.block.columns)),
		Dialect: func() source.Dialect { return source.Dialect{Format: "Parquet"} }}
	if r.file.rows == 0 {
		if r.file.Piece.From == 0 {
			described.Bare = "the file has no rows"
			r.out.Begin(described)
		}
		return nil
	}
	positions, has, err := header.Place(r.out.Scan.Columns, &names)
	if err != nil {
		return err
	}
	r.wanted, described.Meanings = r.wanted[:0], make([]decode.Meaning, len(has))
	for i := range r.block.columns {
		c := &r.block.columns[i]
		c.field = nil
		if !has[i] {
			continue
		}
		c.field, r.wanted = &r.file.fields[positions[i]], append(r.wanted, c)
		described.Meanings[i] = decode.Meaning{Type: c.field.typ, Zoned: c.field.zoned}
		if c.field.unreadable != "" {
			return &source.Problem{File: r.file.Name, Column: source.Label(c.field.name),
				Reason: "it is " + c.field.unreadable + ", which cannot be read", Advice: "leave it out of the query"}
		}
	}
	described.Has = has
	r.out.Begin(described)
	columns := source.ColumnsOf(names.Names, len(names.Names))
	for i := range columns {
		columns[i].Type, columns[i].Zoned = r.file.fields[i].typ, r.file.fields[i].zoned
	}
	r.out.Meet(columns...)
	return nil
}

// chooseGroups lists the piece's row groups that must be read, and queues their chunks. It counts the rows of all.
func (r *reader) chooseGroups() (groups []rowGroup, rows int64, err error) {
	r.chunks = prefetcher{file: r.file}
	var above int64
	for i := range r.file.meta.RowGroups {
		group := rowGroup{&r.file.meta.RowGroups[i], i + 1, rows}
		inPiece := group.NumRows > 0 && r.file.inPiece(above, group.NumRows)
		above += group.NumRows
		if !inPiece {
			continue
		}
		rows += group.NumRows
		if r.ruledOut(group.RowGroup) {
			r.out.Extent.Rows += group.NumRows
			continue
		}
		groups = append(groups, group)
		for _, c := range r.wanted {
			chunk := &group.Columns[c.field.leaf]
			if reason := unsupported(chunk); reason != "" {
				return nil, 0, &source.Problem{File: r.file.Name, Column: source.Label(c.field.name), Reason: reason}
			}
			s := spanOf(&chunk.MetaData)
			if s.offset < 0 || s.length < 0 || s.length > r.file.size-s.offset || chunk.MetaData.Type != c.field.physical {
				return nil, 0, r.damaged(group, c, errors.New("the footer misplaces it"))
			}
			r.chunks.spans = append(r.chunks.spans, s)
		}
	}
	return groups, rows, nil
}

func (r *reader) damaged(group rowGroup, c *column, err error) error {
	return &source.Problem{File: r.file.Name, Column: source.Label(c.field.name), Reason: fmt.Sprintf("row group %d is damaged: %v", group.number, err)}
}

func (r *reader) readGroup(group rowGroup) error {
	for _, c := range r.wanted {
		body := r.chunks.next()
		defer func() { _ = body.Close() }() // the object keeps the store's failure
		c.pages.reset(&group.Columns[c.field.leaf].MetaData, body)
		c.chunkRows, c.pageRows, c.dictionary.count, c.dictionary.decoder = group.NumRows, 0, 0, nil
	}
	b := &r.block
	for done := int64(0); done < group.NumRows; done += int64(b.rows) {
		b.above, b.rows = group.above+done, int(min(blockRows, group.NumRows-done))
		for _, c := range r.wanted {
			if err := c.ready(); err != nil {
				return r.damaged(group, c, err)
			}
			b.rows = min(b.rows, c.pageRows)
		}
		for _, c := range r.wanted {
			if err := c.take(b.rows); err != nil {
				return r.damaged(group, c, err)
			}
		}
		err := r.out.Emit(b)
		if b.damaged != nil {
			return r.damaged(group, b.damaged, errors.New("a page points past the end of its dictionary"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unsupported says why a sound chunk cannot be read, if it cannot.
func unsupported(chunk *format.ColumnChunk) string {
	switch codec := chunk.MetaData.Codec; {
	case chunk.CryptoMetadata.Value != nil:
		return "it is encrypted: save the file without encryption"
	case chunk.FilePath != "":
		return "its values are in another file, " + source.Label(chunk.FilePath) + ": read that one"
	case codec != format.Uncompressed && codecs[codec] == nil:
		return fmt.Sprintf("its compression, %v, is not read: save the file with Snappy or zstd", codec)
	}
	return ""
}

// spanOf places a chunk's pages. Writers leave the offset of a page that is absent at 0.
func spanOf(meta *format.ColumnMetaData) span {
	offset := meta.DataPageOffset
	if dictionary := meta.DictionaryPageOffset; dictionary > 0 && (dictionary < offset || offset == 0) {
		offset = dictionary
	}
	return span{offset, meta.TotalCompressedSize}
}
