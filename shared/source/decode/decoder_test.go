package decode

import (
	"strconv"
	"testing"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/source"
)

func TestTheParseCachesOfAWideTableStaySmallTogether(t *testing.T) {
	const spellings, rows, entryBytes, mostBytes = 4000, 100, 32, 128 << 20
	for _, columns := range []int{1, 32, 33, 200, 1000, 4000} {
		pool := value.NewPool()
		d := newDecoder(&source.Column{Type: value.Number}, &source.Settings{}, Meaning{}, pool, new(cell.Extremes), limitsFor(columns))
		d.use(&File{}, 0, cell.Source{Notation: &cell.Notation{}})
		for first := 0; first < 5*spellings; first += rows {
			texts, out := d.NewTexts(), make([]value.Value, rows)
			for row := range rows {
				texts.Add([]byte(strconv.Itoa((first + row) * 7 % spellings)))
			}
			d.Listed(texts, out)
			for row, v := range out {
				if want := (first + row) * 7 % spellings; v != pool.FromInt(int64(want)) {
					t.Fatalf("%d columns: %d is read as %s", columns, want, pool.Format(nil, value.Number, v))
				}
			}
		}
		if bytes := columns * (entryBytes*len(d.short.entries) + d.fields.Bytes()); bytes > mostBytes {
			t.Errorf("the caches of %d columns take %d bytes", columns, bytes)
		}
	}
}

func TestNumbersThatNeverRepeatAreNoLongerLookedUp(t *testing.T) {
	const rows, tooLongForKernels = 1000, 1_700_000_000_000
	pool := value.NewPool()
	d := newDecoder(&source.Column{Type: value.Number}, &source.Settings{}, Meaning{}, pool, new(cell.Extremes), limitsFor(1))
	d.use(&File{}, 0, cell.Source{Notation: &cell.Notation{}})
	for batch := range 50 {
		texts, out := d.NewTexts(), make([]value.Value, rows)
		number := func(row int) int64 { return tooLongForKernels + int64((batch*rows+row)*7919%65521) }
		for row := range rows {
			texts.Add(strconv.AppendInt(nil, number(row), 10))
		}
		d.Listed(texts, out)
		for row, v := range out {
			if v != pool.FromInt(number(row)) {
				t.Fatalf("%d is read as %s", number(row), pool.Format(nil, value.Number, v))
			}
		}
	}
	if d.misses > 0 {
		t.Errorf("the last batch still missed %d look-ups", d.misses)
	}
}
