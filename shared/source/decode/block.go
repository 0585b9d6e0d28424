// Package decode turns the cells that a format finds into batches of typed columns. It parses and caches
// texts, proves inferred types, gathers evidence, and accounts for bad rows, so that no format has to.
package decode

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/layout"
)

// File is what a format says of a file before its rows. Only Name and Has must be set.
type File struct {
	Name string
	// Workbook is the file's own name, if Name is that of a sheet in it.
	Workbook string
	// Has says which of the scan's columns the file has. The others are missing in every row.
	Has []bool
	// Sparse says that rows name their own fields, so that Has is only a hope. The format calls Found and MeetField.
	Sparse bool
	// Bare says why the file has no rows, if that is plain already.
	Bare  string
	Marks cell.Marks

	// LayoutName is that of the file's known layout, which has a meaning for each of the scan's columns.
	LayoutName string
	Meanings   []Meaning

	// Unquote gives a field's text, in UTF-8 and with no space around it. Without it, a field is only trimmed.
	Unquote func(field []byte) ([]byte, *ParseError)
	// Spelling is equal for files in which Unquote does the same.
	Spelling any
	// IsBare reports whether a field has no quotes, in a column whose values have them.
	IsBare func(column int, field []byte) bool
	// Head yields a column's first fields. A look at them can save reading the file twice.
	Head func(column int) iter.Seq[[]byte]
	// Dialect tells people how the file is read.
	Dialect func() source.Dialect
}

// Meaning is what a layout knows of a column.
type Meaning struct {
	Type    value.Type
	Zoned   bool
	Missing []string
	// Described is set if the layout lists the column, and so knows all of its codes.
	Described *layout.Column
}

func (f *File) meaning(column int) Meaning {
	if f.Meanings == nil {
		return Meaning{}
	}
	return f.Meanings[column]
}

var errNotUTF8 = &ParseError{Reason: "is not valid UTF-8"}

func (f *File) text(field []byte) ([]byte, *ParseError) {
	switch {
	case f.Unquote != nil:
		return f.Unquote(field)
	case !utf8.Valid(field):
		return field, errNotUTF8
	}
	return bytes.TrimSpace(field), nil
}

// WholeRow stands for the column of a fault that is in none.
const WholeRow = -1

// Block is some rows of a file, still as the format has them.
type Block interface {
	Len() int
	// Decode fills out with one of the scan's columns, through the decoder's Fields, Listed or Values.
	Decode(column int, d *Decoder, out []value.Value) []Failed
	// Offset places a row in the block. Line turns that into a line of the piece, from 1.
	Offset(row int) int
	Line(offset int) int64
	// BadRow describes a row that has failed in a column, or as a WholeRow.
	BadRow(row, column int, err *ParseError) BadRow
	// NonRow is asked before a row's value revises a column. It describes a title or header that only looks like a row.
	NonRow(row int) (BadRow, bool)
}

// Failed is a row of a block that cannot be read.
type Failed struct {
	Row int
	*ParseError
}

// BadRow is a record that is left out.
type BadRow struct {
	Offset int
	// Text is the whole record, in UTF-8.
	Text []byte
	// Column and Value are as a message shows them.
	Column, Value string
	SheetColumn   int
	// Err is nil for lines that turn out to be passed over.
	Err *ParseError
}
