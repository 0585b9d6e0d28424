package formats_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/decode"
	"aerostat/shared/source/fetch"
	"aerostat/shared/source/formats"
	"aerostat/shared/source/header"
	"aerostat/shared/source/sourcetest"
	"aerostat/shared/store"
)

// grid is the least that a format must be: a JSON array of rows of texts, of which the first is the header.
type grid struct{}

func init() { formats.Register(grid{}) }

func (grid) Recognizes(f *fetch.File) bool { return bytes.HasPrefix(f.Head, []byte(`[["`)) }

func (grid) Head(f *fetch.File, s *source.Scan, cells int) (*source.Head, error) {
	var rows [][]string
	if err := json.NewDecoder(f).Decode(&rows); err != nil {
		return nil, f.Problem("%v", err)
	}
	head := &source.Head{Header: source.Header{File: f.Name, Line: 1, Names: rows[0]}, Width: len(rows[0]), Rows: rows[1:min(len(rows), 1+cells/len(rows[0]))]}
	var err error
	head.Positions, _, err = header.Place(s.Columns, &head.Header)
	return head, err
}

func (g grid) NewReader(out *decode.Batcher) func(*fetch.File) error {
	return func(f *fetch.File) error {
		return out.Unsplit(f, func() error {
			head, err := g.Head(f, out.Scan, math.MaxInt32)
			if err != nil {
				return err
			}
			_, has, _ := header.Place(out.Scan.Columns, &head.Header)
			out.Begin(&decode.File{Name: f.Name, Has: has})
			out.Meet(source.ColumnsOf(head.Names, head.Width)...)
			return out.Emit(gridRows{head})
		})
	}
}

// gridRows is the decode.Block of a whole grid.
type gridRows struct{ *source.Head }

func (g gridRows) Len() int                       { return len(g.Rows) }
func (gridRows) Offset(row int) int               { return row }
func (gridRows) Line(offset int) int64            { return int64(offset) + 2 }
func (gridRows) NonRow(int) (decode.BadRow, bool) { return decode.BadRow{}, false }

func (g gridRows) Decode(column int, d *decode.Decoder, out []value.Value) []decode.Failed {
	texts := d.NewTexts()
	for _, row := range g.Rows {
		texts.Add([]byte(row[g.Positions[column]]))
	}
	return d.Listed(texts, out)
}

func (g gridRows) BadRow(row, column int, err *decode.ParseError) decode.BadRow {
	position := g.Positions[column]
	return decode.BadRow{Offset: row, Text: []byte(strings.Join(g.Rows[row], ",")), Err: err,
		Column: g.Names[position], Value: source.Quote([]byte(g.Rows[row][position]))}
}

func TestANewFormatGetsAllFromSharedCode(t *testing.T) {
	sourcetest.Run(t, func(names []string, rows [][]string) []byte {
		data, _ := json.Marshal(append([][]string{names}, rows...))
		return data
	})
}

func csv(names []string, rows [][]string) []byte {
	data := []byte(strings.Join(names, ",") + "\n")
	for _, row := range rows {
		data = append(data, strings.Join(row, ",")+"\n"...)
	}
	return data
}

func TestDelimitedTextConforms(t *testing.T) { sourcetest.Run(t, csv) }

func TestEveryColumn(t *testing.T) {
	for content, want := range map[string]string{
		"a,1\nb,2\n":                      "column1:text column2:number",
		",x,x,x_1\n0,1,2,3\n1,4,5,6\n":    "column1:number x:number x_1_:number x_1:number",
		"# t,v\n1,2\n":                    "t:number v:number",
		"k,v\n\"a\",1\n\"b\",2\nk,v\n":    "k:text v:number",
		"city,land\nParis,France\n":       "could be a header or a row",
		"\xb3\xc7\xca\xd0,v\nParis,1\n":   "the header is not valid UTF-8",
		"k,v\na,1\nb,\xff\nc,3\n":         "line 3, column v",
		"k,v\n1,1\n2,2\nsite,rain\n3,3\n": "line 4",
	} {
		got, err := sourcetest.Read(t, source.Table{}, 1<<20, []byte(content))
		if err == nil && got.Types() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %+v and %v, want %s", content, got, err, want)
		}
	}
}

func TestMixedDoesNotDependOnWhereTheOddValuesLie(t *testing.T) {
	for odd, want := range map[string]source.Mixed{"T": {Example: "T"}, "01": {}, "T -1.5": {Example: "T", Signed: true}, "01 T": {Example: "T"}, "-3 01": {Signed: true}} {
		for seed := range uint64(6) {
			r, rows := rand.New(rand.NewPCG(seed, 1)), make([][]string, 2000)
			for i := range rows {
				rows[i] = []string{"a", strconv.Itoa(i % 50)}
			}
			for text := range strings.FieldsSeq(odd) {
				rows[1+r.IntN(len(rows)-1)][1] = text
			}
			got, err := sourcetest.Read(t, source.Table{}, 3000, csv([]string{"k", "x"}, rows))
			if err != nil {
				t.Fatal(err)
			}
			if mixed := got.Schema.Columns[1].Mixed; mixed == nil || *mixed != want {
				t.Errorf("%s, seed %d: got %+v, want %+v", odd, seed, mixed, want)
			}
		}
	}
}

// Columns whose values seldom repeat are read by kernels, not through the parse cache.
func TestTheKernelsProveTypesToo(t *testing.T) {
	number := func(i int) string { return strconv.Itoa(i) }
	date := func(i int) string { return fmt.Sprintf("%d-%02d-%02d", 1800+i/336, 1+i/28%12, 1+i%28) }
	for _, c := range []struct {
		usual     func(int) string
		odd, want string
	}{{number, "007", "text"}, {number, `"007"`, "text"}, {number, "1E5", "text"}, {number, "0.7", "number"}, {date, "2024-05-31 00:00:00", "time"}, {date, "2024-05-31", "date"}} {
		rows := make([][]string, 40_000)
		for i := range rows {
			rows[i] = []string{c.usual(i)}
		}
		rows[len(rows)-100][0] = c.odd
		if got, err := sourcetest.Read(t, source.Table{}, 1<<30, csv([]string{"x"}, rows)); err != nil || got.Types() != "x:"+c.want {
			t.Errorf("%s does not make a %s column: %v", c.odd, c.want, err)
		}
	}
}

func BenchmarkDescribe(b *testing.B) {
	for _, shape := range [][2]int{{9, 24}, {9, 2000}, {2000, 20}} {
		b.Run(fmt.Sprintf("%d columns of %d rows", shape[0], shape[1]), func(b *testing.B) {
			names, rows := make([]string, shape[0]), make([][]string, shape[1])
			for i := range names {
				names[i] = fmt.Sprint("c", i)
				for j := range rows {
					rows[j] = append(rows[j], fmt.Sprintf("%d.%d", j, i%10))
				}
			}
			st := store.NewMemory(1 << 30)
			defer func() { _ = st.Close() }()
			_, _ = store.WriteAll(b.Context(), st, "mem://a", csv(names, rows), store.Condition{})
			object, _ := st.Stat(b.Context(), "mem://a")
			for b.Loop() {
				if schema, err := formats.Describe(b.Context(), st, source.Table{}, []store.Object{object}, source.Mentions{}); len(schema.Columns) != len(names) {
					b.Fatal(err)
				}
			}
		})
	}
}
