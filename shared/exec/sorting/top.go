package sorting

import (
	"slices"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/exec/group"
	"aerostat/shared/exec/operator"
	"aerostat/shared/plan"
)

// mostTopRows is how many rows a Top takes before it asks whether dropping rows is worth the work.
const mostTopRows = 1 << 20

// Top is an Operator and a Holder that passes on, in no order, at least the first so many rows of each key.
type Top struct {
	next  operator.Operator
	types []value.Type
	keys  int
	order []key
	limit int64

	pool   *value.Pool
	table  *group.Table
	groups []topGroup
	// words has the rows that are kept, one after another. Those of a group are a skew heap, with its last row at the root.
	words    []value.Value
	children [][2]int32
	seen     int
	// givenUp is set once most rows have had to be kept.
	givenUp bool

	candidates []int32
	lasts      []topGroup // by row of the batch
	batch      value.Batch
}

type topGroup struct {
	// last is the root's word in the order's first key, which is all that most rows are compared with.
	last       value.Value
	root, size int32
}

const (
	noRow       = -1
	fetchedRows = 128
)

// NewTop takes rows whose first columns are their key.
func NewTop(types []value.Type, keys int, order []plan.SortKey, limit int64, next operator.Operator) *Top {
	return &Top{next: next, types: types, keys: keys, order: NewFormat(types, order).keys, limit: limit, table: group.NewTable(types[:keys])}
}

// Push is part of Operator.
func (t *Top) Push(batch *value.Batch) error {
	if t.givenUp || len(t.order) == 0 {
		return t.next.Push(batch)
	}
	ids := t.table.Assign(batch.Columns, batch.Rows)
	t.pool, t.seen, t.groups = batch.Pool, t.seen+batch.Rows, value.ResizedTable(t.groups, t.table.Len())
	for rows := range slices.Chunk(t.findCandidates(batch, ids), fetchedRows) {
		t.fetch(rows, ids)
		for _, row := range rows {
			if g := &t.groups[ids[row]]; int64(g.size) < t.limit {
				t.add(g, batch, int(row))
			} else {
				t.offer(g, batch, int(row))
			}
		}
	}
	if len(t.children) > mostTopRows && 2*len(t.children) > t.seen {
		return t.Spill()
	}
	return nil
}

// findCandidates drops the rows that the word of their first key shows to be too late.
func (t *Top) findCandidates(batch *value.Batch, ids []uint32) []int32 {
	t.candidates, t.lasts = value.Sized(t.candidates, batch.Rows), value.Sized(t.lasts, batch.Rows)
	unchecked.Prefetch(t.groups, 1, ids)
	for row, id := range ids { // with no branch here, the look-ups overlap
		t.lasts[row] = t.groups[id]
	}
	first, count := &t.order[0], 0
	flip := -value.FromBool(first.descending) // inverting words reverses their order
	for row, v := range batch.Columns[first.column][:batch.Rows] {
		g := t.lasts[row]
		isLate := value.FromBool(int64(g.size) == t.limit) & value.FromBool(first.wordsCompare(v, g.last)) & value.FromBool(v^flip > g.last^flip)
		t.candidates[count] = int32(row)
		count += int(isLate ^ 1)
	}
	return t.candidates[:count]
}

// fetch asks for the top of some rows' heaps, so that the processor waits for them all at once, and not for each in turn.
func (t *Top) fetch(rows []int32, ids []uint32) {
	if len(t.children) == 0 {
		return
	}
	var room [fetchedRows]uint32
	nodes := room[:len(rows)]
	for i, row := range rows {
		nodes[i] = uint32(t.groups[ids[row]].root)
	}
	unchecked.Prefetch(t.children, 1, nodes)
	unchecked.Prefetch(t.words, len(t.types), nodes)
	for i, root := range nodes {
		nodes[i] = uint32(max(t.children[root][0], 0))
	}
	unchecked.Prefetch(t.children, 1, nodes)
	unchecked.Prefetch(t.words, len(t.types), nodes)
}

func (t *Top) row(index int32) []value.Value { return t.words[int(index)*len(t.types):][:len(t.types)] }

func (t *Top) add(g *topGroup, batch *value.Batch, row int) {
	index := len(t.children)
	t.children, t.words = value.ResizedTable(t.children, index+1), value.ResizedTable(t.words, (index+1)*len(t.types))
	if g.size == 0 {
		g.root = noRow
	}
	g.size++
	t.insert(g, int32(index), batch, row)
}

// offer puts a row in the place of its group's last, if it comes before that.
func (t *Top) offer(g *topGroup, batch *value.Batch, row int) {
	root, last := g.root, t.row(g.root)
	for i := range t.order {
		k := &t.order[i]
		switch order := k.compare(t.pool, batch.Columns[k.column][row], last[k.column]); {
		case order > 0:
			return
		case order < 0:
			g.root = t.meld(t.children[root][0], t.children[root][1])
			t.insert(g, root, batch, row)
			return
		}
	}
}

func (t *Top) insert(g *topGroup, index int32, batch *value.Batch, row int) {
	words := t.row(index)
	for i, column := range batch.Columns {
		words[i] = column[row]
	}
	t.children[index] = [2]int32{noRow, noRow}
	g.root = t.meld(g.root, index)
	g.last = t.row(g.root)[t.order[0].column]
}

func (t *Top) meld(a, b int32) (root int32) {
	link := &root
	for a != noRow && b != noRow {
		if t.isBefore(t.row(a), t.row(b)) {
			a, b = b, a
		}
		children := &t.children[a]
		*link, link = a, &children[0]
		a, children[1] = children[1], children[0]
	}
	*link = max(a, b)
	return root
}

func (t *Top) isBefore(a, b []value.Value) bool {
	for i := range t.order {
		if k := &t.order[i]; a[k.column] != b[k.column] {
			return k.compare(t.pool, a[k.column], b[k.column]) < 0
		}
	}
	return false
}

// Bytes is part of Holder.
func (t *Top) Bytes() int {
	if t.seen == 0 {
		return 0
	}
	return t.table.Bytes() + 24*len(t.groups) + 12*(len(t.words)+len(t.children))
}

// Spill passes on the rows that are kept, and starts afresh.
func (t *Top) Spill() error {
	kept := len(t.children)
	t.givenUp = t.givenUp || 2*kept > t.seen && t.seen > mostTopRows
	for from := 0; from < kept; from += operator.BatchRows {
		t.batch = value.Batch{Pool: t.pool, Columns: value.Resized(t.batch.Columns, len(t.types)), Rows: min(operator.BatchRows, kept-from)}
		for i := range t.batch.Columns {
			column := value.Sized(t.batch.Columns[i], t.batch.Rows)
			for row := range column {
				column[row] = t.words[(from+row)*len(t.types)+i]
			}
			t.batch.Columns[i] = column
		}
		if err := t.next.Push(&t.batch); err != nil {
			return err
		}
	}
	t.table, t.groups, t.words, t.children, t.seen = group.NewTable(t.types[:t.keys]), nil, nil, nil, 0
	return nil
}

// Finish is part of Operator.
func (t *Top) Finish() error {
	if err := t.Spill(); err != nil {
		return err
	}
	return t.next.Finish()
}
