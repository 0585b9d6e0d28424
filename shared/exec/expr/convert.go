package expr

import (
	"bytes"
	"fmt"

	"aerostat/shared/data/cell"
	"aerostat/shared/data/value"
	"aerostat/shared/plan"
)

// The operations that Convert writes.
const (
	opNumber   = "number"
	opTime     = "time"
	opText     = "text"
	opInterval = "interval"
)

func init() {
	define("Conversions", form{
		name: opNumber, usage: "number(x)", doc: "Text read as a number, under the input's settings.",
		params: takes(anyType), result: number, rewrite: convertTo(number), build: read(strict),
	}, form{
		name: opTime, usage: "time(x)", doc: "Text, a date, or a number such as 20240531, read as a time.",
		params: takes(anyType), result: timestamp, rewrite: convertTo(timestamp), build: read(strict),
	}, form{
		name: opText, usage: "text(x)", doc: "A value as text. A column of the input keeps its spelling.",
		params: takes(anyType), result: text, rewrite: convertTo(text), build: toText,
	},
		form{name: tryPrefix + opNumber, params: takes(anyType), result: number, build: read(lenient)},
		form{name: tryPrefix + opTime, params: takes(anyType), result: timestamp, build: read(lenient)},
		form{name: opInterval, params: takes(text), result: interval, build: readInterval(strict)},
		form{name: tryPrefix + opInterval, params: takes(text), result: interval, build: readInterval(lenient)})
}

func convertTo(t value.Type) func([]*plan.Expr, Coercer) (*plan.Expr, error) {
	return func(args []*plan.Expr, coerce Coercer) (*plan.Expr, error) {
		e, err := Require(args[0], t, t.String(), coerce)
		if err != nil {
			return nil, err
		}
		return Convert(e, t, plan.Conversion{}) // what fits may still be a date, or of no type
	}
}

// Convert gives an expression another type. Text is read under a conversion's rules, and a number that is to be
// a time as a packed date. A literal is read at once, and may become a date where a time is asked for.
func Convert(e *plan.Expr, to value.Type, how plan.Conversion) (*plan.Expr, error) {
	converted := &plan.Expr{Op: to.String(), Type: to, Args: []*plan.Expr{e}}
	switch from := e.Type; {
	case from == to || to == anyType:
		return e, nil
	case e.Op == plan.OpNull:
		return plan.Null(to), nil
	case from == anyType:
		typed := *e
		typed.Type = to
		return &typed, nil
	case to == date:
		t, err := Convert(e, timestamp, how)
		if err != nil {
			return nil, err
		}
		return Call("date", []*plan.Expr{t}, nil)
	case to == text || from == date && to == timestamp:
		return foldCall(converted), nil
	case isQuoted(e) || isLiteral(e) && from == number && to == timestamp:
		return readLiteral(e, to, how.Rules.Format.Order)
	case from == number && to == timestamp, from == text && to == interval:
		converted.Fallible = true
	case from == text && (to == number || to == timestamp):
		how.Rules.Type = to
		converted.Fallible, converted.Conversion = true, &how
	default:
		return nil, &typeError{have: from, want: to}
	}
	return converted, nil
}

// readLiteral knows no markers or decimal commas: they are how files are written, and not queries.
func readLiteral(e *plan.Expr, to value.Type, order value.DateOrder) (*plan.Expr, error) {
	spelling := bytes.TrimSpace([]byte(e.Literal))
	switch to {
	case number:
		if n, err := NumberLiteral(string(spelling)); err == nil {
			return n, nil
		}
		return nil, fmt.Errorf("%.80q is not a number", e.Literal)
	case timestamp:
		t, err := value.ParseTime(spelling, order)
		if err != nil {
			return nil, fmt.Errorf("%.80q %w; write a date in quotes, as 2016-01-31", e.Literal, err)
		}
		if value.Day.Cut(t) == t {
			to = date
		}
		return constantOf(nil, to, t), nil
	case interval:
		v, err := parseInterval(spelling)
		if err != nil {
			return nil, err
		}
		return constantOf(nil, to, v), nil
	case condition:
		if e.Literal == "true" || e.Literal == "false" {
			return plan.Literal(condition, e.Literal), nil
		}
	}
	return nil, &typeError{have: e.Type, want: to}
}

func toText(c call) *Expr {
	from := c.Args[0].Type
	return making(func(dst []byte, pool *value.Pool, x []value.Value) ([]byte, error) {
		return pool.Format(dst, from, x[0]), nil
	})(c)
}

// ConversionError is a value that could not be read as a number or a time.
type ConversionError struct {
	// Column is the column that the value came from, or else the conversion's label. It may be empty.
	Column                string
	Value, Reason, Advice string
}

func (e *ConversionError) Error() string {
	if e.Advice == "" {
		return fmt.Sprintf("%.80q %s", e.Value, e.Reason)
	}
	return fmt.Sprintf("%.80q %s; %s", e.Value, e.Reason, e.Advice)
}

// strictness says whether a value that cannot be converted fails its row, or is missing.
type strictness bool

const (
	strict  strictness = true
	lenient strictness = false
)

func read(s strictness) func(call) *Expr {
	return func(c call) *Expr {
		switch {
		case c.Conversion != nil:
			return readText(c, s)
		case c.Args[0].Type == number:
			return readPackedDate(c, s)
		}
		return &Expr{Type: c.Type, Column: -1, bind: c.args[0].bind} // a date's word is that of its midnight
	}
}

func readText(c call, s strictness) *Expr {
	return rowwiseWithState(c.Type, c.args, func(f *Frame) rowFunc {
		r := f.Conversions.reader(c.Conversion, f.Pool)
		return func(pool *value.Pool, x []value.Value) (value.Value, error) {
			spelling := pool.Text(x[0])
			v, err := r.Read(bytes.TrimSpace(spelling))
			switch {
			case err == nil:
				return v, nil
			case s == lenient && !err.Fatal:
				return value.Missing, nil
			}
			failure := &ConversionError{Column: c.Conversion.Rules.Name, Value: string(spelling), Reason: err.Reason, Advice: err.Advice}
			if failure.Column == "" {
				failure.Column = c.Conversion.Label
			}
			if err.Advice == cell.MarkerAdvice && f.Conversions == nil { // markers apply only to the input's text
				failure.Advice = ""
			}
			return v, failure
		}
	})
}

func parseInterval(spelling []byte) (value.Value, error) {
	if v, ok := value.ParseInterval(spelling); ok {
		return v, nil
	}
	return value.Missing, fmt.Errorf("%.80q is not an interval such as '7 hours' or '1 month 2 days', "+
		"which is 10,000 years at most, and has no fraction of a second beside months", spelling)
}

func readInterval(s strictness) func(call) *Expr {
	return perRow(func(pool *value.Pool, x []value.Value) (value.Value, error) {
		v, err := parseInterval(pool.Text(x[0]))
		if s == lenient {
			return v, nil
		}
		return v, err
	})
}

func readPackedDate(c call, s strictness) *Expr {
	return rowwise(timestamp, c.args, func(pool *value.Pool, x []value.Value) (value.Value, error) {
		var buffer [64]byte
		digits := pool.Format(buffer[:0], number, x[0])
		t, err := value.ParseTime(digits, value.OpenOrder)
		if err != nil && s == strict {
			return t, &ConversionError{Value: string(digits), Reason: err.Error()}
		}
		return t, nil
	})
}
