package expr

import (
	"bytes"
	"errors"
	"math"
	"unicode/utf8"

	"aerostat/shared/data/value"
)

func init() {
	define("Text", form{
		name: "||", usage: "a || b", doc: "Two texts joined.",
		params: takes(text, text), result: text, build: editing(join),
	}, form{
		name: "lower", usage: "lower(s)", doc: "The text in lower case.",
		params: takes(text), result: text, build: making(lower),
	}, form{
		name: "upper", usage: "upper(s)", doc: "The text in upper case.",
		params: takes(text), result: text, build: making(upper),
	}, form{
		name: "concat", usage: "concat(a, b, ...)", doc: "The arguments that are not missing, joined.",
		params: takes(text), repeats: 1, result: text, fallible: always, build: concat(false),
	}, form{
		name: "concat_ws", usage: "concat_ws(separator, a, b, ...)", doc: "concat, with a separator between them.",
		params: takes(text, text), repeats: 1, result: text, fallible: always, build: concat(true),
	})
	defineAs("Text", "length len", form{
		usage: "(s)", doc: "The number of characters.", params: takes(text), result: number, whole: always, build: perRow(length),
	})
	defineAs("Text", "strpos instr", form{
		usage: "(s, part)", doc: "Where part first is, counted from 1, or 0. SQL also writes POSITION(part IN s).",
		params: takes(text, text), result: number, whole: always, build: perRow(position),
	})
	defineAs("Text", "contains", textTest("Whether s has that part.", bytes.Contains))
	defineAs("Text", "starts_with", textTest("Whether s starts so.", bytes.HasPrefix))
	defineAs("Text", "ends_with", textTest("Whether s ends so.", bytes.HasSuffix))
	for _, name := range []string{"substr", "substring"} {
		define("Text", form{
			name: name, usage: name + "(s, from)", doc: "The text from a character on, counted from 1, or from the end if negative.",
			params: takes(text, number), result: text, fallible: unlessCounts, build: making(substr),
		}, form{
			name: name, usage: name + "(s, from, length)", doc: "So many characters from there on, or before there if negative.",
			params: takes(text, number, number), result: text, fallible: unlessCounts, build: making(substr),
		})
	}
	define("Text",
		form{name: "substr_strict", params: takes(text, number), result: text, fallible: unlessCounts, build: perRow(strictSubstr)},
		form{name: "substr_strict", params: takes(text, number, number), result: text, fallible: unlessCounts, build: perRow(strictSubstr)})
}

// concat skips what is missing. If it has a separator, that is its first argument.
func concat(separated bool) func(call) *Expr {
	return func(c call) *Expr {
		return columnwise(text, c.args, func(f *Frame, out []value.Value, in [][]value.Value) {
			var joined, separator []byte
			parts := in[value.FromBool(separated):]
			for row := range out {
				out[row] = value.Missing
				if separated && in[0][row] == value.Missing {
					continue
				}
				joined, separator = joined[:0], nil
				for _, part := range parts {
					if part[row] != value.Missing && len(joined) <= maxTextBytes {
						joined = append(append(joined, separator...), f.Pool.Text(part[row])...)
						if separated {
							separator = f.Pool.Text(in[0][row])
						}
					}
				}
				if len(joined) > maxTextBytes {
					f.fail(row, errLongText)
				} else {
					out[row] = c.keep(f.Pool, joined)
				}
			}
		})
	}
}

func join(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	return append(append(dst, pool.Text(x[0])...), pool.Text(x[1])...), nil
}

func lower(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	return appendLower(dst, pool.Text(x[0])), nil
}

func appendLower(dst, s []byte) []byte {
	dst, rest := appendOtherCase(dst, s, 'A')
	if len(rest) > 0 {
		dst = append(dst, bytes.ToLower(rest)...)
	}
	return dst
}

func upper(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	dst, rest := appendOtherCase(dst, pool.Text(x[0]), 'a')
	if len(rest) > 0 {
		dst = append(dst, bytes.ReplaceAll(bytes.ToUpper(rest), []byte("ß"), []byte("ẞ"))...) // which Unicode's simple mapping leaves alone
	}
	return dst, nil
}

// appendOtherCase changes the case of the alphabet that starts with a letter. It stops where ASCII does, and returns the rest.
func appendOtherCase(dst, s []byte, first byte) (_, rest []byte) {
	for i, b := range s {
		if b >= utf8.RuneSelf {
			return dst, s[i:]
		}
		dst = append(dst, b^byte(value.FromBool(b-first < 26))<<5)
	}
	return dst, nil
}

func length(pool *value.Pool, x []value.Value) (value.Value, error) {
	return numberOf(utf8.RuneCount(pool.Text(x[0]))), nil
}

func position(pool *value.Pool, x []value.Value) (value.Value, error) {
	before, _, found := bytes.Cut(pool.Text(x[0]), pool.Text(x[1]))
	if !found {
		return 0, nil
	}
	return numberOf(utf8.RuneCount(before) + 1), nil
}

func textTest(doc string, test func(s, part []byte) bool) form {
	return form{
		usage: "(s, part)", doc: doc, params: takes(text, text), result: condition,
		build: perRow(func(pool *value.Pool, x []value.Value) (value.Value, error) {
			return value.FromBool(test(pool.Text(x[0]), pool.Text(x[1]))), nil
		}),
	}
}

// substrBounds reads a start and a length. With no length, it gives one that reaches the end from anywhere.
func substrBounds(x []value.Value) (from, length int, whole bool) {
	from, whole = x[1].Int()
	if len(x) == 2 {
		return from, math.MaxInt / 2, whole
	}
	length, wholeLength := x[2].Int()
	return from, length, whole && wholeLength
}

// substr is SQL's: the range may reach past either end of the text, and only the part inside counts.
func substr(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
	s := pool.Text(x[0])
	from, length, whole := substrBounds(x)
	if !whole {
		return dst, errors.New("substr needs whole numbers")
	}
	start := from - 1
	if from < 0 {
		start = utf8.RuneCount(s) + from
	}
	start, end := max(min(start, start+length), 0), max(start, start+length)
	return append(dst, characters(s, start, end-start)...), nil
}

// strictSubstr is the substr of the shorthand syntax, in which empty text is missing.
func strictSubstr(pool *value.Pool, x []value.Value) (value.Value, error) {
	s := pool.Text(x[0])
	from, length, whole := substrBounds(x)
	if !whole || from == 0 || length < 0 {
		return value.Missing, errors.New("substr needs whole numbers: a start counted from 1, and a length that is not negative")
	}
	if from < 0 {
		from = max(utf8.RuneCount(s)+from+1, 1)
	}
	return nonEmpty(pool, characters(s, from-1, length)), nil
}

func characters(s []byte, skipped, count int) []byte {
	s = s[bytesOfCharacters(s, skipped):]
	return s[:bytesOfCharacters(s, count)]
}

func bytesOfCharacters(s []byte, count int) (n int) {
	if count >= len(s) {
		return len(s)
	}
	for ; count > 0 && n < len(s); count-- {
		_, size := utf8.DecodeRune(s[n:])
		n += size
	}
	return n
}

// nonEmpty gives missing for empty text, as a file's empty field does.
func nonEmpty(pool *value.Pool, s []byte) value.Value {
	if len(s) == 0 {
		return value.Missing
	}
	return pool.Intern(s)
}
