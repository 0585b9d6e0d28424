package decode

import (
	"fmt"
	"strings"
	"testing"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/scan"
)

func TestAColumnOfManyTextsIsReadAsAColumnOfFew(t *testing.T) {
	t.Run("interned", func(t *testing.T) { readManyTexts(t, false) })
	t.Run("carried", func(t *testing.T) { readManyTexts(t, true) })
}

func TestFieldsThatNoKernelTakesAreLookedUp(t *testing.T) {
	for format, column := range map[string]source.Column{"站点 %d": {Type: value.Text, Carried: true}, "%de-09": {Type: value.Number}} {
		d := newDecoder(&column, &source.Settings{}, Meaning{}, value.NewPool(), new(cell.Extremes), limitsFor(1))
		d.use(&File{}, 0, cell.Source{Notation: &cell.Notation{}})
		bypassed := 0
		for batch := range 20 {
			texts, out := d.NewTexts(), make([]value.Value, 1000)
			for i := range out {
				texts.Add(fmt.Appendf(nil, format, (batch*1000+i)*2477%6000))
			}
			d.Listed(texts, out)
			bypassed += int(value.FromBool(d.bypassing))
		}
		if bypassed != 1 {
			t.Errorf("%s: %d batches were read with no look-up, want 1", format, bypassed)
		}
	}
}

func TestPlainBytes(t *testing.T) {
	const plain = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_.:/"
	for b := range 256 {
		if got := unplain(uint64(b)<<8|0xff00ff)&0x8000 == 0; got != (strings.IndexByte(plain, byte(b)) >= 0) {
			t.Errorf("byte %#x: %v", b, got)
		}
	}
	for _, marker := range cell.Markers {
		if len(marker) > int(longestMarker) {
			t.Errorf("%s is longer than the longest marker", marker)
		}
	}
}

func readManyTexts(t *testing.T, carried bool) {
	t.Helper()
	pool := value.NewPool()
	// Other columns have put these in the pool, where they must not be taken for what the fields mean.
	odd := map[string]string{"N/A": "", " padded ": "padded", `"quoted"`: "quoted", "quoted\r": "quoted", "Cre\u0301teil": "Cr\u00e9teil", "": "",
		"a-plain-text-of-several-words": "a-plain-text-of-several-words", "plain-but-for-its-end ": "plain-but-for-its-end"}
	for field := range odd {
		pool.Intern([]byte(field))
	}
	d := newDecoder(&source.Column{Type: value.Text, Carried: carried}, &source.Settings{}, Meaning{}, pool, nil, limitsFor(1))
	d.use(&File{Unquote: func(field []byte) ([]byte, *ParseError) { return scan.Clean(field), nil }}, 0, cell.Source{Notation: &cell.Notation{}})
	for batch := range 4 * fewSpellings / 500 {
		fields, wanted := scan.Column{Edges: []uint32{0}, Stride: 1}, []string{}
		add := func(field, want string) {
			fields.Data = append(append(fields.Data, field...), '\n')
			fields.Edges, fields.Rows, wanted = append(fields.Edges, uint32(len(fields.Data))), fields.Rows+1, append(wanted, want)
		}
		for i := range 1000 {
			add(fmt.Sprint("id", 500*batch+i), fmt.Sprint("id", 500*batch+i))
		}
		for field, want := range odd {
			add(field, want)
		}
		fields.Data = append(fields.Data, make([]byte, scan.Padding)...)
		out := make([]value.Value, fields.Rows)
		d.Fields(fields, out)
		if d.irregular {
			t.Fatal("a few odd texts ended the carrying")
		}
		for row, v := range out {
			if got := string(pool.Format(nil, value.Text, v)); got != wanted[row] || got == "" && v != value.Missing {
				t.Fatalf("batch %d: %q is read as %q, want %q", batch, fields.Field(row), got, wanted[row])
			}
		}
	}
	if len(d.verbatim.proved[bare]) == 0 {
		t.Error("the column never left the parse cache")
	}
}
