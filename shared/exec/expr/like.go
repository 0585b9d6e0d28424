package expr

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"aerostat/shared/data/value"
)

func init() {
	define("Text", form{
		name: "like", usage: "s LIKE pattern", doc: "Whether all of s fits a pattern, in which % is any text and _ any one character.",
		params: takes(text, text), result: condition, build: like(false),
	}, form{
		name: "like", usage: "s LIKE pattern ESCAPE c", doc: "LIKE, in which the character after c stands for itself.",
		params: takes(text, text, text), result: condition, fallible: always, build: like(false),
	}, form{
		name: "ilike", usage: "s ILIKE pattern", doc: "LIKE in any case.",
		params: takes(text, text), result: condition, build: like(true),
	}, form{
		name: "ilike", params: takes(text, text, text), result: condition, fallible: always, build: like(true),
	})
}

func like(anyCase bool) func(call) *Expr {
	return func(c call) *Expr {
		parts := literalParts(c, anyCase)
		return rowwiseWithState(c.Type, c.args, func(*Frame) rowFunc {
			var folded [3][]byte
			arg := func(pool *value.Pool, x []value.Value, i int) []byte {
				if !anyCase {
					return pool.Text(x[i])
				}
				folded[i] = appendLower(folded[i][:0], pool.Text(x[i]))
				return folded[i]
			}
			return func(pool *value.Pool, x []value.Value) (value.Value, error) {
				if parts != nil {
					return value.FromBool(hasParts(arg(pool, x, 0), parts)), nil
				}
				var escape []byte
				if len(x) > 2 {
					escape = arg(pool, x, 2)
				}
				if utf8.RuneCount(escape) > 1 {
					return value.Missing, errors.New("ESCAPE takes one character")
				}
				return value.FromBool(matchesLike(arg(pool, x, 0), arg(pool, x, 1), escape)), nil
			}
		})
	}
}

// literalParts splits the usual pattern, a literal whose only wildcards are %, at those. For any other it gives nil.
func literalParts(c call, anyCase bool) [][]byte {
	pattern := []byte(c.Args[1].Literal)
	if len(c.Args) > 2 || bytes.ContainsRune(pattern, '_') || !bytes.ContainsRune(pattern, '%') {
		return nil
	}
	if anyCase {
		pattern = appendLower(nil, pattern)
	}
	return bytes.Split(pattern, []byte("%"))
}

// hasParts reports whether a text starts with the first part, ends with the last, and has the others in turn between those.
func hasParts(s []byte, parts [][]byte) bool {
	s, found := bytes.CutPrefix(s, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		at := bytes.Index(s, part)
		if !found || at < 0 {
			return false
		}
		s = s[at+len(part):]
	}
	return found && bytes.HasSuffix(s, parts[len(parts)-1])
}

// matchesLike backtracks only to the latest %, so its time is at most the product of the two lengths.
func matchesLike(s, pattern, escape []byte) bool {
	var afterPercent, resumeAt []byte
	sawPercent := false
	for len(s) > 0 || len(pattern) > 0 {
		rest, escaped := pattern, false
		if len(escape) > 0 {
			rest, escaped = bytes.CutPrefix(pattern, escape)
		}
		want, wantSize := utf8.DecodeRune(rest)
		have, haveSize := utf8.DecodeRune(s)
		switch {
		case want == '%' && !escaped:
			if len(rest) == 1 {
				return true
			}
			pattern, afterPercent, resumeAt, sawPercent = rest[1:], rest[1:], s, true
		case wantSize > 0 && haveSize > 0 && (want == have || want == '_' && !escaped):
			s, pattern = s[haveSize:], rest[wantSize:]
		case sawPercent && len(resumeAt) > 0:
			resumeAt = resumeAt[bytesOfCharacters(resumeAt, 1):]
			s, pattern = resumeAt, afterPercent
		default:
			return false
		}
	}
	return true
}
