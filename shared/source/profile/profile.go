// Package profile reads a whole table once, and says what it holds.
package profile

import (
	"context"
	"errors"
	"math"
	"slices"

	"aerostat/shared/data/cell"
	"aerostat/shared/source"
	"aerostat/shared/source/formats"
	"aerostat/shared/store"
)

// Profile is what a table holds.
type Profile struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
	// Dialect is that of the first file.
	source.Dialect
	// Rows does not count BadRows, of which FirstBad is the first.
	Rows     int64           `json:"rows"`
	BadRows  int64           `json:"bad_rows"`
	FirstBad *source.Problem `json:"first_bad_row,omitempty"`
	Columns  []Column        `json:"columns"`
	// Codes are the values that look like codes for no data, each with the flag that declares it.
	Codes []*source.Problem `json:"suspected_codes,omitempty"`
}

// Column is what one column holds. Its values are written as tables show them.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Missing  int64  `json:"missing"`
	Least    string `json:"least"`
	Greatest string `json:"greatest"`
	// Distinct and MostCommon are left out for a column that has too many different values to count.
	Distinct   *int    `json:"distinct,omitempty"`
	MostCommon []Count `json:"most_common,omitempty"`
	// NotNumber is a value that makes a column of numbers text.
	NotNumber string `json:"not_number,omitempty"`
}

// Count is how often a value occurs.
type Count struct {
	Value string `json:"value"`
	Rows  int64  `json:"rows"`
}

// Read profiles the columns of a scan, in splits that have the files in order. It goes on past bad rows,
// and fails with a *source.Problem where a run must.
func Read(ctx context.Context, st store.Store, scan source.Scan, files []store.Object, splits [][]source.Piece) (*Profile, error) {
	scan.MaxBadRows, scan.Columns = math.MaxInt64, slices.Clone(scan.Columns)
	p, pieces := &Profile{Files: len(files)}, make([]source.Piece, len(files))
	for i, file := range files {
		p.Bytes, pieces[i] = p.Bytes+file.Size, source.Whole(file)
	}
	for i := range scan.Columns {
		scan.Columns[i].Carried = false
	}
	for {
		sink, extent, err := readSplits(ctx, st, &scan, splits)
		if errors.Is(err, errUnchained) {
			splits = [][]source.Piece{pieces}
			continue
		}
		if err != nil {
			return nil, err
		}
		if revise(&scan, extent.Revisions) {
			continue
		}
		if extent.Fatal != nil {
			return nil, extent.Fatal
		}
		p.Codes = takeCodes(&scan, &extent.Evidence)
		again, err := extent.Evidence.Verify(&scan)
		if err != nil {
			return nil, err
		}
		if len(again) > 0 && scan.Formats == nil {
			scan.Formats = again
			continue
		}
		p.Rows, p.BadRows, p.FirstBad, p.Columns = extent.Rows-extent.Rejected, extent.Rejected, extent.FirstBad, sink.columns()
		return p, p.describeFirstFile(ctx, st, scan, files[0])
	}
}

func revise(scan *source.Scan, revisions []source.Revision) bool {
	schema := source.Schema{Columns: scan.Columns}
	if !schema.Revise(revisions...) {
		return false
	}
	for _, added := range schema.Columns[len(scan.Columns):] {
		scan.Known = append(scan.Known, added.Name)
	}
	scan.Columns, scan.Formats = schema.Columns, nil
	return true
}

// takeCodes lists every suspected code, and leaves the evidence with none. One code can hide the next.
func takeCodes(scan *source.Scan, evidence *source.Evidence) (codes []*source.Problem) {
	for i, extremes := range evidence.Extremes {
		for rules := scan.Rules(&scan.Columns[i]); ; {
			ambiguity := extremes.Verify(rules)
			if ambiguity == nil {
				break
			}
			codes = append(codes, source.ProblemOf(ambiguity, scan.Columns[i].Name))
			isCode := func(x cell.Extreme) bool { return x.Text() == ambiguity.Text }
			extremes.Low, extremes.High = slices.DeleteFunc(extremes.Low, isCode), slices.DeleteFunc(extremes.High, isCode)
		}
	}
	evidence.Extremes = nil
	return codes
}

func (p *Profile) describeFirstFile(ctx context.Context, st store.Store, scan source.Scan, file store.Object) error {
	previews, err := formats.Previews(ctx, st, &scan, file)
	if len(previews) > 0 {
		p.Dialect = previews[0].Dialect
	}
	if problem := (*source.Problem)(nil); errors.As(err, &problem) { // the whole reading has judged that
		return nil
	}
	return err
}
