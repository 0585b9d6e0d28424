package expr_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/expr"
	"aerostat/shared/plan"
)

func TestConstantsAreFoldedUnlessTheyFail(t *testing.T) {
	for source, want := range map[string]string{
		"x > 2 * 3 + 1": "7", `t >= "2024-06"`: "2024-06-01", "t < date(2024, 1 + 1, 29)": "2024-02-29", `s == lower("A" + "B")`: "ab",
		"sql:t > timestamp '2024-06-01'": "2024-06-01 00:00:00", "t < date(2023, 2, 29)": "",
	} {
		e, err := check(source, letters)
		if err != nil || e.Args[0].Op != plan.OpColumn || e.Args[1].Literal != want {
			t.Errorf("%s is not its column against %q: %v", source, want, err)
		}
	}
}

func TestWholeAndFallible(t *testing.T) {
	for source, want := range map[string][2]bool{
		"year(t) * 100 + 1": {true, false}, "year(t) / 2": {}, "x + 1": {}, "floor(x)": {true, false}, "round(x, 1)": {},
		"x > 0 ? 1 : nil": {true, false}, "round(x, y)": {false, true}, "s * 2": {false, true}, "sql:x::bigint": {true, true}, "sql:year(t)::double": {},
	} {
		e, err := check(source, letters)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]bool{e.Whole, e.Any(func(part *plan.Expr) bool { return part.Fallible })}; got != want {
			t.Errorf("%s: whole and fallible are %v, want %v", source, got, want)
		}
	}
}

func TestEveryEntryIsDocumented(t *testing.T) {
	for _, entry := range expr.Reference() {
		if !strings.HasSuffix(entry.Doc, ".") {
			t.Errorf("%s has no line of documentation", entry.Usage)
		}
	}
}

func TestASelectorKeepsJustTheTrueRows(t *testing.T) {
	for source := range meanings {
		e, results := compiled(t, source, letters), evaluate(t, source, sampleRows...)
		if e.Type != value.Bool {
			continue
		}
		f := &expr.Frame{Pool: value.NewPool()}
		load(f, sampleRows...)
		e.BindSelector(f)()
		for row, result := range results {
			if kept := f.Selected == nil || slices.Contains(f.Selected, int32(row)); kept != (result == "true") {
				t.Errorf("%s is %q in row %d, and kept is %v", source, result, row, kept)
			}
		}
	}
}

// Long runs of a row are filled at once, and reach no branch or all of one. Long products go on as wide decimals.
func TestRowsInRunsGetWhatEachWouldAlone(t *testing.T) {
	const long = "0.12345678901234567"
	kinds := [][4]string{{long, "3", "a"}, {"", "1", "b"}, {"-" + long, long, ""}, {"2", "0", "a"}, {long, long, "c"}}
	for _, source := range []string{"upper(s)", "sqrt(x)", "y > 0 ? ln(y) : x", "coalesce(x, sqrt(-y))", "x * y / (x - y)", "x * y / 7", "sqrt(x * y)"} {
		var rows [][4]string
		var want []string
		for i := range 4 * len(kinds) {
			row, count := kinds[i*i/3%len(kinds)], []int{200, 70, 3, 1500}[i%4]
			rows, want = append(rows, slices.Repeat([][4]string{row}, count)...), append(want, slices.Repeat(evaluate(t, source, row), count)...)
		}
		if !slices.Equal(evaluate(t, source, rows...), want) {
			t.Errorf("%s differs in runs", source)
		}
	}
	if got := evaluate(t, "sqrt(x * y)", kinds[2])[0]; !strings.HasPrefix(got, "!sqrt(-0.0152415787532388345526596755677489) is undefined") {
		t.Errorf("a wide argument is named as %s", got)
	}
}

// gather evaluates expressions over one batch of y and s.
func gather(t *testing.T, conversions *expr.Conversions, rows [][4]string, sources ...string) (last []string) {
	t.Helper()
	f := &expr.Frame{Pool: value.NewPool(), Conversions: conversions}
	load(f, rows...)
	for _, source := range sources {
		e := compiled(t, source, letters)
		last = show(f, e.Type, e.Bind(f)())
	}
	return last
}

