package header

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
)

// Filled counts the texts that are not empty.
func Filled(names []string) (n int) {
	for _, name := range names {
		if name != "" {
			n++
		}
	}
	return n
}

// WithoutTrailingBlanks drops the empty texts at the end.
func WithoutTrailingBlanks(texts []string) []string {
	for len(texts) > 0 && texts[len(texts)-1] == "" {
		texts = texts[:len(texts)-1]
	}
	return texts
}

// SameName ignores case, but only in UTF-8: strings.EqualFold takes any two invalid bytes for the same.
func SameName(a, b string) bool {
	return a == b || strings.EqualFold(a, b) && utf8.ValidString(a) && utf8.ValidString(b)
}

// ContainsFold reports whether a list has a text in any case.
func ContainsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return SameName(item, text) })
}

// Names is a set of texts in any case.
type Names map[string]struct{}

// NameSet leaves out the empty text.
func NameSet(texts []string) Names {
	set := make(Names, len(texts))
	for _, text := range texts {
		if text != "" {
			set[foldName(text)] = struct{}{}
		}
	}
	return set
}

func foldName(text string) string {
	if !utf8.ValidString(text) {
		return text
	}
	return strings.ToLower(text)
}

// Has reports whether the set has a text.
func (n Names) Has(text string) bool {
	_, ok := n[foldName(text)]
	return ok
}

// FillMostOf reports whether most of a row's cells, and at least two, are different words of the set.
func (n Names) FillMostOf(texts []string) bool {
	var words []string
	for _, text := range texts {
		if !isNumeral(text) && n.Has(text) && !IsFigure(text) {
			words = append(words, text)
		}
	}
	if len(words) < 2 {
		return false
	}
	found := len(NameSet(words))
	return found >= 2 && 2*found > Filled(texts)
}

// cellKind is what a cell looks like. The kinds after word are figures.
type cellKind uint8

const (
	blank cellKind = iota
	word
	number
	period // a year or a time, either of which may name a column
)

func kindOf(text string) cellKind {
	switch {
	case strings.Trim(text, "-.?") == "" || ContainsFold(cell.Markers, text):
		return blank
	case !IsFigure(text):
		return word
	case len(text) == 4 && "1800" <= text && text <= "2100" && strings.Trim(text, "0123456789") == "",
		strings.ContainsAny(text[1:], "-/:年") && !strings.ContainsAny(text, "eE"):
		return period
	}
	return number
}

// IsFigure reports whether a text is a number or a time, as a header's names seldom are.
func IsFigure(text string) bool {
	if strings.IndexByte(text, cell.FullWidthLead) >= 0 {
		text = width.Fold.String(text)
	}
	if isNumeral(text) {
		return true
	}
	if !strings.ContainsAny(text, "0123456789") {
		return false
	}
	for _, order := range [...]value.DateOrder{value.DayFirst, value.MonthFirst} {
		if _, err := value.ParseTime([]byte(text), order); err == nil {
			return true
		}
	}
	if first := text[0] | 0x20; 'a' <= first && first <= 'z' { // as in PM2.5
		return false
	}
	withPoint, withComma := cell.Readings(value.NewPool(), []byte(text))
	return withPoint != value.Missing || withComma != value.Missing
}

// isNumeral holds for digits with at most a minus and a point, as most cells are.
func isNumeral(text string) bool {
	digits, points := 0, 0
	for _, b := range []byte(strings.TrimPrefix(text, "-")) {
		switch {
		case b-'0' < 10:
			digits++
		case b == '.':
			points++
		default:
			return false
		}
	}
	return digits > 0 && points <= 1
}

// IsNoWord holds for a figure and for a missing value.
func IsNoWord(text string) bool {
	return isNumeral(text) || kindOf(text) != word
}
