package source

import (
	"cmp"
	"slices"
	"strings"

	"aerostat/shared/data/value"
)

// Mixed describes a text column that is mostly numbers.
type Mixed struct {
	// Example is a value that is no number. There is none if the column is text only for spellings such as 01.
	Example string `json:"example,omitempty"`
	// Signed says that some number is negative or has a fraction, so that natural order is not that of the numbers.
	Signed bool `json:"signed,omitempty"`
	// Comma says that some number can only have a decimal comma.
	Comma bool `json:"comma,omitempty"`
}

// Guess is the narrowest type that some values fit. The zero value is that of no values.
type Guess struct {
	Type value.Type `json:"type,omitempty"`
	// MarkersOnly is text that has only the like of NA, which would be missing beside a number or a time.
	MarkersOnly bool   `json:"markers_only,omitempty"`
	Mixed       *Mixed `json:"mixed,omitempty"`
	// Zoned is times of which some has an offset or a Z.
	Zoned bool `json:"zoned,omitempty"`
}

// Join is the guess for the values of both. Its type does not depend on their order: Any widens to markers only,
// that to Number, Date or Bool, Date to Time, that to zoned Time, and all to Text.
func (g Guess) Join(other Guess) Guess {
	switch {
	case other.Type == value.Any || other.MarkersOnly && g.Type != value.Any:
		return g
	case g.Type == value.Any || g.MarkersOnly || g.Type == value.Date && other.Type == value.Time:
		return other
	case g.Type == value.Time && other.Type == value.Date || g.Type == other.Type && g.Type != value.Text:
		g.Zoned = g.Zoned || other.Zoned
		return g
	case g.Mixed == nil || other.Mixed == nil:
		return Guess{Type: value.Text, Mixed: cmp.Or(g.Mixed, other.Mixed)}
	}
	return Guess{Type: value.Text, Mixed: &Mixed{cmp.Or(g.Mixed.Example, other.Mixed.Example), g.Mixed.Signed || other.Mixed.Signed, g.Mixed.Comma || other.Mixed.Comma}}
}

// Equal compares what the guesses say.
func (g Guess) Equal(other Guess) bool {
	return g.Type == other.Type && g.MarkersOnly == other.MarkersOnly && g.Zoned == other.Zoned &&
		(g.Mixed == other.Mixed || g.Mixed != nil && other.Mixed != nil && *g.Mixed == *other.Mixed)
}

// Guess is the type that the column's values must fit.
func (c *Column) Guess() Guess {
	return Guess{cmp.Or(c.Spells, c.Type), c.MarkersOnly, c.Mixed, c.Zoned}
}

// Widen makes a column fit more values, and reports whether that changed it. A declared one can only become zoned.
func (c *Column) Widen(more Guess) bool {
	if !c.Inferred && c.Spells == value.Any {
		changed := c.Type == value.Time && more.Zoned && !c.Zoned
		c.Zoned = c.Zoned || changed
		return changed
	}
	g := c.Guess().Join(more)
	if g.Equal(c.Guess()) {
		return false
	}
	c.Type, c.MarkersOnly, c.Mixed, c.Zoned, c.Inferred, c.Spells = g.Type, g.MarkersOnly, g.Mixed, g.Zoned, true, value.Any
	return true
}

// Revision is what a scan learned that the heads did not show: the column is in some file, with at least this type.
type Revision struct {
	Column Column `json:"column"`
}

// Revise takes in a revision of the column, and reports whether it was news.
func (c *Column) Revise(r Revision) bool {
	marks := c.Marks | r.Column.Marks
	changed := c.Widen(r.Column.Guess()) || c.Absent || marks != c.Marks
	c.Absent, c.Marks = false, marks
	return changed
}

// Revise takes revisions in, and reports whether any was news. Columns that are new come last, in the order of their
// names, so that it does not matter which scan finds them first.
func (s *Schema) Revise(revisions ...Revision) (changed bool) {
	s.Columns, s.Numbered = slices.Clone(s.Columns), slices.Clone(s.Numbered) // a plan may share them
	for _, r := range revisions {
		list := &s.Columns
		isNumbered := r.Column.Pinned && r.Column.Name == Numbered(r.Column.Position).Name
		if isNumbered {
			list = &s.Numbered
		}
		i := slices.IndexFunc(*list, func(c Column) bool { return c.Name == r.Column.Name })
		if i < 0 {
			i = slices.IndexFunc(*list, func(c Column) bool { return strings.EqualFold(c.Name, r.Column.Name) })
		}
		if i >= 0 {
			changed = (*list)[i].Revise(r) || changed
			continue
		}
		*list, changed = append(*list, r.Column), true
		if !isNumbered {
			s.Late++
		}
	}
	slices.SortFunc(s.Columns[len(s.Columns)-s.Late:], func(a, b Column) int {
		return cmp.Or(cmp.Compare(a.Position, b.Position), strings.Compare(a.Name, b.Name))
	})
	return changed
}
