package value_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"aerostat/shared/data/value"
	"aerostat/shared/data/value/valuetest"
)

func drawValue(t *testing.T, rng *rand.Rand, pool *value.Pool, typ value.Type) value.Value {
	switch {
	case rng.IntN(10) == 0:
		return value.Missing
	case typ == value.Number:
		if rng.IntN(3) == 0 {
			return pool.Scaled(rng.Int64N(1e10)>>rng.IntN(34), rng.IntN(12)-3)
		}
		return number(t, pool, valuetest.Any(rng))
	case typ == value.Bool:
		return value.FromBool(rng.IntN(2) == 0)
	case typ == value.Text:
		pieces, text := []string{"a", "B", "0", "00", "7", "10", "25", "\x00", "\x01", " ", "北", "\xfe", "\xff", strings.Repeat("0", 254), strings.Repeat("9", 256)}, ""
		for range 1 + rng.IntN(4) {
			text += pieces[rng.IntN(len(pieces))]
		}
		return pool.Intern([]byte(text))
	}
	const year9999 = 253_400_000_000e6
	layout := map[value.Type]string{value.Date: time.DateOnly, value.Time: "2006-01-02 15:04:05.999999"}[typ]
	text := time.UnixMicro(rng.Int64N(year9999)).UTC().Format(layout)
	v, err := value.ParseTime([]byte(text), value.OpenOrder)
	if shown := string(pool.Format(nil, typ, v)); err != nil || shown != text {
		t.Fatalf("%s reads as %s, %v", text, shown, err)
	}
	return v
}

var types = []value.Type{value.Number, value.Text, value.Time, value.Date, value.Bool}

func TestEncodedValuesComeBackInAnotherPool(t *testing.T) {
	rng, pool, other := rand.New(rand.NewPCG(5, 5)), value.NewPool(), value.NewPool()
	other.Intern([]byte("so that entries differ"))
	for i := range 2 * draws {
		typ := types[i%len(types)]
		v := drawValue(t, rng, pool, typ)
		fromKey, rest := other.ReadKey(typ, append(pool.Append(pool.AppendKey(nil, typ, v), typ, v), "next"...))
		plain, rest := other.Read(typ, rest)
		want := pool.Format(nil, typ, v)
		if got := other.Format(nil, typ, fromKey); !bytes.Equal(got, want) || plain != fromKey || string(rest) != "next" {
			t.Fatalf("the %s %q came back as %q and %q, before %q", typ, want, got, other.Format(nil, typ, plain), rest)
		}
	}
}

func TestKeysSortAsValuesDoWithMissingLast(t *testing.T) {
	rng, pool := rand.New(rand.NewPCG(6, 6)), value.NewPool()
	for i := range 2 * draws {
		typ := types[i%len(types)]
		a, b := drawValue(t, rng, pool, typ), drawValue(t, rng, pool, typ)
		var rising int
		switch {
		case a == b:
			continue
		case a == value.Missing:
			rising = 1
		case b == value.Missing:
			rising = -1
		default:
			rising = pool.Compare(typ, a, b)
		}
		// What follows a key, as the next part of a longer one, must never decide.
		for _, after := range [][2]byte{{0, 0xff}, {0xff, 0}} {
			up := bytes.Compare(append(pool.AppendKey(nil, typ, a), after[0]), append(pool.AppendKey(nil, typ, b), after[1]))
			if up != rising {
				t.Fatalf("the %ss %q and %q sort as %d", typ, pool.Format(nil, typ, a), pool.Format(nil, typ, b), up)
			}
		}
	}
}

func TestTextSortsNaturally(t *testing.T) {
	pool := value.NewPool()
	rising := []string{"2", "3", "003", "10", "A", "a", "a2", "a2b", "a10", "ab", "上海", "北京"}
	for i, text := range rising[1:] {
		if pool.Compare(value.Text, pool.Intern([]byte(rising[i])), pool.Intern([]byte(text))) >= 0 {
			t.Errorf("%s is not before %s", rising[i], text)
		}
	}
}
