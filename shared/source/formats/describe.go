package formats

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/decode"
	"aerostat/shared/source/fetch"
	"aerostat/shared/source/header"
	"aerostat/shared/store"
)

// A wrong guess costs one more reading, which is worth a larger sample only where that is long.
const (
	smallTable  = 1 << 20
	smallSample = 2 << 10 // cells
	largeSample = 16 << 10
	// headsWanted is how many files with rows are sampled, and headsTried how many may be opened to find them.
	headsWanted = 3
	headsTried  = 16
)

// Describe gives a table's columns, from the heads of a few of its files. It does not depend on any tuning.
func Describe(ctx context.Context, st store.Store, table source.Table, objects []store.Object, m source.Mentions) (source.Schema, error) {
	d, folders := newDescription(table, m), partitionsOf(table, objects)
	for i := range table.Declared {
		if _, ok := folders.nameFor(&table.Declared[i]); ok {
			d.wanted.Columns[i].Absent = true // until a head shows that the files have it themselves
		}
	}
	if len(table.Declared) > 0 && !slices.ContainsFunc(d.wanted.Columns, func(c source.Column) bool { return c.Inferred || c.Absent }) {
		return d.schema(), nil
	}
	cells, size, heads := smallSample, int64(0), 0
	for _, object := range objects {
		size += object.Size
		if size > smallTable {
			cells = largeSample
		}
	}
	order, hints := sampleOrder(len(objects)), d.hints()
	read, failures := make([]*source.Head, len(order)), make([]error, len(order))
	readAt := func(i int) { read[i], failures[i] = readHead(ctx, st, objects[order[i]], hints, cells) }
	var first sync.WaitGroup // which are nearly always all that are read
	for i := range min(len(order), headsWanted) {
		first.Go(func() { readAt(i) })
	}
	first.Wait()
	for i := range order {
		if i >= headsWanted {
			readAt(i)
		}
		head, err := read[i], failures[i]
		// The scan knows which declared columns are needed, and so has the last word on a file that fits none.
		if problem := (*source.Problem)(nil); errors.As(err, &problem) && len(table.Declared) > 0 {
			break
		} else if err != nil {
			return source.Schema{}, err
		}
		d.add(head)
		if !head.Bare {
			heads++
		}
		if heads == headsWanted {
			break
		}
	}
	schema := d.schema()
	folders.addTo(&schema, table)
	schema.Open = len(table.Declared) == 0
	schema.Sparse = slices.ContainsFunc(d.heads, func(h *source.Head) bool { return h.Sparse })
	return schema, nil
}

