package expr

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"aerostat/shared/data/value"
)

func init() {
	edits := func(names, usage, doc string, params []value.Type, edit editFunc) {
		f := form{usage: usage, doc: doc, params: params, result: text, fallible: always, build: editing(edit)}
		if i := slices.Index(params, number); i >= 0 {
			f.build = editing(func(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
				if _, whole := x[i].Int(); !whole {
					return dst, fmt.Errorf("%s needs a whole number, not %.80s", names, pool.Format(nil, number, x[i]))
				}
				return edit(dst, pool, x)
			})
		}
		defineAs("Text", names, f)
	}
	// shortens is for edits that no value can fail.
	shortens := func(names, usage, doc string, params []value.Type, edit editFunc) {
		defineAs("Text", names, form{usage: usage, doc: doc, params: params, result: text, build: editing(edit)})
	}
	one, two, three, counted := takes(text), takes(text, text), takes(text, text, text), takes(text, number)
	shortens("reverse", "(s)", "The characters from last to first.", one, reverse)
	for _, t := range []struct {
		name, where string
		trim        func([]byte, func(rune) bool) []byte
	}{{"trim", "either end", bytes.TrimFunc}, {"ltrim", "its start", bytes.TrimLeftFunc}, {"rtrim", "its end", bytes.TrimRightFunc}} {
		shortens(t.name, "(s)", "The text with no spaces at "+t.where+".", one, trimming(t.trim))
		shortens(t.name, "(s, characters)", "The text with none of those characters at "+t.where+".", two, trimming(t.trim))
	}
	edits("left", "(s, n)", "The first n characters, or all but the last -n.", counted, leftPart)
	edits("right", "(s, n)", "The last n characters, or all but the first -n.", counted, rightPart)
	edits("lpad", "(s, n, filler)", "The text cut to n characters, or filled up on the left.", takes(text, number, text), padding(true))
	edits("rpad", "(s, n, filler)", "The text cut to n characters, or filled up on the right.", takes(text, number, text), padding(false))
	edits("repeat", "(s, n)", "The text n times over.", counted, repeat)
	edits("replace", "(s, old, new)", "The text with new for every old.", three, replace)
	edits("translate", "(s, from, to)", "The text with each character of from changed to its match in to, or dropped.", three, translate)
	edits("split_part", "(s, separator, n)", "Part n, from 1, or from the end if negative. It is empty if there is none.",
		takes(text, text, number), splitPart)
}

// editFunc appends a new text.
type editFunc func(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error)

// maxTextBytes bounds a text that a function makes longer.
const maxTextBytes = 64 << 10

var errLongText = fmt.Errorf("a computed text has more than %d bytes", maxTextBytes)

// editing builds a form from an edit that may make a text too long.
func editing(edit editFunc) func(call) *Expr {
	return making(func(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
		dst, err := edit(dst, pool, x)
		if err == nil && outgrows(len(dst), pool.Text(x[0])) {
			err = errLongText
		}
		return dst, err
	})
}

func making(edit editFunc) func(call) *Expr {
	return func(c call) *Expr {
		return rowwiseWithState(text, c.args, func(*Frame) rowFunc {
			var buffer []byte
			return func(pool *value.Pool, x []value.Value) (_ value.Value, err error) {
				if buffer, err = edit(buffer[:0], pool, x); err != nil {
					return value.Missing, err
				}
				return c.keep(pool, buffer), nil
			}
		})
	}
}

func outgrows(size int, original []byte) bool { return size > max(maxTextBytes, len(original)) }

func countOf(v value.Value) int { return int(v / value.One) }

func reverse(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	dst = append(dst, pool.Text(x[0])...)
	// Each letter with its marks is reversed twice, and so stays as it is.
	for rest, state := dst, -1; len(rest) > 0; {
		var letter []byte
		letter, rest, _, state = uniseg.FirstGraphemeCluster(rest, state)
		slices.Reverse(letter)
	}
	slices.Reverse(dst)
	return dst, nil
}

func trimming(trim func([]byte, func(rune) bool) []byte) editFunc {
	return func(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
		if len(x) == 1 {
			return append(dst, trim(pool.Text(x[0]), func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) })...), nil
		}
		return append(dst, trim(pool.Text(x[0]), func(r rune) bool { return bytes.ContainsRune(pool.Text(x[1]), r) })...), nil
	}
}

func leftPart(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	s, n := pool.Text(x[0]), countOf(x[1])
	if n < 0 {
		n += utf8.RuneCount(s)
	}
	return append(dst, characters(s, 0, n)...), nil
}

func rightPart(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	s, skipped := pool.Text(x[0]), -countOf(x[1])
	if skipped <= 0 {
		skipped += utf8.RuneCount(s)
	}
	return append(dst, s[bytesOfCharacters(s, skipped):]...), nil
}

func padding(before bool) editFunc {
	return func(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
		s, filler := characters(pool.Text(x[0]), 0, countOf(x[1])), pool.Text(x[2])
		lacking := countOf(x[1]) - utf8.RuneCount(s)
		switch {
		case lacking > maxTextBytes:
			return dst, errLongText
		case lacking > 0 && len(filler) == 0:
			return dst, errors.New("a text cannot be filled up with empty text")
		case !before:
			dst, s = append(dst, s...), nil
		}
		for each := utf8.RuneCount(filler); lacking > 0; lacking -= each {
			dst = append(dst, characters(filler, 0, lacking)...)
		}
		return append(dst, s...), nil
	}
}

func repeat(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	s := pool.Text(x[0])
	for n := countOf(x[1]); n > 0 && len(s) > 0 && !outgrows(len(dst), s); n-- {
		dst = append(dst, s...)
	}
	return dst, nil
}

func replace(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	s, old := pool.Text(x[0]), pool.Text(x[1])
	rest := s
	for len(old) > 0 && !outgrows(len(dst), s) {
		before, after, found := bytes.Cut(rest, old)
		if !found {
			break
		}
		dst, rest = append(append(dst, before...), pool.Text(x[2])...), after
	}
	return append(dst, rest...), nil
}

func translate(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	from, to := pool.Text(x[1]), pool.Text(x[2])
	for _, r := range string(pool.Text(x[0])) {
		if i := bytes.IndexRune(from, r); i >= 0 {
			dst = append(dst, characters(to, utf8.RuneCount(from[:i]), 1)...)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst, nil
}

func splitPart(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	s, separator, n := pool.Text(x[0]), pool.Text(x[1]), countOf(x[2])
	switch {
	case n < 0 && len(separator) == 0:
		n += utf8.RuneCount(s) + 1
	case n < 0:
		n += bytes.Count(s, separator) + 2
	}
	for part := range bytes.SplitSeq(s, separator) {
		n--
		if n == 0 {
			return append(dst, part...), nil
		}
	}
	return dst, nil
}
