package decode

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/text/width"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/lazy"
	"aerostat/shared/data/value"
	"aerostat/shared/source"
)

// Inference finds the narrowest type for a column's cells. A file's head and the scan that proves it both
// go by Classify, so the final type depends neither on the order of the rows nor on how they are split.
type Inference struct {
	// numbers keeps evidence only so that an ambiguous mark is no error.
	numbers *cell.Reader
	texts   *cell.Reader
	rules   cell.Rules
	pool    *value.Pool
	order   value.DateOrder

	guess source.Guess
	// numeric has each distinct spelling so far, and whether it converts to a number.
	numeric map[string]bool
	mixed   source.Mixed
	zoned   bool
}

// NewInference starts with no cells.
func NewInference(rules cell.Rules, marks cell.Marks) *Inference {
	rules.Type, rules.Range, rules.Pattern = value.Number, nil, nil
	in := &Inference{pool: value.NewPool(), rules: rules, order: rules.Format.Order}
	in.numbers = cell.NewReader(rules, in.pool, nil)
	in.Begin(marks)
	return in
}

// Begin moves on to another file.
func (in *Inference) Begin(marks cell.Marks) {
	in.numbers.Begin(cell.Source{Marks: marks, Notation: new(cell.Notation)})
}

// Classify gives the guess for one cell, which is valid UTF-8 with no space around it.
// For a cell that converts to a number it also gives the number, and otherwise Missing.
func (in *Inference) Classify(text []byte) (source.Guess, value.Value) {
	v, err := in.numbers.Read(text)
	switch {
	case err == nil && v == value.Missing && in.isLooseMarker(text):
		return source.Guess{Type: value.Text, MarkersOnly: true}, v
	case err == nil && v == value.Missing:
		return source.Guess{}, v
	case err == nil && isIdentifier(text):
		return source.Guess{Type: value.Text}, v
	case err == nil:
		return source.Guess{Type: value.Number}, v
	case parseBool(text) != value.Missing:
		return source.Guess{Type: value.Bool}, value.Missing
	}
	if bytes.IndexByte(text, cell.FullWidthLead) >= 0 {
		text = width.Fold.Bytes(text)
	}
	t, failure := value.ParseTime(text, cmp.Or(in.order, value.DayFirst))
	if failure != nil && in.order == value.OpenOrder {
		t, failure = value.ParseTime(text, value.MonthFirst)
	}
	if failure != nil {
		return source.Guess{Type: value.Text}, value.Missing
	}
	return source.Guess{Type: typeOfTime(text, t), Zoned: isInstant(text, t)}, value.Missing
}

// isLooseMarker holds for a spelling that is missing among numbers, but a value among texts.
func (in *Inference) isLooseMarker(text []byte) bool {
	if !cell.IsMarker(text) {
		return false
	}
	if in.texts == nil {
		in.rules.Type = value.Text
		in.texts = cell.NewReader(in.rules, in.pool, nil)
	}
	v, _ := in.texts.Read(text)
	return v != value.Missing
}

// Add takes in a cell of a sample.
func (in *Inference) Add(text string) {
	if _, seen := in.numeric[text]; seen || text == "" {
		return
	}
	guess, number := in.Classify([]byte(text))
	in.guess, in.zoned = in.guess.Join(guess), in.zoned || guess.Zoned
	if guess.Type == value.Any || guess.MarkersOnly {
		return
	}
	if in.numeric == nil {
		in.numeric = map[string]bool{}
	}
	in.numeric[text] = number != value.Missing
	in.mixed = mix(in.mixed, []byte(text), guess, number)
}

// Zoned reports whether some cell that was added is a time with an offset or a Z, whatever the others are.
func (in *Inference) Zoned() bool { return in.zoned }

// Guess is for the cells that were added. Mostly numbers means at least half of the distinct spellings,
// so that a run of one word at the top of a file does not decide it.
func (in *Inference) Guess() source.Guess {
	guess, numbers := in.guess, 0
	for _, numeric := range in.numeric {
		numbers += int(value.FromBool(numeric))
	}
	if guess.Type == value.Text && numbers > 0 && 2*numbers >= len(in.numeric) {
		mixed := in.mixed
		guess.Mixed = &mixed
	}
	return guess
}

// mix adds a cell that has a value to what is known of a column that is mostly numbers.
func mix(m source.Mixed, text []byte, guess source.Guess, number value.Value) source.Mixed {
	const longest = 80
	switch {
	case number == value.Missing && m.Example == "":
		m.Example = strings.ToValidUTF8(string(text[:min(len(text), longest)]), "")
	case guess.Type == value.Number && (number < 0 || bytes.ContainsAny(text, ".,-−")):
		m.Signed = true
	}
	if number != value.Missing && !m.Comma && bytes.IndexByte(text, ',') >= 0 {
		withPoint, _ := cell.Readings(value.NewPool(), text)
		m.Comma = withPoint == value.Missing
	}
	return m
}

// isIdentifier holds for a number whose spelling matters: digits after a zero, as in 003, or around a bare E, as in 1E5.
func isIdentifier(text []byte) bool {
	if len(text) < 2 || text[0]-'0' >= 10 {
		return false
	}
	exponent := false
	for _, b := range text {
		if b-'0' < 10 {
			continue
		}
		if b|0x20 != 'e' {
			return false
		}
		exponent = true
	}
	return exponent || text[0] == '0'
}

func parseBool(text []byte) value.Value {
	switch string(text) {
	case "true", "True", "TRUE":
		return value.True
	case "false", "False", "FALSE":
		return value.False
	}
	return value.Missing
}

// typeOfTime says what a text that reads as t makes of its column. A clock, a month and a packed
// date such as 20240531 convert to times where one is needed, but are not times by their looks.
func typeOfTime(text []byte, t value.Value) value.Type {
	if !hasDay(text) || value.IsClock(t) {
		return value.Text
	}
	if value.IsPlain(t) && value.Day.Cut(t) == t && bytes.IndexByte(text, ':') < 0 {
		return value.Date
	}
	return value.Time
}

var zoneAtEnd = lazy.Regexp(`(?i)(\d ?(z|utc|gmt)|[:t]\d[\d.,]* ?([ap]m ?)?(utc|gmt)?[+-]\d[\d:]*( ?\(?[a-z]+\)?)?)$`)

// isInstant reports whether a text that reads as t is a time with an offset or a Z.
func isInstant(text []byte, t value.Value) bool {
	if value.Offset(t) != 0 {
		return true
	}
	// An offset of zero ends in a letter, or has only zeros after its sign. That spares most times the pattern.
	last := len(text) - 1
	for last > 0 && (text[last] == '0' || text[last] == ':') {
		last--
	}
	return strings.IndexByte("+-ZzCcTt", text[last]) >= 0 && typeOfTime(text, t) == value.Time && zoneAtEnd().Match(text)
}

// hasDay reports whether a time's text has three parts, or a packed date and then a clock.
func hasDay(text []byte) bool {
	parts, digits, named := 0, 0, false
	for _, b := range text {
		switch {
		case b-'0' < 10:
			if digits++; digits == 1 {
				parts++
			}
		case digits >= len("20240531"):
			return b != '.'
		default:
			digits = 0
			if !named && b|0x20-'a' < 26 {
				named, parts = true, parts+1
			}
		}
		if parts == 3 {
			return true
		}
	}
	return false
}
