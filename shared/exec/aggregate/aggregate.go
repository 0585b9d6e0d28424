// Package aggregate holds the states of aggregates. Each is exact and can be merged in any order,
// which is why a result does not depend on how its input was split.
package aggregate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/expr"
	"aerostat/shared/plan"
)

// State is one aggregate's state for many groups.
type State interface {
	storage
	Result(group uint32) value.Value
}

// storage is what a state keeps. Of several calls that need the same, the first keeps it, and the others have it borrowed.
type storage interface {
	// Resize adds empty groups. To 0, it forgets all.
	Resize(groups int)
	// Add takes a batch of rows, given each row's group and a column for each argument.
	Add(groups []uint32, args [][]value.Value)
	// Append appends a group's state, in a form that needs no pool.
	Append(dst []byte, group uint32) []byte
	// Merge takes in a state that Append wrote, and returns what follows it.
	Merge(group uint32, src []byte) (rest []byte)
	// Bytes is the memory in use.
	Bytes() int
}

type borrowed struct{}

func (borrowed) Resize(int)                         {}
func (borrowed) Add([]uint32, [][]value.Value)      {}
func (borrowed) Append(dst []byte, _ uint32) []byte { return dst }
func (borrowed) Merge(_ uint32, src []byte) []byte  { return src }
func (borrowed) Bytes() int                         { return 0 }

// parameters are what a state needs to know of its call.
type parameters struct {
	types     []value.Type // of the arguments
	constants []decimal.Decimal
	// cells are shared with the other calls of a set.
	cells *cells
	// histograms has those of the other calls of a set, by the column that they count.
	histograms map[int]*histogram
	column     int
	// hourlies has theirs, by the columns of the readings and the hours.
	hourlies   map[[2]int]*hourly
	lastColumn int
}

func parametersOf(call plan.Call) (p parameters) {
	for _, arg := range call.Args {
		p.types = append(p.types, arg.Type)
	}
	for _, constant := range call.Constants {
		p.constants = append(p.constants, decimal.RequireFromString(constant))
	}
	return p
}

// Names lists the aggregates.
func Names() []string { return slices.Sorted(maps.Keys(Definitions)) }

// Lookup finds the form of an aggregate that takes so many arguments, constants included.
func Lookup(name string, args int) (*Definition, error) {
	forms := Definitions[name]
	if len(forms) == 0 {
		return nil, expr.UnknownFunction(name, Names())
	}
	for i, form := range forms {
		if len(form.Params)+form.Constants == args {
			return &forms[i], nil
		}
	}
	return nil, fmt.Errorf("wrong number of arguments: write %s", forms[0].Usage)
}

// Call checks a use of an aggregate, converts its arguments and sets its constants apart.
func Call(name string, args []*plan.Expr, coerce expr.Coercer) (plan.Call, error) {
	form, err := Lookup(name, len(args))
	if err != nil {
		return plan.Call{}, err
	}
	call := plan.Call{Func: name}
	for i, param := range form.Params {
		arg, err := expr.Require(args[i], param.Type, name, coerce)
		if err != nil {
			return call, err
		}
		call.Args = append(call.Args, arg)
	}
	for _, constant := range args[len(form.Params):] {
		if constant.Op != plan.OpLiteral || constant.Type != value.Number {
			return call, fmt.Errorf("%s needs a plain number there: write %s", name, form.Usage)
		}
		call.Constants = append(call.Constants, constant.Literal)
	}
	if form.check != nil {
		err = form.check(parametersOf(call).constants)
	}
	return call, err
}

// DefinitionOf is the form that a checked call uses.
func DefinitionOf(call plan.Call) *Definition {
	form, err := Lookup(call.Func, len(call.Args)+len(call.Constants))
	if err != nil {
		panic(fmt.Sprintf("unchecked call of %s: %v", call.Func, err))
	}
	return form
}

// ResultOf gives the type of a checked call's result, and whether that is a number that never has a fraction.
func ResultOf(call plan.Call) (t value.Type, whole bool) {
	switch result := DefinitionOf(call).result; {
	case call.Share || result == anyNumber:
		return value.Number, false
	case result == wholeNumber:
		return value.Number, true
	case result == likeTerms:
		return value.Number, call.Args[0].Whole
	}
	return call.Args[0].Type, call.Args[0].Whole
}

// New returns the empty state of a checked call on its own.
func New(pool *value.Pool, call plan.Call) State {
	return &alone{newSet(pool, []plan.Call{call}), make([][][]value.Value, 1)}
}

// alone is a set of one call.
type alone struct {
	*Set
	args [][][]value.Value
}

func (a *alone) Add(groups []uint32, args [][]value.Value) {
	a.args[0] = args
	a.Set.Add(groups, a.args)
}

func (a *alone) Result(g uint32) value.Value { return a.Set.Result(0, g) }
