package profile_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"aerostat/shared/source"
	"aerostat/shared/source/formats"
	"aerostat/shared/source/profile"
	"aerostat/shared/store"
)

func describe(t *testing.T, text string, splitSize int64) string {
	t.Helper()
	st := store.NewMemory(1 << 30)
	defer func() { _ = st.Close() }()
	file, err := store.WriteAll(t.Context(), st, "mem://a", []byte(text), store.Condition{})
	if err != nil {
		t.Fatal(err)
	}
	schema, err := formats.Describe(t.Context(), st, source.Table{}, []store.Object{file}, source.Mentions{})
	if err != nil {
		t.Fatal(err)
	}
	var splits [][]source.Piece
	for from := int64(0); from < file.Size; from += splitSize {
		splits = append(splits, []source.Piece{{Object: file, From: from, To: min(from+splitSize, file.Size)}})
	}
	p, err := profile.Read(t.Context(), st, source.Scan{Columns: schema.Columns}, []store.Object{file}, splits)
	shown, _ := json.Marshal(p)
	return fmt.Sprint(string(shown), err)
}

func TestSplitsChangeNoProfile(t *testing.T) {
	for odd, want := range map[string]string{
		"a,1":     `"rows":5000`,
		"a,-9999": `"line":4002`,
		"a,1,2":   `"line":4002`,
		"a,late":  `"not_number":"late"`,
		`"a` + strings.Repeat("\nb,2", 9000) + `",1`: `"rows":5000`,
		`"a,1`: "line 4002",
	} {
		r, lines := rand.New(rand.NewPCG(1, 2)), make([]string, 5000)
		for i := range lines {
			lines[i] = fmt.Sprintf("s%d,%s", r.IntN(1+i/10), []string{"", fmt.Sprint(r.IntN(50))}[min(r.IntN(9), 1)])
		}
		lines[4000] = odd
		text := "station,x\n" + strings.Join(lines, "\n") + "\n"
		whole, split := describe(t, text, 1<<30), describe(t, text, 7000)
		if whole != split || !strings.Contains(whole, want) {
			t.Errorf("with %.20q, want %s in:\n%.900s\n%.900s", odd, want, whole, split)
		}
	}
}
