package decode

import (
	"cmp"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/source"
)

// ParseError is why a field or a row cannot be read.
type ParseError struct {
	Reason, Advice string
	// Fatal marks a doubt about how to read the file. Setting such rows aside would skew the result.
	Fatal bool

	// wider is set instead if the field only disproves what was inferred about its column.
	wider *source.Guess
}

// cellReader reads one field the general way, and holds it to the column's inferred type.
// Every quicker way only remembers its answers.
type cellReader struct {
	cells *cell.Reader
	rules cell.Rules
	pool  *value.Pool
	// typ is the column's. The rules read a date as a time, and a condition as a text.
	typ value.Type
	// proof is nil if no cell can disprove guess.
	proof *Inference
	guess source.Guess

	meaning Meaning
	file    *File
	column  int
	// metBareNA says that a meaning was found which holds for this file alone.
	metBareNA bool
}

func newCellReader(column *source.Column, settings *source.Settings, pool *value.Pool, extremes *cell.Extremes) cellReader {
	c := cellReader{rules: settings.Rules(column), pool: pool, typ: column.Type, guess: column.Guess()}
	if canWiden(column) {
		c.proof = NewInference(c.rules, cell.PointLikely)
	}
	switch c.typ {
	case value.Date:
		c.rules.Type = value.Time
	case value.Bool, value.Any:
		c.rules.Type = value.Text
	}
	c.cells = cell.NewReader(c.rules, pool, extremes)
	return c
}

// canWiden reports whether some value could revise a column.
func canWiden(c *source.Column) bool {
	open := c.Type != value.Text || c.MarkersOnly || c.Mixed != nil && (c.Mixed.Example == "" || !c.Mixed.Signed || c.Converted && !c.Mixed.Comma && c.Marks.Joint() == cell.PointLikely)
	return c.Spells != value.Any || c.Type == value.Any || c.Inferred && open
}

// Check says why a text cannot be a value of a column, if it cannot.
func Check(column *source.Column, settings *source.Settings, marks cell.Marks, text []byte) *ParseError {
	c := newCellReader(column, settings, value.NewPool(), nil)
	c.file, c.proof, c.guess.Zoned = &File{}, nil, true
	c.cells.Begin(cell.Source{Marks: marks})
	_, err := c.read(text)
	return err
}

func (c *cellReader) read(field []byte) (value.Value, *ParseError) {
	text, err := c.file.text(field)
	if err != nil {
		return value.Missing, err
	}
	if c.rewrites() {
		var failure error
		if text, failure = c.meaning.Described.Rewrite(text); failure != nil {
			return value.Missing, &ParseError{Reason: failure.Error()}
		}
	}
	if c.rules.Type == value.Text && cell.IsMarker(text) && !c.cells.Keeps(text) && c.standsForNone(field, text) {
		return value.Missing, nil
	}
	v, failure := c.cells.Read(text)
	if c.proof != nil && (failure != nil || !c.plainlyFits(text, v)) {
		if wider := c.widen(text); !wider.Equal(c.guess) {
			return value.Missing, &ParseError{wider: &wider}
		}
	}
	switch {
	case failure != nil:
		return value.Missing, &ParseError{Reason: failure.Reason, Advice: failure.Advice, Fatal: failure.Fatal}
	case v == value.Missing || c.typ == value.Any:
		return value.Missing, nil
	case c.typ == value.Time && !c.guess.Zoned && isInstant(text, v):
		return value.Missing, &ParseError{wider: &source.Guess{Type: value.Time, Zoned: true}}
	case c.typ == value.Date:
		return value.Day.Cut(v), nil
	case c.typ == value.Bool:
		if v = parseBool(text); v == value.Missing {
			return v, &ParseError{Reason: "is neither true nor false", Advice: cell.MarkerAdvice}
		}
	}
	return v, nil
}

func (c *cellReader) rewrites() bool {
	return c.meaning.Described != nil && c.meaning.Described.Rewrites()
}

// standsForNone decides on a marker such as NA in a column that is read as text. It is missing among
// numbers or times, and so is a bare NA among quoted values, as R writes it.
func (c *cellReader) standsForNone(field, text []byte) bool {
	if c.guess.Type != value.Text && c.guess.Type != value.Any {
		return true
	}
	if string(text) != "NA" || c.file.IsBare == nil {
		return false
	}
	c.metBareNA = true
	return c.file.IsBare(c.column, field)
}

// plainlyFits spares nearly all cells that were read without fault a second reading by Classify.
func (c *cellReader) plainlyFits(text []byte, v value.Value) bool {
	switch {
	case v == value.Missing:
		return len(text) == 0
	case c.typ == value.Number:
		return !isIdentifier(text)
	case c.typ == value.Date || c.typ == value.Time: // 1.2.2024 has three parts, but so has the number 2.0240531e7
		return typeOfTime(text, v).Fits(c.typ) && text[1] != '.'
	case c.guess.Type == value.Time:
		_, ok := value.ParseStamp(text)
		return ok
	}
	return false
}

// widen is the column's guess once it has one more cell.
func (c *cellReader) widen(text []byte) source.Guess {
	own, number := c.proof.Classify(text)
	wider := c.guess.Join(own)
	if wider.Type == value.Text && own.Type != value.Any && !own.MarkersOnly && (c.guess.Type == value.Number || c.guess.Mixed != nil ||
		number != value.Missing && (c.guess.Type == value.Any || c.guess.MarkersOnly)) {
		mixed := mix(*cmp.Or(c.guess.Mixed, &source.Mixed{}), text, own, number)
		wider.Mixed = &mixed
	}
	return wider
}

// formatInHead is the format that the column's first unambiguous cell proves, if the head has one.
func (c *cellReader) formatInHead() cell.Format {
	if c.file.Head == nil || c.rewrites() {
		return cell.Format{}
	}
	var notation cell.Notation
	cells := cell.NewReader(c.rules, value.NewPool(), nil)
	cells.Begin(cell.Source{Marks: c.file.Marks, Notation: &notation})
	for field := range c.file.Head(c.column) {
		text, _ := c.file.text(field)
		if _, err := cells.Read(text); err == nil && notation.Proved() != (cell.Format{}) {
			break
		}
	}
	return notation.Proved()
}
