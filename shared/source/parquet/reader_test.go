package parquet_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	pq "github.com/parquet-go/parquet-go"

	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/sourcetest"
)

func write[T any](t testing.TB, rows []T, options ...pq.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := pq.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// convert writes a table as a tool would that reads it as CSV and saves it as Parquet.
func convert(t *testing.T, names []string, rows [][]string, wrap func(pq.Node) pq.Node) []byte {
	t.Helper()
	text, declared := strings.Join(names, ",")+"\n", source.Table{Settings: source.Settings{Header: 1, Keep: []string{"-9999"}}}
	for _, row := range rows {
		text += strings.Join(row, ",") + "\n"
	}
	table, err := sourcetest.Read(t, declared, 1<<30, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	nodes := map[value.Type]pq.Node{value.Any: pq.Leaf(pq.NullType), value.Number: pq.Leaf(pq.DoubleType), value.Text: pq.String(),
		value.Date: pq.Date(), value.Time: pq.Timestamp(pq.Millisecond), value.Bool: pq.Leaf(pq.BooleanType)}
	group, records := pq.Group{}, make([]any, len(rows))
	for _, column := range table.Schema.Columns {
		if group[column.Name] = pq.Optional(nodes[column.Type]); column.Type != value.Any && column.Type != value.Bool {
			group[column.Name] = wrap(group[column.Name])
		}
	}
	for i, row := range table.Rows {
		record := map[string]any{}
		for j, text := range strings.Split(row, "|") {
			number, _ := strconv.ParseFloat(text, 64)
			day, _ := time.Parse(time.DateOnly, text)
			instant, _ := time.Parse(time.DateTime, text)
			if column := table.Schema.Columns[j]; text != "" {
				record[column.Name] = map[value.Type]any{value.Number: &number, value.Text: text,
					value.Date: int32(day.Unix() / 86400), value.Time: instant.UnixMilli(), value.Bool: new(text == "true")}[column.Type]
			}
		}
		records[i] = record
	}
	return write(t, records, pq.NewSchema("table", group), pq.MaxRowsPerRowGroup(400), pq.PageBufferSize(700))
}

func TestConforms(t *testing.T) {
	for name, wrap := range map[string]func(pq.Node) pq.Node{
		"plain":      func(n pq.Node) pq.Node { return pq.Encoded(n, &pq.Plain) },
		"dictionary": func(n pq.Node) pq.Node { return pq.Encoded(n, &pq.RLEDictionary) },
	} {
		t.Run(name, func(t *testing.T) {
			sourcetest.RunTyped(t, func(names []string, rows [][]string) []byte { return convert(t, names, rows, wrap) })
		})
	}
}

func TestSettingsApplyAsToText(t *testing.T) {
	type row struct {
		Plain   float64 `parquet:"x,plain"`
		Indexed float32 `parquet:"y,dict"`
		Where   struct {
			City string `parquet:"city,dict"`
		} `parquet:"at"`
	}
	rows := []row{{Plain: 0.1, Indexed: 0.1}, {Plain: math.NaN(), Indexed: float32(math.Inf(-1))}, {Plain: math.Inf(1), Indexed: 7}}
	rows[0].Where.City, rows[1].Where.City = " Cafe\u0301 ", "unknown"
	file := write(t, rows)
	if _, err := sourcetest.Read(t, source.Table{}, 1<<30, file); !strings.Contains(fmt.Sprint(err), `line 2, column y: "-inf" is not a finite number`) {
		t.Errorf("got %v", err)
	}
	table := source.Table{Settings: source.Settings{Missing: []string{"inf", "y=-inf", "7", "unknown"}}}
	got, err := sourcetest.Read(t, table, 1<<30, file, []byte("x,y,at.city\n0.1,0.1,Café\n"))
	if want := []string{"0.1|0.1|Café", "||", "||", "0.1|0.1|Café"}; err != nil || !slices.Equal(got.Rows, want) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestAnInstantInAFileThatNoHeadShowsZonesItsColumn(t *testing.T) {
	type row struct {
		T time.Time `parquet:"t,timestamp"`
	}
	files := slices.Repeat([][]byte{[]byte("t\n2024-06-01 10:00:00\n")}, 5)
	files[1] = write(t, []row{{time.Unix(0, 0)}})
	if got, err := sourcetest.Read(t, source.Table{}, 1<<30, files...); err != nil || !got.Schema.Columns[0].Zoned {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestTextsAreTrimmedAndMarkedInEveryRowGroup(t *testing.T) {
	type row struct {
		Plain    *string `parquet:"a,plain"`
		Indexed  *string `parquet:"b,dict"`
		Required string  `parquet:"c,plain"`
	}
	texts := [][2]string{{"x", "x"}, {" x\n", "x"}, {`"x"`, `"x"`}, {"x\r", "x"}, {"N/A", ""}, {"Cafe\u0301", "Café"}, {"Café", "Café"}, {"", ""}}
	r, rows, want := rand.New(rand.NewPCG(5, 6)), make([]row, 5000), make([]string, 5000)
	for i := range rows {
		text := texts[r.IntN(len(texts))]
		want[i] = text[1] + "|" + text[1] + "|" + text[1]
		if text[0] != "" {
			rows[i] = row{&text[0], &text[0], text[0]}
		}
	}
	if got, err := sourcetest.Read(t, source.Table{}, 1<<30, write(t, rows, pq.MaxRowsPerRowGroup(700))); err != nil || !slices.Equal(got.Rows, want) {
		t.Errorf("the rows differ: %v", err)
	}
}

func TestADictionaryHidesNoCodeInALateRowGroup(t *testing.T) {
	type row struct {
		X int32 `parquet:"x,dict"`
	}
	// -888 looks like a code only if it repeats.
	for _, c := range []struct {
		at      []int
		refused bool
	}{{nil, false}, {[]int{9000}, false}, {[]int{9000, 9001}, true}, {[]int{10, 19_000}, true}} {
		rows := make([]row, 20_000)
		for i := range rows {
			rows[i].X = int32(i / 3000 * (i / 9000 % 2 * (i % 7)))
		}
		for _, at := range c.at {
			rows[at].X = -888
		}
		got, err := sourcetest.Read(t, source.Table{}, 1<<30, write(t, rows, pq.MaxRowsPerRowGroup(8000)))
		if strings.Contains(fmt.Sprint(err), "-888") != c.refused {
			t.Errorf("with -888 in rows %v: %v", c.at, err)
		}
		for i := 0; err == nil && i < len(rows); i++ {
			if got.Rows[i] != fmt.Sprint(rows[i].X) {
				t.Fatalf("row %d is %s, want %d", i, got.Rows[i], rows[i].X)
			}
		}
	}
}

func TestAListMattersOnlyIfAskedFor(t *testing.T) {
	type row struct {
		Tags []string `parquet:"tags,list"`
		N    uint64   `parquet:"n"`
	}
	file := write(t, []row{{[]string{"a", "b"}, math.MaxUint64}})
	if _, err := sourcetest.Read(t, source.Table{}, 1<<30, file); !strings.Contains(fmt.Sprint(err), "column tags: it is a list") {
		t.Errorf("got %v", err)
	}
	got, err := sourcetest.Read(t, source.Table{Declared: []source.Column{{Name: "n", Headers: []string{"n"}}}}, 1<<30, file)
	if err != nil || !slices.Equal(got.Rows, []string{"18446744073709551615"}) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestDamageIsAProblemThatNamesTheFile(t *testing.T) {
	type row struct {
		A int64    `parquet:"a,delta"`
		B *string  `parquet:"b,dict"`
		C string   `parquet:"c,delta"`
		D *float64 `parquet:"d,split"`
		E bool     `parquet:"e"`
		F string   `parquet:"f,plain,snappy"`
		G int32    `parquet:"g,plain,zstd"`
	}
	rows := make([]row, 40)
	for i := range rows {
		if rows[i] = (row{A: int64(i * i), C: fmt.Sprint("k", i), E: i%2 == 0, F: "f", G: int32(i)}); i%3 > 0 {
			rows[i].B, rows[i].D = new(fmt.Sprint("b", i%5)), new(float64(i)/3)
		}
	}
	r, inGroup := rand.New(rand.NewPCG(1, 1)), 0
	for version := 1; version <= 2; version++ {
		file := write(t, rows, pq.DataPageVersion(version), pq.MaxRowsPerRowGroup(20))
		for range 300 {
			damaged := slices.Clone(file)
			damaged[20+r.IntN(len(file)-20)] = byte(r.Uint32())
			if err := readDamaged(t, damaged); strings.Contains(fmt.Sprint(err), "row group 2 is damaged") {
				inGroup++
			}
		}
		if err := readDamaged(t, file[:len(file)/2]); !strings.Contains(fmt.Sprint(err), "cut short") {
			t.Errorf("half a file gives %v", err)
		}
	}
	if inGroup == 0 {
		t.Error("no message named the second row group")
	}
}

func readDamaged(t *testing.T, file []byte) error {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := sourcetest.Read(t, source.Table{}, 1<<30, file)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
		t.Errorf("%d bytes took %d of memory", len(file), after.TotalAlloc-before.TotalAlloc)
	}
	if err != nil && !strings.HasPrefix(err.Error(), "mem://in/000") {
		t.Errorf("the file is not named: %v", err)
	}
	return err
}
