package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"aerostat/shared/data/value"
)

// column reads one field's chunks. The rows that it has taken for a block all lie in one page.
type column struct {
	// field is nil if the file lacks the column.
	field *field
	pages pageReader
	// chunkRows and pageRows count what is left to take.
	chunkRows int64
	pageRows  int

	// A page has levels, and then either indexes into the dictionary, or values.
	levels     levels
	indexed    bool
	indexes    hybrid
	dictionary dictionary
	values     cells
	content    []byte

	// A block has count values: those from first on, or those that entries picks. If any of its rows
	// has none, present says which do.
	first, count int
	entries      []uint32
	repeats      bool // one run has all the entries
	hasNulls     bool
	present      presence

	// The rest is room for decoding.
	dense   []value.Value
	pending []int32
	edges   []uint32
	spelt   []byte
}

// ready moves on to a page that has rows left.
func (c *column) ready() (err error) {
	if c.pageRows > 0 {
		return nil
	}
	defer recoverAs(&err)
	for c.pageRows == 0 && err == nil {
		var body []byte
		body, err = c.pages.next()
		if err != nil {
			return err
		}
		switch h := &c.pages.header; {
		case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
			err = c.readDictionary(&h.DictionaryPageHeader.V, body)
		case h.Type == format.DataPage && h.DataPageHeader.Valid:
			err = c.readPage(&h.DataPageHeader.V, body)
		case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
			err = c.readPageV2(&h.DataPageHeaderV2.V, body)
		case h.Type != format.IndexPage:
			err = errors.New("a page is of no known kind")
		}
	}
	return err
}

func (c *column) readDictionary(h *format.DictionaryPageHeader, body []byte) error {
	d := &c.dictionary
	content, err := c.pages.unpack(body, 0, &d.content)
	if err != nil {
		return err
	}
	if c.pages.meta.Codec == format.Uncompressed { // the next page takes its place
		d.content = padded(d.content, len(content))
		copy(d.content, content)
	}
	if err := d.decode(c.field, format.Plain, d.content, max(int(h.NumValues), 0)); err != nil {
		return err
	}
	if h.NumValues < 0 || d.count < int(h.NumValues) {
		return errors.New("its dictionary is cut short")
	}
	d.count, d.decoder = int(h.NumValues), nil
	return nil
}

func (c *column) readPage(h *format.DataPageHeader, body []byte) error {
	content, err := c.pages.unpack(body, 0, &c.content)
	if err != nil {
		return err
	}
	c.levels.reset(nil, c.field.defined)
	switch {
	case c.field.defined == 0:
	case h.DefinitionLevelEncoding == format.BitPacked:
		content, err = c.readOldLevels(content, int(h.NumValues))
	default:
		c.levels.data, content, err = cutPrefixed(content)
	}
	if err != nil {
		return err
	}
	return c.readValues(h.Encoding, content, int(h.NumValues))
}

// readOldLevels takes levels that are packed from each byte's highest bit, and makes them one packed run.
func (c *column) readOldLevels(content []byte, rows int) (rest []byte, err error) {
	width := int(c.levels.width)
	size := (rows*width + 7) / 8
	if rows < 0 || size > len(content) {
		return nil, errRuns
	}
	run := make([]byte, size, size+padding)
	for from := range rows * width {
		to := from - from%width + width - 1 - from%width
		run[to/8] |= content[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	c.levels.data, c.levels.packed, c.levels.left = run, true, rows
	return content[size:], nil
}

func (c *column) readPageV2(h *format.DataPageHeaderV2, body []byte) (err error) {
	start := int(h.RepetitionLevelsByteLength)
	end := start + int(h.DefinitionLevelsByteLength)
	if start < 0 || end < start || end > len(body) {
		return errRuns
	}
	c.levels.reset(body[start:end], c.field.defined)
	content := body[end:]
	if h.IsCompressed.V || !h.IsCompressed.Valid {
		content, err = c.pages.unpack(body, end, &c.content)
		if err != nil {
			return err
		}
	}
	return c.readValues(h.Encoding, content, int(h.NumValues))
}

func (c *column) readValues(how format.Encoding, content []byte, rows int) error {
	if rows < 0 || int64(rows) > c.chunkRows {
		return errors.New("a page has more rows than its row group")
	}
	c.pageRows, c.chunkRows, c.first, c.count = rows, c.chunkRows-int64(rows), 0, 0
	c.indexed, c.indexes = how == format.RLEDictionary || how == format.PlainDictionary, hybrid{} //nolint:staticcheck // DuckDB and others still write it
	switch {
	case !c.indexed:
		return c.values.decode(c.field, how, content, rows)
	case len(content) == 0:
	case content[0] > 32:
		return fmt.Errorf("a page's indexes have %d bits", content[0])
	default:
		c.indexes = hybrid{data: content[1:], width: uint(content[0])}
	}
	return nil
}

// take moves on to the page's next n rows.
func (c *column) take(n int) error {
	c.first, c.count, c.pageRows, c.hasNulls = c.first+c.count, n, c.pageRows-n, false
	if c.field.defined > 0 {
		if err := c.takeLevels(n); err != nil {
			return err
		}
	}
	if c.indexed {
		c.entries = value.Sized(c.entries, c.count)
		c.repeats = c.count > 0 && !c.indexes.packed && c.indexes.left >= c.count
		return c.indexes.read(c.entries)
	}
	if c.first+c.count > c.values.count {
		return errShort
	}
	return nil
}

func (c *column) takeLevels(n int) error {
	defined := c.field.defined
	if all, err := c.levels.skipRepeats(defined, n); all || err != nil {
		return err
	}
	err := c.levels.read(&c.present, n, defined)
	c.count = c.present.before(n)
	c.hasNulls = c.count < n
	return err
}

// rowOf is the block's row for one of its values.
func (c *column) rowOf(i int) int {
	if c.hasNulls {
		return c.present.rowOf(i)
	}
	return i
}

// raw returns one of the block's values as it is stored.
func (c *column) raw(row int) ([]byte, bool) {
	i := row
	if c.hasNulls {
		i = c.present.before(row)
	}
	switch {
	case c.hasNulls && !c.present.has(row) || c.indexed && int(c.entries[i]) >= c.dictionary.count:
		return nil, false
	case c.indexed:
		return c.dictionary.at(int(c.entries[i])), true
	default:
		return c.values.at(c.first + i), true
	}
}
