package value

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"aerostat/shared/data/unchecked"
)

func TestAPoolFindsWhatAMapDoes(t *testing.T) {
	rng, pool, known := rand.New(rand.NewPCG(1, 1)), NewPool(), map[string]Value{}
	for range 40 {
		data, edges, texts := []byte{}, []uint32{0}, make([]string, 300)
		for i := range texts {
			texts[i] = fmt.Sprintf("%018d\x00\x00", rng.IntN(500))[rng.IntN(19) : 18+rng.IntN(3)]
			data = append(append(data, texts[i]...), ',')
			edges = append(edges, uint32(len(data)))
		}
		data = slices.Grow(data, 16)
		out, twin, probes := make([]Value, len(texts)), make([]Value, len(texts)), make([]shortProbe, len(texts))
		pool.FindAll(out, data, edges, 1)
		for left := shortProbes(probes, unchecked.Of(data), unchecked.Of(edges), 1, pool.index.shift()); left > 0; {
			left = probePortable(twin, pool.index.buckets, probes[:left])
		}
		for i, text := range texts {
			want, has := known[text]
			if !has {
				want = NotFound
			}
			if one, _ := pool.Find([]byte(text)); out[i] != want || one != want || len(text) <= shortText && twin[i] != want {
				t.Fatalf("%q is entry %d, by the twin %d and alone %d, want %d", text, out[i], twin[i], one, want)
			}
		}
		for _, text := range texts[:150] {
			if _, has := known[text]; !has {
				known[text] = Value(len(known))
			}
			if got := pool.Intern([]byte(text)); got != known[text] {
				t.Fatalf("%q is interned as %d, want %d", text, got, known[text])
			}
		}
	}
}
