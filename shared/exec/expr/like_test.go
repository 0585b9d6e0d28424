package expr

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestPatternsOfLiteralPartsMatchAsAnyOtherDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	draw := func(letters ...string) (s []byte) {
		for range r.IntN(6) {
			s = append(s, letters[r.IntN(len(letters))]...)
		}
		return s
	}
	for range 20_000 {
		s, pattern := draw("a", "b", "é"), append(append(draw("a", "é", "%"), '%'), draw("a", "b", "%")...)
		if got, want := hasParts(s, bytes.Split(pattern, []byte("%"))), matchesLike(s, pattern, nil); got != want {
			t.Fatalf("%q like %q: got %t", s, pattern, got)
		}
	}
}
