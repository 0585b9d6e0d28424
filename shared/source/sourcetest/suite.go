package sourcetest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/source"
)

// Encode writes a table of texts as one file of a format. An empty text is no value.
type Encode func(names []string, rows [][]string) []byte

// Run is the conformance suite.
func Run(t *testing.T, encode Encode) {
	RunTyped(t, encode)
	t.Run("date order", encode.dateOrder)
	t.Run("zones", encode.zones)
}

// RunTyped is Run for a format in which every column has a type, so that no text is taken for a date.
func RunTyped(t *testing.T, encode Encode) {
	t.Run("types", encode.types)
	t.Run("columns of later files", encode.laterColumns)
	t.Run("bad rows", encode.badRows)
	t.Run("evidence", encode.evidence)
	t.Run("compressed", encode.compressed)
}

// longRun is more rows than a head's sample has.
const longRun = 1500

// column writes a table whose rows are numbered in n, and have the values in x.
func (e Encode) column(values ...string) []byte {
	rows := make([][]string, len(values))
	for i, text := range values {
		rows[i] = []string{strconv.Itoa(i + 1), text}
	}
	return e([]string{"n", "x"}, rows)
}

// read checks that the size of the pieces changes nothing.
func read(t *testing.T, table source.Table, files ...[]byte) (*Table, error) {
	t.Helper()
	whole, err := Read(t, table, 1<<40, files...)
	split, splitErr := Read(t, table, int64(len(files[0])/3+1), files...)
	if fmt.Sprint(err) != fmt.Sprint(splitErr) || err == nil && (whole.Types() != split.Types() ||
		!slices.Equal(whole.Rows, split.Rows) || !slices.Equal(whole.Rejected, split.Rejected)) {
		t.Fatalf("in pieces it differs: %v and %v", err, splitErr)
	}
	return whole, err
}