// sampleOrder is the first file, the last, the middle one, and then the next from the start.
func sampleOrder(files int) (order []int) {
	for _, i := range []int{0, files - 1, files / 2} {
		if 0 <= i && i < files && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	for i := 0; i < files && len(order) < headsTried; i++ {
		if !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	return order
}

var errHeadRead = errors.New("the head is read")

// readHead takes, of an archive, the first member that has rows.
func readHead(ctx context.Context, st store.Store, object store.Object, s *source.Scan, cells int) (head *source.Head, err error) {
	content := fetch.NewRange(ctx, st, object, 0, 0)
	f, err := fetch.Open(source.Whole(object), content, nil)
	if err == nil {
		err = walk(f, func(f *fetch.File, format Format) (err error) {
			head, err = format.Head(f, s, cells)
			if err == nil && !head.Bare {
				return errHeadRead
			}
			return err
		})
	}
	if failure := content.Close(); failure != nil {
		return nil, fmt.Errorf("reading %s: %w", object.Location, failure)
	}
	if errors.Is(err, errHeadRead) {
		err = nil
	}
	return head, err
}

// description is a schema in the making.
type description struct {
	// wanted has the declared columns, and then those that the query mentions by position.
	wanted   source.Scan
	mentions source.Mentions
	// found has the columns of a table that declares none.
	found []source.Column
	// samples has what each column's values suggest, by its name.
	samples map[string]*sample
	// stored has the columns that some file has given a Storage.
	stored map[string]bool
	heads  []*source.Head
}

type sample struct {
	values *decode.Inference
	own    source.Guess // from files that have types
}

func newDescription(table source.Table, m source.Mentions) *description {
	d := &description{wanted: source.Scan{Settings: table.Settings, Declared: table.Declared}, mentions: m, samples: map[string]*sample{}, stored: map[string]bool{}}
	for _, column := range table.Declared {
		column.Inferred, column.Absent = column.Type == value.Any, column.Optional
		d.wanted.Columns = append(d.wanted.Columns, column)
	}
	for _, position := range slices.Compact(slices.Sorted(slices.Values(m.Positions))) {
		d.wanted.Columns = append(d.wanted.Columns, source.Numbered(position))
	}
	return d
}

// hints is the scan that finds a header: a name that the query mentions may be another table's, so none is needed.
func (d *description) hints() *source.Scan {
	s := d.wanted
	s.ByPlace = len(d.mentions.Positions) > 0
	s.Columns = slices.Clone(s.Columns[:len(s.Declared)])
	for i := 0; len(s.Declared) == 0 && i < len(d.mentions.Names); i++ {
		s.Columns = append(s.Columns, source.Column{Name: d.mentions.Names[i], Headers: d.mentions.Names[i : i+1]})
	}
	for i := range s.Columns {
		s.Columns[i].Optional = true
	}
	return &s
}

func (d *description) add(head *source.Head) {
	d.heads = append(d.heads, head)
	for i := 0; !head.Bare && i < len(d.wanted.Columns); i++ {
		column := &d.wanted.Columns[i]
		position := column.Position - 1
		if i < len(d.wanted.Declared) {
			position = head.Positions[i]
		}
		if position >= 0 {
			column.Absent = false
			d.sample(column, head, position)
		}
	}
}

// addFound takes in a file's own columns. A name in another case is the same column, unless the file has both.
func (d *description) addFound(head *source.Head) {
	earlier := map[string]int{}
	for i, column := range d.found {
		earlier[strings.ToLower(column.Name)] = i
	}
	for i, column := range d.found {
		earlier[column.Name] = i
	}
	for position, column := range source.ColumnsOf(head.Names, head.Width) {
		i, ok := earlier[column.Name]
		if !ok {
			i, ok = earlier[strings.ToLower(column.Name)]
		}
		if !ok {
			column.Doubted, i = true, len(d.found)
			d.found = append(d.found, column)
		}
		d.found[i].Doubted = d.found[i].Doubted && head.Doubt
		d.sample(&d.found[i], head, position)
	}
}

func (d *description) sample(column *source.Column, head *source.Head, position int) {
	column.Marks = column.Marks.With(head.Marks)
	d.noteStorage(column, head, position)
	if !column.Inferred && column.Type != value.Time {
		return
	}
	s := d.samples[column.Name]
	if s == nil {
		s = &sample{values: decode.NewInference(d.wanted.Rules(column), head.Marks)}
		d.samples[column.Name] = s
	}
	if position >= len(head.Types) || head.Types[position] == value.Any {
		addCells(s.values, head, position)
		return
	}
	own := source.Guess{Type: head.Types[position], Zoned: slices.Contains(head.Zoned, position)}
	if own.Type == value.Time && !own.Zoned { // a layout leaves that to the cells
		times := decode.NewInference(d.wanted.Rules(column), head.Marks)
		addCells(times, head, position)
		own.Zoned = times.Zoned()
	}
	s.own = s.own.Join(own)
}

func addCells(values *decode.Inference, head *source.Head, position int) {
	values.Begin(head.Marks)
	for _, row := range head.Rows {
		if position < len(row) {
			values.Add(row[position])
		}
	}
}

func (d *description) noteStorage(column *source.Column, head *source.Head, position int) {
	var storage value.Storage
	if position < len(head.Storages) {
		if head.Types[position] == value.Any {
			return
		}
		storage = head.Storages[position]
	}
	if d.stored[column.Name] {
		storage = storage.Join(column.Storage)
	}
	column.Storage, d.stored[column.Name] = storage, true
}

func (d *description) schema() (schema source.Schema) {
	declared := len(d.wanted.Declared)
	if declared == 0 {
		schema.Header = d.findColumns()
	}
	schema.Columns, schema.Numbered = slices.Concat(d.wanted.Columns[:declared], d.found), d.wanted.Columns[declared:]
	for _, columns := range [][]source.Column{schema.Columns, schema.Numbered} {
		for i := range columns {
			if s := d.samples[columns[i].Name]; s != nil {
				columns[i].Widen(s.values.Guess().Join(s.own))
				if s.values.Zoned() { // also among a declared column's bad cells
					columns[i].Widen(source.Guess{Type: value.Time, Zoned: true})
				}
			}
		}
	}
	return schema
}

// findColumns unites the heads' columns. One that the query names must be in every file, and there only once.
func (d *description) findColumns() (first *source.Header) {
	if hasRows := func(h *source.Head) bool { return !h.Bare }; slices.ContainsFunc(d.heads, hasRows) {
		d.heads = slices.DeleteFunc(d.heads, func(h *source.Head) bool { return h.Bare })
	}
	for _, head := range d.heads {
		d.addFound(head)
	}
	mentioned := header.NameSet(d.mentions.Names)
	for i := range d.found {
		if column := &d.found[i]; mentioned.Has(column.Name) {
			column.Optional = false
			if column.Nth == 1 && column.Headers[0] != "" {
				column.Nth = 0
			}
		}
	}
	if len(d.heads) == 0 || d.heads[0].Width == 0 || slices.ContainsFunc(d.heads, func(h *source.Head) bool { return h.Sparse }) {
		return nil
	}
	shown := d.heads[0].Header
	if shown.Names == nil {
		shown.Names = d.heads[0].First
	}
	return &shown
}
