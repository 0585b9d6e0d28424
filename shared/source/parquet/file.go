package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"sync"
	"weak"

	"github.com/dustin/go-humanize"
	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"

	"aerostat/shared/source"
	"aerostat/shared/source/fetch"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// A file ends with its footer, the footer's length, and the magic.
	trailerBytes = 8

	largestFooter = 256 << 20
	mostRows      = 1 << 40
)

// file is a Parquet file whose footer has been read.
type file struct {
	*fetch.File
	// content is nil for an object, which is read by ranges.
	content io.ReaderAt
	size    int64
	*footer
}

// footer is never changed once it is read.
type footer struct {
	meta   *format.FileMetaData
	fields []field
	rows   int64
}

// lastFooter spares the tasks that share a file from each decoding its footer, which can take longer than their rows do.
var lastFooter struct {
	sync.Mutex
	sum    xxh3.Uint128
	footer weak.Pointer[footer]
}

func open(f *fetch.File) (*file, error) {
	file := &file{File: f, size: f.Piece.Size}
	if bytes.HasPrefix(f.Head, []byte(encryptedMagic)) {
		return nil, f.Problem("this Parquet file is encrypted: save it without encryption")
	}
	if err := file.load(); err != nil {
		return nil, err
	}
	if err := file.readFooter(); err != nil {
		return nil, f.Problem("this Parquet file is damaged or cut short: %v", err)
	}
	return file, nil
}

// load holds a file in memory if it is there already, or lies in an archive.
func (f *file) load() (err error) {
	switch {
	case f.Whole:
		f.content, f.size = bytes.NewReader(f.Head), int64(len(f.Head))
	case f.Object == nil:
		f.content, f.size, err = f.RandomAccess()
	}
	return err
}

// section reads bytes that lie inside the file.
func (f *file) section(offset, length int64) io.ReadCloser {
	if f.content != nil {
		return io.NopCloser(io.NewSectionReader(f.content, offset, length))
	}
	return f.Object.Section(offset, length)
}

// tail returns the file's last bytes, or all if it is shorter.
func (f *file) tail(length int64) ([]byte, error) {
	data := make([]byte, min(length, f.size))
	section := f.section(f.size-int64(len(data)), int64(len(data)))
	defer func() { _ = section.Close() }() // the object keeps the store's failure
	_, err := io.ReadFull(section, data)
	return data, err
}

func (f *file) readFooter() error {
	const usualFooter = 64 << 10
	data, err := f.tail(usualFooter)
	if err != nil {
		return err
	}
	if len(data) < len(magic)+trailerBytes || !bytes.HasSuffix(data, []byte(magic)) {
		return fmt.Errorf("it does not end with %s", magic)
	}
	length := int64(binary.LittleEndian.Uint32(data[len(data)-trailerBytes:])) + trailerBytes
	if length > min(f.size, largestFooter) {
		return fmt.Errorf("its footer claims %s", humanize.IBytes(uint64(length)))
	}
	if length > int64(len(data)) {
		data, err = f.tail(length)
		if err != nil {
			return err
		}
	}
	f.footer, err = footerOf(data[len(data)-int(length) : len(data)-trailerBytes])
	return err
}

func footerOf(data []byte) (*footer, error) {
	sum := xxh3.Hash128(data)
	lastFooter.Lock()
	f, same := lastFooter.footer.Value(), lastFooter.sum == sum
	lastFooter.Unlock()
	if f != nil && same {
		return f, nil
	}
	f = new(footer)
	if err := f.decode(data); err != nil {
		return nil, err
	}
	lastFooter.Lock()
	defer lastFooter.Unlock()
	lastFooter.sum, lastFooter.footer = sum, weak.Make(f)
	return f, nil
}

func (f *footer) decode(data []byte) (err error) {
	defer recoverAs(&err)
	f.meta, _, err = new(format.FooterDecoder).Decode(data)
	if err != nil {
		return err
	}
	var leaves int
	f.fields, leaves, err = fieldsOf(f.meta.Schema)
	if err != nil {
		return err
	}
	return f.countRows(leaves)
}

// countRows holds each row group's count against its columns', since a count of rows reads nothing else.
func (f *footer) countRows(leaves int) error {
	for i := range f.meta.RowGroups {
		group := &f.meta.RowGroups[i]
		if len(group.Columns) != leaves {
			return fmt.Errorf("row group %d has %d columns, not %d", i+1, len(group.Columns), leaves)
		}
		agreed := group.NumRows >= 0 && group.NumRows <= mostRows-f.rows && (leaves > 0 || group.NumRows == 0)
		for j := range f.fields {
			field := &f.fields[j]
			values := group.Columns[field.leaf].MetaData.NumValues
			agreed = agreed && (values == group.NumRows || values > group.NumRows && field.unreadable != "")
		}
		if !agreed {
			return fmt.Errorf("row group %d and its columns differ on the number of rows", i+1)
		}
		f.rows += group.NumRows
	}
	return nil
}

// inPiece says whether a row group, with so many rows above it, is the piece's to read. Rows are taken to lie evenly
// over the file's bytes, so that equal pieces get equal work, and groups stay in order wherever they really are.
func (f *file) inPiece(above, rows int64) bool {
	high, low := bits.Mul64(uint64(above+rows/2), uint64(f.size))
	middle, _ := bits.Div64(high, low, uint64(f.rows))
	return f.Piece.From <= int64(middle) && int64(middle) < f.Piece.To
}

func (f *file) header() source.Header {
	h := source.Header{File: f.Name, Names: make([]string, len(f.fields))}
	for i := range f.fields {
		h.Names[i] = f.fields[i].name
	}
	return h
}

// recoverAs is deferred around the library's decoders, which may panic on damaged bytes.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}