func mustRead(t *testing.T, table source.Table, files ...[]byte) *Table {
	t.Helper()
	got, err := read(t, table, files...)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func (e Encode) types(t *testing.T) {
	for _, c := range []struct{ usual, odd, typ, oddAs string }{
		{"", "", "any", ""},
		{"", "2.50", "number", "2.5"},
		{"7", "20240531", "number", "20240531"},
		{"7", "1e-05", "number", "0.00001"},
		{"7", "NA", "number", ""},
		{"7", "003", "text", "003"},
		{"7", "1E5", "text", "1E5"},
		{"7", "T", "text", "T"},
		{"7", "2024-05-31", "text", "2024-05-31"},
		{"NA", "7", "number", "7"},
		{"Nan", "Nan", "text", "Nan"},
		{"Phrae", "Nan", "text", "Nan"},
		{"Phrae", "N/A", "text", ""},
		{"2024-05-31", "2024/6/1", "date", "2024-06-01"},
		{"2024-05-31", "nan", "date", ""},
		{"2024-05-31", "2024-06-01 00:00:00", "time", "2024-06-01 00:00:00"},
		{"2024-05-31", "2024-06", "text", "2024-06"},
		{"2024-05-31", "20240601", "text", "20240601"},
		{"2024-05-31", "12.10.3", "text", "12.10.3"},
		{"2024-05-31 10:00:00", "2024-06-01", "time", "2024-06-01 00:00:00"},
		{"true", "FALSE", "condition", "false"},
		{"true", "1", "text", "1"},
	} {
		for _, at := range []int{3, longRun - 1} {
			values := slices.Repeat([]string{c.usual}, longRun)
			values[at] = c.odd
			got := mustRead(t, source.Table{}, e.column(values...))
			if want := fmt.Sprintf("%d|%s", at+1, c.oddAs); got.Types() != "n:number x:"+c.typ || len(got.Rows) != longRun || got.Rows[at] != want {
				t.Errorf("%q in row %d among %q: got %s and %q, want %s and %q", c.odd, at+1, c.usual, got.Types(), got.Rows[at], c.typ, want)
			}
		}
	}
}

func (e Encode) zones(t *testing.T) {
	declared := source.Table{Declared: []source.Column{{Name: "x", Type: value.Time, Headers: []string{"x"}}}}
	for odd, zoned := range map[string]bool{"2024-06-01T10:00:00Z": true, "2024-06-01 10:00 UTC": true, "2024-06-01 10:00:00+00": true,
		"2024-06-01 10:00:00-00:00": true, "2024-06-01 10:00+08:00": true, "2024-06-01 10:00 CST": false, "2024-06-10": false} {
		for _, usual := range []string{"2024-05-31 10:00:00", "2024-05-31", ""} {
			for _, at := range []int{3, longRun - 20} {
				values := slices.Repeat([]string{usual}, longRun)
				values[at] = odd
				for _, table := range []source.Table{{}, declared} {
					if columns := mustRead(t, table, e.column(values...)).Schema.Columns; columns[len(columns)-1].Zoned != zoned {
						t.Errorf("%q in row %d among %q gives %+v", odd, at+1, usual, columns[len(columns)-1])
					}
				}
			}
		}
	}
}

func (e Encode) laterColumns(t *testing.T) {
	files := slices.Repeat([][]byte{e.column("5")}, 5)
	files[1] = e([]string{"y", "n"}, [][]string{{"2024-05-31", "2"}})
	got := mustRead(t, source.Table{}, files...)
	if got.Types() != "n:number x:number y:date" || !slices.Equal(got.Rows[:2], []string{"1|5|", "2||2024-05-31"}) {
		t.Errorf("got %s: %q", got.Types(), got.Rows)
	}
	declared := []source.Column{{Name: "n", Headers: []string{"n"}}, {Name: "y", Headers: []string{"y"}, Optional: true}, {Name: "z", Headers: []string{"z"}, Optional: true}}
	got = mustRead(t, source.Table{Declared: declared}, files...)
	if columns := got.Schema.Columns; got.Types() != "n:number y:date z:any" || columns[1].Absent || !columns[2].Absent {
		t.Errorf("got %+v", columns)
	}
}

func (e Encode) badRows(t *testing.T) {
	table := source.Table{Declared: []source.Column{{Name: "x", Type: value.Number, Headers: []string{"x"}}}}
	file := e.column("1", "2", "broken", "4")
	if _, err := read(t, table, file); !strings.Contains(fmt.Sprint(err), `column x: "broken" is not a number`) {
		t.Errorf("got %v", err)
	}
	table.Settings.MaxBadRows = 1
	if got := mustRead(t, table, file); !slices.Equal(got.Rows, []string{"1", "2", "4"}) || len(got.Rejected) != 1 {
		t.Errorf("got %q, and rejected %q", got.Rows, got.Rejected)
	}
}

func (e Encode) evidence(t *testing.T) {
	code := e.column("1", "2", "-9999", "4")
	if _, err := read(t, source.Table{}, code); !strings.Contains(fmt.Sprint(err), "-9999") {
		t.Errorf("a no-data code gives %v", err)
	}
	if got := mustRead(t, source.Table{Settings: source.Settings{Missing: []string{"x=-9999"}}}, code); got.Rows[2] != "3|" {
		t.Errorf("got %q", got.Rows)
	}
}

func (e Encode) dateOrder(t *testing.T) {
	if _, err := read(t, source.Table{}, e.column("01/02/2024", "01/03/2024")); !strings.Contains(fmt.Sprint(err), "--date-order") {
		t.Errorf("an open date order gives %v", err)
	}
	if got := mustRead(t, source.Table{}, e.column("01/02/2024", "01/03/2024", "13/03/2024")); got.Rows[0] != "1|2024-02-01" {
		t.Errorf("got %q", got.Rows)
	}
}

func (e Encode) compressed(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(e.column("1.5", "2")) // a buffer cannot fail
	_ = w.Close()
	if got := mustRead(t, source.Table{}, packed.Bytes()); !slices.Equal(got.Rows, []string{"1|1.5", "2|2"}) {
		t.Errorf("got %q", got.Rows)
	}
}
