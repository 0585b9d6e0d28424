package formats

import (
	"context"
	"errors"

	"aerostat/shared/data/value"
	"aerostat/shared/source"
	"aerostat/shared/source/decode"
	"aerostat/shared/store"
)

// How much a Preview reads and shows.
const (
	previewRows  = 10_000
	previewFirst = 5
)

// Preview is how a file will be read, going by its first rows.
type Preview struct {
	File string `json:"file"`
	source.Dialect
	Columns  []ColumnPreview `json:"columns"`
	Rows     int             `json:"rows_sampled"`
	First    [][]string      `json:"first_rows"` // of the columns found
	Rejected []string        `json:"rejected,omitempty"`
	Note     string          `json:"note,omitempty"`
}

// ColumnPreview is one of the job's columns in a file's first rows.
type ColumnPreview struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Found    string `json:"found"` // empty for an optional column that the file lacks
	Least    string `json:"least"`
	Greatest string `json:"greatest"`
	Missing  int    `json:"missing"`

	index           int
	least, greatest value.Value
}

// previewer is the Sink behind Previews.
type previewer struct {
	scan     *source.Scan
	pool     *value.Pool
	previews []*Preview
}

var errSampled = errors.New("enough rows")

// Previews reads the start of an object: one file, or several from an archive. With them comes the first
// fault that would fail a run, if the sample has one. It revises the scan's columns as a run would.
func Previews(ctx context.Context, st store.Store, s *source.Scan, object store.Object) ([]*Preview, error) {
	p := &previewer{scan: s, pool: value.NewPool()}
	out := decode.NewBatcher(s, p)
	out.OnFile = p.begin
	err := read(ctx, st, out, []source.Piece{source.Whole(object)})
	switch extent := &out.Extent; {
	case revise(s.Columns, extent.Revisions):
		return Previews(ctx, st, s, object)
	case errors.Is(err, errSampled):
		err = nil
	case extent.Rejected > s.MaxBadRows:
		err = extent.FirstBad
	case extent.Fatal != nil:
		err = extent.Fatal
	}
	if err != nil {
		return p.previews, err
	}
	again, err := out.Extent.Evidence.Verify(s)
	if len(again) > 0 && s.Formats == nil {
		proved := *s
		proved.Formats = again
		return Previews(ctx, st, &proved, object)
	}
	return p.previews, err
}

func revise(columns []source.Column, revisions []source.Revision) (changed bool) {
	for _, r := range revisions {
		for i := range columns {
			changed = columns[i].Name == r.Column.Name && columns[i].Revise(r) || changed
		}
	}
	return changed
}

func (p *previewer) begin(file *decode.File) {
	preview := &Preview{File: file.Name, Note: file.Bare}
	if file.Dialect != nil {
		preview.Dialect = file.Dialect()
	}
	for i, column := range p.scan.Columns {
		c := ColumnPreview{Name: column.Name, Type: column.Type.String(), index: i, least: value.Missing, greatest: value.Missing}
		if i < len(preview.Found) {
			c.Found = preview.Found[i]
		} else if file.Has[i] {
			c.Found = "by its name"
		}
		if column.Fact == source.FolderValue {
			c.Found = "the folder's name"
		}
		if !column.PerFile || column.Fact == source.FolderValue {
			preview.Columns = append(preview.Columns, c)
		}
	}
	p.previews = append(p.previews, preview)
}

func (p *previewer) Pool() *value.Pool { return p.pool }

func (p *previewer) Reject(problem *source.Problem, _ []byte) error {
	if preview := p.previews[len(p.previews)-1]; len(preview.Rejected) < previewFirst {
		preview.Rejected = append(preview.Rejected, problem.Error())
	}
	return nil
}

func (p *previewer) Consume(batch *value.Batch) ([]source.Failure, error) {
	preview := p.previews[len(p.previews)-1]
	if preview.Rows >= previewRows {
		return nil, errSampled
	}
	preview.Rows += batch.Rows
	first := make([][]string, min(previewFirst-len(preview.First), batch.Rows))
	for i := range preview.Columns {
		c := &preview.Columns[i]
		if c.Found == "" {
			continue
		}
		t, column := p.scan.Columns[c.index].Type, batch.Columns[c.index]
		c.take(p.pool, t, column)
		for row := range first {
			first[row] = append(first[row], string(p.pool.Format(nil, t, column[row])))
		}
	}
	preview.First = append(preview.First, first...)
	return nil, nil
}

func (c *ColumnPreview) take(pool *value.Pool, t value.Type, column []value.Value) {
	c.Missing += value.CountMissing(column)
	c.least, c.greatest = pool.Extremes(t, c.least, c.greatest, column)
	c.Least, c.Greatest = string(pool.Format(nil, t, c.least)), string(pool.Format(nil, t, c.greatest))
}
