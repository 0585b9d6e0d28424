package columnar_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/columnar"
	"aerostat/shared/exec/rowtest"
)

func TestBatchesSurviveEncodingAndTranslation(t *testing.T) {
	var encoder columnar.Encoder
	var decoder columnar.Decoder
	var translator columnar.Translator
	from, to := value.NewPool(), value.NewPool()
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		if r.IntN(5) == 0 {
			from, to = to, value.NewPool()
		}
		types := rowtest.Types(r, r.IntN(6))
		rows := rowtest.Rows(r, types, r.IntN(1500)>>r.IntN(10))
		batch := rowtest.Batch(from, types, rows)
		encoded := encoder.Append(nil, types, batch)
		if got := rowtest.Append(nil, types, decoder.Decode(to, types, encoded)); !rowtest.Equal(got, rows) {
			t.Fatalf("seed %d: %v changed in decoding", seed, types)
		}
		if got := translator.Translate(batch, types, to); got.Pool != to || !rowtest.Equal(rowtest.Append(nil, types, got), rows) {
			t.Fatalf("seed %d: %v changed in translation", seed, types)
		}
	}
}

func TestAnyPiecesOfBatchesDecodeAlone(t *testing.T) {
	var encoder columnar.Encoder
	var decoder columnar.Decoder
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 3))
		types, pool := rowtest.Types(r, 1+r.IntN(4)), []*value.Pool{value.NewPool(), value.NewScratchPool()}[seed%2]
		var pieces []columnar.Piece
		var want []rowtest.Row
		for range 1 + r.IntN(3) {
			rows := rowtest.Rows(r, types, 1+r.IntN(300))
			batch := new(columnar.Encoded).Parse(types, encoder.Append(nil, types, rowtest.Batch(value.NewPool(), types, rows)))
			from := r.IntN(len(rows))
			to := from + 1 + r.IntN(len(rows)-from)>>r.IntN(8)
			pieces, want = append(pieces, columnar.Piece{Encoded: batch, From: from, To: to}), append(want, rows[from:to]...)
			if got := string(pool.Append(nil, types[0], batch.At(pool, 0, from))); got != rows[from][0] {
				t.Fatalf("seed %d: got %q, want %q", seed, got, rows[from][0])
			}
		}
		if !rowtest.Equal(rowtest.Append(nil, types, decoder.DecodePieces(pool, pieces...)), want) {
			t.Fatalf("seed %d: %v changed in decoding", seed, types)
		}
	}
}

func TestPartitionsGetTheirRowsInOrder(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 4))
		types, pool, count := rowtest.Types(r, 1+r.IntN(3)), value.NewPool(), 1+r.IntN(9)
		got, want := make([][]rowtest.Row, count), make([][]rowtest.Row, count)
		p := columnar.NewPartitioner(count, len(types), r.IntN(20_000), func(partition int, batch *value.Batch) error {
			got[partition] = rowtest.Append(got[partition], types, batch)
			return nil
		})
		for rows := range slices.Chunk(rowtest.Rows(r, types, 1500), 1+r.IntN(700)) {
			partitions := make([]uint64, len(rows))
			for i, row := range rows {
				partitions[i] = uint64(r.IntN(1 + r.IntN(count)))
				want[partitions[i]] = append(want[partitions[i]], row)
			}
			if err := p.Add(rowtest.Batch(pool, types, rows), partitions); err != nil {
				t.Fatal(err)
			}
		}
		if err := p.Flush(); err != nil || p.Bytes() != 0 || !slices.EqualFunc(got, want, rowtest.Equal) {
			t.Fatalf("seed %d: %d partitions, %d bytes held: %v", seed, count, p.Bytes(), err)
		}
	}
}

func TestAStepIsFoundThoughOnlyOneLateValueIsFiner(t *testing.T) {
	pool := value.NewPool()
	for finer := range 41 {
		column := make([]value.Value, 41)
		for row := range column {
			column[row] = value.Value(row%7) * value.One
		}
		column[finer] = pool.Scaled(1002, 3)
		if r := columnar.RangeOf(value.Number, column); r.Last != 3000 || r.Code(column[finer]) != 501 {
			t.Errorf("row %d: %+v", finer, r)
		}
	}
}

func TestReadingsWithOneDecimalTakeTwoBytes(t *testing.T) {
	const rows = 2000
	batch := &value.Batch{Pool: value.NewPool(), Columns: [][]value.Value{{value.Missing}}, Rows: rows}
	for i := range int64(rows - 1) {
		batch.Columns[0] = append(batch.Columns[0], batch.Pool.Scaled(7*i-400, 1))
	}
	if got := len(new(columnar.Encoder).Append(nil, []value.Type{value.Number}, batch)); got > 2*rows+32 {
		t.Errorf("%d rows took %d bytes", rows, got)
	}
}

func TestAKeyHashesAlikeInEveryPool(t *testing.T) {
	var hasher columnar.Hasher
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 2))
		types := rowtest.Types(r, 1+r.IntN(3))
		rows := rowtest.Rows(r, types, 100)
		want := slices.Clone(hasher.Hash(rowtest.Batch(value.NewPool(), types, rows), types))
		if date := slices.Index(types, value.Date); date >= 0 {
			types[date] = value.Time
		}
		pool := value.NewPool()
		for i := range slices.Backward(rows) {
			if got := hasher.Hash(rowtest.Batch(pool, types, rows[i:i+1]), types); got[0] != want[i] {
				t.Fatalf("seed %d: %q has two hashes", seed, rows[i])
			}
		}
	}
}

func TestConsecutiveKeysSpreadEvenly(t *testing.T) {
	const partitions, each = 24, 1000
	for _, typ := range []value.Type{value.Number, value.Date} {
		batch := &value.Batch{Pool: value.NewPool(), Columns: make([][]value.Value, 1), Rows: partitions * each}
		for i := range batch.Rows {
			v := value.Value(i) * value.One
			if typ == value.Date {
				v, _ = value.FromDays(i)
			}
			batch.Columns[0] = append(batch.Columns[0], v)
		}
		counts := make([]int, partitions)
		for _, hash := range new(columnar.Hasher).Hash(batch, []value.Type{typ}) {
			counts[columnar.PartitionOf(hash, partitions)]++
		}
		if slices.Max(counts) > each*5/4 {
			t.Errorf("%s: %v", typ, counts)
		}
	}
}

func BenchmarkEncodeAndDecode(b *testing.B) {
	const rows = 2048
	r, pool := rand.New(rand.NewPCG(1, 1)), value.NewPool()
	for _, c := range []struct {
		name string
		typ  value.Type
		draw func() value.Value
	}{
		{"readings", value.Number, func() value.Value { return pool.Scaled(r.Int64N(5000), 1) }},
		{"stations", value.Text, func() value.Value { return pool.Intern(fmt.Appendf(nil, "station %d", r.IntN(50))) }},
		{"distinct texts", value.Text, func() value.Value { return pool.Intern(fmt.Appendf(nil, "%x", r.Uint64())) }},
	} {
		batch, types := &value.Batch{Pool: pool, Columns: make([][]value.Value, 1), Rows: rows}, []value.Type{c.typ}
		for range rows {
			batch.Columns[0] = append(batch.Columns[0], c.draw())
		}
		b.Run(c.name, func(b *testing.B) {
			var encoder columnar.Encoder
			var decoder columnar.Decoder
			var encoded []byte
			for b.Loop() {
				encoded = encoder.Append(encoded[:0], types, batch)
				decoder.Decode(value.NewPool(), types, encoded)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/value")
		})
	}
}
