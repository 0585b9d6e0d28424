package value_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
	"aerostat/shared/data/value/valuetest"
)

func checkPrinted(t *testing.T, pool *value.Pool, typ value.Type, column []value.Value, want []string) {
	t.Helper()
	var cells value.Cells
	cells.Format(pool, typ, column)
	length := 0
	for row, span := range cells.Spans {
		inColumn, alone := string(cells.Data[span.Start:span.End]), string(pool.Format([]byte("x"), typ, column[row]))
		if inColumn != want[row] || alone != "x"+want[row] {
			t.Fatalf("got %q and %q, want %q", inColumn, alone[1:], want[row])
		}
		length += len(inColumn)
	}
	if len(cells.Spans) != len(want) || cells.Room < length || cap(cells.Data)-len(cells.Data) < value.CellSlack {
		t.Fatalf("%d cells of %d, with room for %d bytes of %d", len(cells.Spans), len(want), cells.Room, length)
	}
}

func TestNumbersPrintAsDecimalsDo(t *testing.T) {
	r, pool := rand.New(rand.NewPCG(1, 2)), value.NewPool()
	power := func(most int) int64 { return decimal.New(1, r.Int32N(int32(most))).IntPart() }
	for range 2000 {
		column, want, unusual := make([]value.Value, r.IntN(60)), make([]string, 60), r.IntN(3)
		for row := range column {
			number := decimal.New((r.Int64N(power(11)+1)-r.Int64N(2))*power(8)*(1-2*r.Int64N(2))-r.Int64N(8)/7, -6)
			switch kind := r.IntN(10); {
			case kind < unusual:
				number = decimal.RequireFromString(valuetest.Any(r))
			case kind < 2*unusual:
				number = number.Shift(-r.Int32N(20))
			case kind == 5 && row > 0:
				column[row], want[row] = column[row-1], want[row-1]
				continue
			case kind == 6:
				column[row] = value.Missing
				continue
			}
			column[row], want[row] = pool.FromDecimal(number), number.String()
		}
		checkPrinted(t, pool, value.Number, column, want[:len(column)])
	}
}

func TestTimesPrintAsTheyAreWritten(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	times, dates, wantTimes, wantDates := []value.Value{value.Missing}, []value.Value{value.Missing}, []string{""}, []string{""}
	for range 2000 {
		date := fmt.Sprintf("%04d-%02d-%02d", 1600+r.IntN(1000), 1+r.IntN(12), 1+r.IntN(28))
		clock := fmt.Sprintf("%02d:%02d:%02d", r.IntN(24), r.IntN(60), r.IntN(60))
		text := []string{date + " " + clock, date + " " + clock + ".25", date + " " + clock + "-03:30", clock, "0001-01-01 " + clock}[r.IntN(5)]
		v, err := value.ParseTime([]byte(text), value.OpenOrder)
		if err != nil {
			t.Fatal(err)
		}
		day, _ := value.ParseTime([]byte(date), value.OpenOrder)
		times, dates, wantTimes, wantDates = append(times, v, v), append(dates, day), append(wantTimes, text, text), append(wantDates, date)
	}
	checkPrinted(t, value.NewPool(), value.Time, times, wantTimes)
	checkPrinted(t, value.NewPool(), value.Date, dates, wantDates)
}