func TestAnUntakenBranchLeavesNoEvidence(t *testing.T) {
	rows := [][4]string{{"1", "0", "-999"}, {"1", "0", "1,234"}, {"", "1", "5"}}
	for _, source := range []string{
		"y == 1 ? number(s) : 0", "y == 1 and s > 0", "y == 0 or s > 0", "coalesce(x, s)",
		"sql:case when y = 0 then 0 when s > 0 then try_cast(s as double) end", `s == "5" ? number(s) : 0`,
	} {
		conversions := expr.NewConversions(nil)
		gather(t, conversions, rows, source)
		got := conversions.Evidence()["number"]
		if got.Notation != (cell.Notation{}) || !slices.Equal(got.Extremes.Low, []cell.Extreme{{Value: 5}}) {
			t.Errorf("%s leaves %+v", source, got)
		}
	}
}

func TestOnlyRowsMakeANumberRepeat(t *testing.T) {
	conversions := expr.NewConversions(nil)
	gather(t, conversions, [][4]string{{2: "-200"}, {2: "3"}, {2: "3"}}, "number(s)", "s * 2")
	if got := conversions.Evidence()["number"].Extremes.Low; !slices.Equal(got, []cell.Extreme{{Value: -200}, {Value: 3, Repeated: true}}) {
		t.Errorf("the lowest numbers are %+v", got)
	}
}

func TestAProvedFormatIsTakenByLabel(t *testing.T) {
	rows, first := [][4]string{{2: "01/02/2016"}, {2: "01/13/2016"}}, expr.NewConversions(nil)
	gather(t, first, rows, "month(s)")
	evidence := first.Evidence()["time"]
	proved, _ := evidence.Verify(cell.Rules{})
	if got := gather(t, expr.NewConversions(map[string]cell.Format{"time": proved}), rows, "month(s)"); !slices.Equal(got, []string{"1", "1"}) {
		t.Errorf("the months are %v under %+v", got, proved)
	}
}

func TestUnixSecondsAreAdvisedOnlyToBeConverted(t *testing.T) {
	for _, source := range []string{"time(s)", "time(x)"} {
		got := gather(t, expr.NewConversions(nil), [][4]string{{"1451606400", "", "1451606400"}}, source)[0]
		if !strings.Contains(got, "to_timestamp") || strings.Contains(got, "--missing") {
			t.Errorf("%s gives %s", source, got)
		}
	}
}

// The keys collide, fail, repeat within a batch, and at last are so many that the memo is bypassed.
func TestTheMemoChangesNoResult(t *testing.T) {
	rng, f := rand.New(rand.NewPCG(1, 1)), &expr.Frame{Pool: value.NewPool()}
	eval := compiled(t, `x % 97 == 0 ? error("no") : -number(text(x) + (x % 89 == 0 ? "?" : "0"))`, letters).Bind(f)
	for batch := range 200 {
		rows := make([][4]string, 2000)
		for i := range rows {
			rows[i][0] = strconv.Itoa(1 + rng.IntN(10+batch*batch*batch))
		}
		load(f, rows...)
		for i, got := range show(f, value.Number, eval()) {
			x, _ := strconv.Atoi(rows[i][0])
			if fails := x%97 == 0 || x%89 == 0; fails != (got[0] == '!') || !fails && got != strconv.Itoa(-10*x) {
				t.Fatalf("%d gives %s", x, got)
			}
		}
	}
}

func BenchmarkConversion(b *testing.B) {
	const batchRows = 4096
	for name, distinct := range map[string]int{"repeating": 500, "unique": 1 << 20} {
		b.Run(name, func(b *testing.B) {
			f := &expr.Frame{Pool: value.NewPool(), Rows: batchRows, Columns: make([][]value.Value, len(letters)), Conversions: expr.NewConversions(nil)}
			texts := make([]value.Value, 1<<20)
			for i := range texts {
				texts[i] = f.Pool.Intern([]byte(strconv.Itoa(i%distinct*7919%(1<<20)) + ".5"))
			}
			eval, at := compiled(b, "number(s)", letters).Bind(f), 0
			for b.Loop() {
				f.Columns[2], at = texts[at:], (at+batchRows)%len(texts)
				eval()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batchRows), "ns/row")
		})
	}
}
