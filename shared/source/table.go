// Package source is what every format shares: tables, their columns, and what reading them met.
// It knows no format: package formats reads files.
package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/source/layout"
	"aerostat/shared/source/scan"
)

// Table is a set of files that are read as one.
type Table struct {
	// Name is what the query calls it.
	Name string `json:"name,omitempty"`
	// Locations are files, folders and globs.
	Locations []string `json:"locations,omitempty"`
	Settings  Settings `json:"settings,omitzero"`
	// Declared has the job's own list of columns, if it has one. Those of type value.Any take the type of their values.
	Declared []Column `json:"declared,omitempty"`
	// Skipped has the folders that are not read because of a filter. Their names still count for their columns' types.
	Skipped []string `json:"-"`
}

// Values of Settings.Header other than a line number.
const (
	FindHeader = 0
	NoHeader   = -1
)

// Settings say how to read files. The zero value works it all out from each file.
type Settings struct {
	Delimiter scan.Delimiter `json:"delimiter,omitempty"`
	// Encoding is a name that EncodingNamed takes.
	Encoding        string          `json:"encoding,omitempty"`
	Header          int             `json:"header,omitempty"`
	SkipAfterHeader int             `json:"skip_after_header,omitempty"`
	SkipFooter      int             `json:"skip_footer,omitempty"`
	DateOrder       value.DateOrder `json:"date_order,omitempty"`
	Decimal         byte            `json:"decimal,omitempty"`
	// Missing and Keep have items of the form VALUE or COLUMN=VALUE.
	Missing    []string `json:"missing,omitempty"`
	Keep       []string `json:"keep,omitempty"`
	MaxBadRows int64    `json:"max_bad_rows,omitempty"`
	// Layout, if set, is that of every text file. Otherwise each has the built-in one that it proves, if any.
	Layout *layout.Layout `json:"layout,omitempty"`
	// Include, if set, has globs, one of which a file must match.
	Include []string `json:"include,omitempty"`
	// Sheet is the name of a workbook's sheet, or else its number from 1.
	Sheet string `json:"sheet,omitempty"`
	// Fields, if set, is how many fields a file with no header must have.
	Fields  int      `json:"fields,omitempty"`
	Unpivot *Unpivot `json:"unpivot,omitempty"`
}

// Unpivot reads a wide file as a long one: each cell under a header that no column claims is a row.
type Unpivot struct {
	// Names is the name of the declared column that takes the cell's header.
	Names string `json:"names"`
	// Values are the names of those that can take the cell.
	Values []string `json:"values"`
	// By lists the headers of a field that names, in each row, which of Values its cells are for.
	// Without it there is just one.
	By []string `json:"by,omitempty"`
}

