package decode

import (
	"bytes"

	"aerostat/shared/data/unchecked"
	"aerostat/shared/data/value"
	"aerostat/shared/source/scan"
)

// numberRun is the quickRun for numbers that seldom repeat.
func (d *Decoder) numberRun(fields *scan.Column, out []value.Value, row int) int {
	const stretch = 64 // what is read past a refused number is read again
	first := row
	for row < len(out) && d.cells.ReadsPlainNumbers() {
		end := min(row+stretch, len(out))
		allowed := value.Spellings{Point: d.cells.PointIsSettled(), LeadingZero: d.proof == nil}
		read := row + value.ParseFixed(out[row:end], fields.Data, fields.Edges[row*fields.Stride:], fields.Stride, allowed)
		if read < end {
			read = d.otherNumbers(fields, out[:end], read)
		}
		if d.cells.Checks() {
			read = row + d.cells.CheckAll(out[row:read])
		}
		row = read
		if read < end {
			break
		}
	}
	d.cells.At.Line = unplaced + int64(first)
	d.cells.ObserveAll(out[first:row])
	return row
}

// otherNumbers is a quickRun for long numbers, and those whose spelling takes a second look.
func (d *Decoder) otherNumbers(fields *scan.Column, out []value.Value, row int) int {
	end := row + value.ParseNumbers(out[row:], fields.Data, fields.Edges[row*fields.Stride:], fields.Stride, d.proof == nil)
	if !d.cells.PointIsSettled() {
		end = d.firstTellingPoint(fields, row, end)
	}
	return end
}

// firstTellingPoint returns the first row before end whose number has a point that is news to the evidence, or else end.
func (d *Decoder) firstTellingPoint(fields *scan.Column, row, end int) int {
	for row = skipWholeNumbers(fields, row, end); row < end; row = skipWholeNumbers(fields, row+1, end) {
		field := scan.Clean(fields.Field(row))
		if bytes.IndexByte(field, '.') >= 0 && !d.cells.AddsNothing(field) {
			break
		}
	}
	return row
}

// skipWholeNumbers returns the first row before end whose field may have a point, or else end.
//
//go:noinline
func skipWholeNumbers(fields *scan.Column, row, end int) int {
	const ones, points = 0x0101010101010101, 0x2e2e2e2e2e2e2e2e
	data, edges, stride := unchecked.Of(fields.Data), unchecked.Of(fields.Edges), fields.Stride
	for edge := row * stride; row < end; row, edge = row+1, edge+stride {
		start := edges.At(edge)
		length := edges.At(edge+1) - start - 1
		if length > 16 {
			break
		}
		// A byte that is a point becomes zero, and subtracting one then sets its high bit.
		low, high := unchecked.Word(data, start)^points, unchecked.Word(data, start+8)^points
		if ((low-ones)&^low&fieldMasks[length][0]|(high-ones)&^high&fieldMasks[length][1])&(0x80*ones) != 0 {
			break
		}
	}
	return row
}
