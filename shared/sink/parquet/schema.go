// Package parquet writes a table as Parquet, a column at a time. Each row group's bytes depend only on its rows,
// so any number of goroutines or tasks can write them, and the file is the same.
package parquet

import (
	"context"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/table"
	"aerostat/shared/plan"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

// Magic starts and ends a file.
const Magic = "PAR1"

// Schema is a table's columns as the file has them.
type Schema struct {
	name   string
	fields []field
}

type field struct {
	plan.StageColumn
	// clock says that its times have no date.
	clock bool
}

// NewSchema takes the types from the plan. Only whether a column has times of day or dated times, which are
// one type to the plan, is taken from its first value.
func NewSchema(ctx context.Context, st store.Store, t sink.Table) (*Schema, error) {
	s := &Schema{name: t.Stage.Name}
	var undecided []int
	for i, name := range t.DistinctNames() {
		s.fields = append(s.fields, field{StageColumn: t.Stage.Columns[i]})
		s.fields[i].Name = name
		if s.fields[i].Type == value.Time {
			undecided = append(undecided, i)
		}
	}
	if len(undecided) == 0 {
		return s, nil
	}
	return s, t.Head(sink.HeadRows).Read(ctx, st, func(rows *value.Batch) error {
		undecided = slices.DeleteFunc(undecided, func(i int) bool {
			first := slices.IndexFunc(rows.Columns[i][:rows.Rows], func(v value.Value) bool { return v != value.Missing })
			s.fields[i].clock = first >= 0 && value.IsClock(rows.Columns[i][first])
			return first >= 0
		})
		if len(undecided) == 0 {
			return table.ErrEnough
		}
		return nil
	})
}

// Decimals of up to narrowDigits are INT64, and longer ones have wideBytes.
const narrowDigits, wideBytes = 18, 16

func (f *field) physical() format.Type {
	switch f.Type {
	case value.Bool:
		return format.Boolean
	case value.Date:
		return format.Int32
	case value.Time:
		return format.Int64
	case value.Number:
		if !f.Storage.IsFixedPoint() {
			return format.Double
		}
		if f.Storage.Precision > narrowDigits {
			return format.FixedLenByteArray
		}
		return format.Int64
	}
	return format.ByteArray // an interval too, since Parquet's own type has no sign and no microseconds
}

func (f *field) element() format.SchemaElement {
	e := format.SchemaElement{Name: f.Name, Type: thrift.New(f.physical()), RepetitionType: thrift.New(format.Optional)}
	micros := format.TimeUnit{Value: &format.MicroSeconds{}}
	switch {
	case f.physical() == format.ByteArray:
		e.LogicalType.Value, e.ConvertedType = &format.StringType{}, thrift.New(deprecated.UTF8)
	case f.Type == value.Date:
		e.LogicalType.Value, e.ConvertedType = &format.DateType{}, thrift.New(deprecated.Date)
	case f.clock:
		e.LogicalType.Value, e.ConvertedType = &format.TimeType{Unit: micros}, thrift.New(deprecated.TimeMicros)
	case f.Type == value.Time:
		e.LogicalType.Value, e.ConvertedType = &format.TimestampType{IsAdjustedToUTC: f.Zoned, Unit: micros}, thrift.New(deprecated.TimestampMicros)
	case f.Type == value.Number && f.Storage.Kind == value.AsDecimal:
		precision, scale := int32(f.Storage.Precision), int32(f.Storage.Scale)
		e.LogicalType.Value, e.ConvertedType = &format.DecimalType{Precision: precision, Scale: scale}, thrift.New(deprecated.Decimal)
		e.Precision, e.Scale = thrift.New(precision), thrift.New(scale)
		if f.physical() == format.FixedLenByteArray {
			e.TypeLength = thrift.New[int32](wideBytes)
		}
	}
	return e
}