// Column is one typed column of a table.
type Column struct {
	Name    string     `json:"name"`
	Type    value.Type `json:"type"`
	Headers []string   `json:"headers,omitempty"`
	// Nth, from 1, picks among the fields that have the same header. With 0 there must be only one.
	Nth      int    `json:"nth,omitempty"`
	Position int    `json:"position,omitempty"` // from 1; serves a file with no header
	Pinned   bool   `json:"pinned,omitempty"`   // the position serves every file
	Chars    Chars  `json:"chars,omitzero"`
	PerFile  bool   `json:"per_file,omitempty"` // the column is a fact about the file, which no format reads
	Fact     Fact   `json:"fact,omitempty"`
	Folder   string `json:"folder,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	// Carried says that the scan's task only passes the texts on, so equal ones may have different words.
	Carried bool `json:"carried,omitempty"`

	Missing []string       `json:"missing,omitempty"`
	Range   *cell.Range    `json:"range,omitempty"`
	Pattern *regexp.Regexp `json:"pattern,omitempty"`

	// Inferred says that the type is only what the values have suggested so far, and Absent that no file has had the column.
	Inferred bool   `json:"inferred,omitempty"`
	Absent   bool   `json:"absent,omitempty"`
	Mixed    *Mixed `json:"mixed,omitempty"`
	// MarkersOnly says that an inferred column is text only because it has had nothing but the like of NA.
	MarkersOnly bool `json:"markers_only,omitempty"`
	// Zoned says that some time has an offset or a Z, and so all are instants.
	Zoned bool `json:"zoned,omitempty"`
	// Storage is how typed files hold the column's numbers.
	Storage value.Storage `json:"storage,omitzero"`
	// Spells is the inferred type of the column that this one is the spelling of. See AsText.
	Spells value.Type `json:"spells,omitempty"`
	// Converted says that the query converts the column's text to numbers, and Marks has those of the files that have it.
	Converted bool         `json:"converted,omitempty"`
	Marks     cell.MarkSet `json:"marks,omitempty"`
	// Doubted says that the name is from a line that may as well be a row, so it is no proof of a header.
	Doubted bool `json:"doubted,omitempty"`
}

// Fact is what a column that has one value for a whole file says.
type Fact string

// The facts. A FolderValue is that of the folder NAME=VALUE whose NAME is the column's Folder.
const (
	BaseName    Fact = ""
	WholePath   Fact = "path"
	LayoutName  Fact = "layout"
	FolderValue Fact = "folder"
)

// Chars places a fixed-width column, from 1 and inclusive.
type Chars struct{ First, Last int }

// AsText is the column that has this one's cells as they are spelt, and is missing in the same rows.
func (c Column) AsText() Column {
	if c.Inferred && c.Type != value.Text && c.Type != value.Any {
		c.Spells, c.Inferred = c.Type, false
	}
	if c.Type != value.Any {
		c.Type, c.Range = value.Text, nil
	}
	return c
}

// ConversionMarks are those under which the column's text means what it would as a column of numbers.
// A conversion may not see the cell that proves a decimal comma, so after one it takes nothing for granted.
func (c *Column) ConversionMarks() cell.MarkSet {
	if c.Marks.Joint() == cell.PointLikely && c.Mixed != nil && c.Mixed.Comma {
		return cell.MarkSet(0).With(cell.EitherMark)
	}
	return c.Marks
}

// Rules are the settings as they apply to one column.
func (s *Settings) Rules(c *Column) cell.Rules {
	return cell.Rules{Name: c.Name, Type: c.Type, Missing: append(c.valuesOf(s.Missing), c.Missing...), Keep: c.valuesOf(s.Keep),
		Range: c.Range, Pattern: c.Pattern, Format: cell.Format{Mark: s.Decimal, Order: s.DateOrder}}
}

// valuesOf takes the column's name off its own values. One for another column stays whole, as a value that has = in it would.
func (c *Column) valuesOf(setting []string) []string {
	values := slices.Clone(setting)
	for i, item := range setting {
		if own, ok := c.OwnValue(item); ok {
			values[i] = own
		}
	}
	return values
}

// OwnValue returns the value of a COLUMN=VALUE that names this column, by its name, a header or its position.
// Both parts may have = in them.
func (c *Column) OwnValue(item string) (string, bool) {
	for at := strings.LastIndexByte(item, '='); at > 0; at = strings.LastIndexByte(item[:at], '=') {
		name := strings.TrimSpace(item[:at])
		named := func(other string) bool { return strings.EqualFold(name, other) }
		if named(c.Name) || slices.ContainsFunc(c.Headers, named) || c.Pinned && named(strconv.Itoa(c.Position)) {
			return item[at+1:], true
		}
	}
	return "", false
}

// Scan is all that a plan asks of a table's files.
type Scan struct {
	Settings `json:"settings,omitzero"`
	// Declared is the table's. Those that are not read still help to tell data from a header, or from another layout.
	Declared []Column `json:"declared,omitempty"`
	// Columns are those of each batch.
	Columns []Column `json:"columns,omitempty"`
	// Known, if set, has the names that the schema had. The query asks for every column, so another name revises it.
	Known []string `json:"known,omitempty"`
	// ByPlace says that the query has columns by position which are not among these.
	ByPlace bool `json:"-"`
	// Bounds lets a format skip rows: only those that meet all the bounds of some list are used.
	Bounds [][]Bound `json:"bounds,omitempty"`
	// Formats is set for a second reading.
	Formats Formats `json:"formats,omitempty"`
}

// Bound compares one of a scan's columns with values of its type, written as value.Pool.Format writes them.
type Bound struct {
	Column int      `json:"column"`
	Op     string   `json:"op"` // = < <= > >= or in
	Values []string `json:"values"`
}
