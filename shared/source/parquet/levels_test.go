package parquet

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"aerostat/shared/data/value"
)

// randomLevels writes runs of both kinds, and says which rows they give a value.
func randomLevels(r *rand.Rand, rows int) (data []byte, has []bool) {
	for len(has) < rows {
		n := 1 + r.IntN(100)
		if r.IntN(2) == 0 {
			level := r.IntN(2)
			data, has = append(binary.AppendUvarint(data, uint64(2*n)), byte(level)), append(has, slices.Repeat([]bool{level == 1}, n)...)
			continue
		}
		data = binary.AppendUvarint(data, uint64(2*n+1))
		for range n {
			data = append(data, byte(r.Uint32()))
			for bit := range 8 {
				has = append(has, data[len(data)-1]>>bit&1 == 1)
			}
		}
	}
	return slices.Grow(data, padding), has
}

func TestValuesGoToTheRowsThatTheirLevelsName(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	data, has := randomLevels(r, 50*blockRows)
	values := make([]value.Value, blockRows+spreadSlack)
	for i := range values {
		values[i] = value.Value(i)<<32 + 7
	}
	var l levels
	for l.reset(data, 1); len(has) >= blockRows; {
		var p presence
		n := min(1+r.IntN(blockRows+500), blockRows)
		if err := l.read(&p, n, 1); err != nil {
			t.Fatal(err)
		}
		got, twin, count := make([]value.Value, n), make([]value.Value, n), 0
		spread(got, values, &p)
		spreadFrom(0, twin, values, &p)
		for row := range n {
			want := value.Missing
			if has[row] {
				if p.rowOf(count) != row {
					t.Fatalf("value %d is in row %d, want %d", count, p.rowOf(count), row)
				}
				want, count = values[count], count+1
			}
			if got[row] != want || twin[row] != want {
				t.Fatalf("row %d of %d has %d, and by the twin %d, want %d", row, n, got[row], twin[row], want)
			}
		}
		has = has[n:]
	}
}
