package main

import (
	"context"
	"encoding/csv"
	"slices"
	"strconv"

	"golang.org/x/text/encoding/unicode"

	"aerostat/cmd/aerostat/terminal"
	"aerostat/shared/aqi"
	"aerostat/shared/data/value"
	"aerostat/shared/sink"
	"aerostat/shared/sink/manifest"
	"aerostat/shared/store"
)

// printable is a table to print, wherever its rows are.
type printable struct {
	Name string
	Rows int64
	// fill starts a table on the screen, and adds the first n rows to it.
	fill func(ctx context.Context, screen terminal.Screen, n int64) (*terminal.Table, error)
}

// printableTable reads a table that is still in the work store.
func printableTable(st store.Store, t sink.Table) printable {
	return printable{t.Stage.Name, t.Len(), func(ctx context.Context, screen terminal.Screen, n int64) (*terminal.Table, error) {
		numeric := make([]bool, len(t.Stage.Columns))
		for i, column := range t.Stage.Columns {
			numeric[i] = column.Type == value.Number
		}
		out := screen.NewTable(t.Names(), numeric)
		for i, column := range t.Stage.Columns {
			if column.Key {
				out.KeepExact(i)
			}
		}
		// The first rows are held, so that grades can be put in order of severity.
		const mostHeld = 500
		var held [][]string
		var text []byte
		cells, edges, seen := make([]string, len(numeric)), make([]int, len(numeric)+1), 0
		err := t.Head(max(n, mostHeld)).Read(ctx, st, func(rows *value.Batch) error {
			for row := range rows.Rows {
				text = text[:0]
				for i := range cells {
					text = rows.Pool.Format(text, t.Stage.Columns[i].Type, rows.Columns[i][row])
					edges[i+1] = len(text)
				}
				line := string(text) // one allocation for all the cells
				for i := range cells {
					cells[i] = line[edges[i]:edges[i+1]]
				}
				if seen++; seen > mostHeld {
					out.Add(cells)
					continue
				}
				if held = append(held, slices.Clone(cells)); seen == mostHeld || int64(seen) == t.Len() {
					addByGrade(out, held, t.Stage.OrderingKeys(), n)
				}
			}
			return nil
		})
		return out, err
	}}
}

// addByGrade adds the first n rows, once any grades among their keys are in order.
func addByGrade(out *terminal.Table, rows [][]string, keys []int, n int64) {
	aqi.SortByGrade(rows, keys, func(row []string, column int) string { return row[column] })
	for _, row := range rows[:min(int64(len(rows)), n)] {
		out.Add(row)
	}
}

// printableFile reads a stage's CSV file. That has no types, so a column is numeric if the cells that are printed are.
func printableFile(st store.Store, stage manifest.StageSummary, location string) printable {
	return printable{stage.Name, stage.Rows, func(ctx context.Context, screen terminal.Screen, n int64) (*terminal.Table, error) {
		file, _, err := st.Open(ctx, location, store.Range{Sequential: true})
		if err != nil {
			return nil, err
		}
		defer file.Close()
		reader := csv.NewReader(unicode.UTF8BOM.NewDecoder().Reader(file))
		reader.FieldsPerRecord = len(stage.Columns)
		records := make([][]string, 1+n)
		for i := range records {
			if records[i], err = reader.Read(); err != nil {
				return nil, err
			}
		}
		rows, numeric := records[1:], make([]bool, len(stage.Columns))
		for i := range numeric {
			numeric[i] = !slices.ContainsFunc(rows, func(row []string) bool {
				_, err := strconv.ParseFloat(row[i], 64)
				return err != nil && row[i] != ""
			})
		}
		out := screen.NewTable(stage.Columns, numeric)
		// The file does not say which columns are keys, so the leading ones by which it is sorted stand for them.
		var keys []int
		for i := range numeric {
			if !slices.IsSortedFunc(rows, func(a, b []string) int { return slices.Compare(a[:i+1], b[:i+1]) }) {
				break
			}
			keys = append(keys, i)
		}
		addByGrade(out, rows, keys, n)
		return out, nil
	}}
}
