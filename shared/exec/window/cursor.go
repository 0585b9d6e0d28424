package window

import (
	"aerostat/shared/data/value"
	"aerostat/shared/exec/expr"
	"aerostat/shared/exec/operator"
	"aerostat/shared/plan"
)

// view reads the current block into one pool. For a block that is held, that is the block's own.
type view struct {
	block   *block
	pool    *value.Pool
	cursors []*cursor
}

func (v *view) setPool(pool *value.Pool) {
	if v.pool != pool {
		v.pool = pool
		for _, c := range v.cursors {
			c.words = nil
		}
	}
}

// cursor reads a column or a constant. It keeps one page, so each reader that moves on its own has a cursor of its own.
type cursor struct {
	view   *view
	source *plan.Expr
	// convert, if set, replaces words by others that need no pool.
	convert func(out, words []value.Value)

	first         int
	words, buffer []value.Value
}

func (v *view) newCursor(source *plan.Expr) *cursor {
	c := &cursor{view: v, source: source}
	v.cursors = append(v.cursors, c)
	return c
}

// newPresenceCursor reads 1 where a value is present, and otherwise 0.
func (v *view) newPresenceCursor(source *plan.Expr) *cursor {
	c := v.newCursor(source)
	c.convert = func(out, words []value.Value) {
		for i, word := range words {
			out[i] = value.FromBool(word != value.Missing)
		}
	}
	return c
}

func (c *cursor) at(row int) value.Value {
	if uint(row-c.first) >= uint(len(c.words)) {
		c.load(row)
	}
	return c.words[row-c.first]
}

// span gives the words from one row up to another, or up to the end of their page.
func (c *cursor) span(from, to int) []value.Value {
	c.at(from)
	return c.words[from-c.first : min(to-c.first, len(c.words))]
}

// read fills out with the words from a row on.
func (c *cursor) read(out []value.Value, from int) {
	for done := 0; done < len(out); {
		done += copy(out[done:], c.span(from+done, from+len(out)))
	}
}

func (c *cursor) load(row int) {
	b, pool := c.view.block, c.view.pool
	switch {
	case c.source.IsConstant():
		c.buffer = value.Sized(c.buffer, 2*operator.BatchRows)
		value.Fill(c.buffer, constant(pool, c.source))
		c.first, c.words = row-operator.BatchRows, c.buffer
	case b.isPaged():
		if c.convert != nil {
			pool = value.NewPool()
		}
		c.first, c.buffer = b.readPage(c.buffer, pool, c.source.Column, row)
		c.words = c.buffer
	case c.convert != nil:
		start := (row - b.first) / operator.BatchRows * operator.BatchRows
		c.first, c.words = b.first+start, b.held.Columns[c.source.Column][start:min(start+operator.BatchRows, b.held.Rows)]
	default:
		c.first, c.words = b.first, b.held.Columns[c.source.Column]
	}
	if c.convert != nil {
		c.buffer = value.Sized(c.buffer, len(c.words))
		c.convert(c.buffer, c.words)
		c.words = c.buffer
	}
}

func constant(pool *value.Pool, e *plan.Expr) value.Value {
	compiled, _ := expr.Compile(e) // only a call can fail to compile
	return compiled.Bind(&expr.Frame{Pool: pool, Rows: 1})()[0]
}
