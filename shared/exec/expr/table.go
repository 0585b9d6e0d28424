package expr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"aerostat/shared/data/value"
	"aerostat/shared/language/suggest"
	"aerostat/shared/plan"
)

// form is one signature of a function or an operator. See docs/extending.md.
type form struct {
	name string
	// usage and doc are for messages and the reference. A form that only the engine writes has neither.
	usage, doc string

	params []value.Type
	// repeats is how many of the last params may be given again, any number of times.
	repeats int
	// optionalLast is the type of one more argument after the repeats, if there can be one.
	optionalLast value.Type
	result       value.Type
	// compares says how the typeVar arguments are compared, if they are.
	compares comparison

	// whole and fallible set the plan.Expr fields of those names. Nil means never.
	whole, fallible func(args []*plan.Expr) bool
	// zoned sets the plan.Expr field of that name. Nil means that a time is zoned if an argument is.
	zoned func(args []*plan.Expr) bool
	// check vets the converted arguments.
	check func(args []*plan.Expr) error
	// rewrite may give an expression to stand for the call. It gets the arguments before they are converted.
	rewrite func(args []*plan.Expr, coerce Coercer) (*plan.Expr, error)
	build   func(call) *Expr
}

type comparison uint8

const (
	forEquality comparison = iota + 1
	forOrder
)

// call is a checked call, with its arguments compiled.
type call struct {
	*plan.Expr
	args []*Expr
	// carried says that nothing compares the texts that it gives.
	carried bool
}

// keep gives the word of a text that the call has made.
func (c call) keep(pool *value.Pool, s []byte) value.Value {
	if c.carried {
		return pool.Store(s)
	}
	return pool.Intern(s)
}

const (
	number    = value.Number
	text      = value.Text
	timestamp = value.Time
	date      = value.Date
	condition = value.Bool
	interval  = value.Interval
	// anyType takes every type as it is.
	anyType = value.Any
	// typeVar takes any type, but the same one wherever a form has it.
	typeVar value.Type = 255
)

func takes(params ...value.Type) []value.Type { return params }

func (f *form) accepts(args int) bool {
	extra := args - len(f.params)
	return extra == 0 || extra > 0 && f.repeats > 0 && (extra%f.repeats == 0 || f.optionalLast != anyType)
}

// param is the type of argument i of so many.
func (f *form) param(i, args int) value.Type {
	extra := i - len(f.params)
	switch {
	case extra < 0:
		return f.params[i]
	case i == args-1 && (extra+1)%f.repeats != 0:
		return f.optionalLast
	}
	return f.params[len(f.params)-f.repeats+extra%f.repeats]
}

// fits reports whether the form takes the arguments with no conversion, but for those of typeVar.
func (f *form) fits(args []*plan.Expr) bool { return f.accepts(len(args)) && f.cost(args) == 0 }

// cost weighs the conversions that the arguments need. Text can become anything, and so is the lightest.
func (f *form) cost(args []*plan.Expr) (cost int) {
	for i, arg := range args {
		switch param := f.param(i, len(args)); {
		case param == typeVar || arg.Type.Fits(param):
		case isQuoted(arg):
			cost++
			if read, err := readLiteral(arg, readAs(param), value.OpenOrder); err != nil || !read.Type.Fits(param) {
				cost += 2
			}
		case param == date: // which would drop a clock
			cost += 5
		case arg.Type == text:
			cost += 2
		default:
			cost += 3
		}
	}
	return cost
}

// readAs is the type that text is read as on its way to another.
func readAs(t value.Type) value.Type {
	if t == date {
		return timestamp
	}
	return t
}

func always([]*plan.Expr) bool { return true }
func never([]*plan.Expr) bool  { return false }

// allWhole holds if no argument is a number that may have a fraction.
func allWhole(args []*plan.Expr) bool {
	return !slices.ContainsFunc(args, func(e *plan.Expr) bool { return e.Type == number && !e.Whole && e.Op != plan.OpNull })
}

func firstWhole(args []*plan.Expr) bool { return allWhole(args[:1]) }

// Entry documents one form of a function or an operator.
type Entry struct{ Family, Name, Usage, Doc string }

var (
	functions = map[string][]form{}
	reference []Entry
)

// define adds a family's forms to the table. A call takes the first form that needs the least conversion.
func define(family string, forms ...form) {
	for _, f := range forms {
		functions[f.name] = append(functions[f.name], f)
		if f.usage != "" {
			reference = append(reference, Entry{family, f.name, f.usage, f.doc})
		}
	}
}

// defineAs defines a form under several names. Its usage starts after the name.
func defineAs(family, names string, f form) {
	arguments := f.usage
	for name := range strings.FieldsSeq(names) {
		f.name, f.usage = name, name+arguments
		define(family, f)
	}
}

// Reference lists the forms that users can write, family by family.
func Reference() []Entry { return slices.Clone(reference) }

// Has reports whether the table has a name.
func Has(name string) bool { return functions[name] != nil }

// Functions lists the names that users write as calls, and not as operators.
func Functions() []string { return functionNames() }

var functionNames = sync.OnceValue(func() []string {
	names := map[string]bool{}
	for _, entry := range reference {
		if strings.HasPrefix(entry.Usage, entry.Name+"(") {
			names[entry.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
})

// namesElsewhere maps what other tools call a function to its name here, where spelling alone would suggest another.
var namesElsewhere = map[string]string{
	"average": "mean", "std": "stddev", "sd": "stddev", "quantile": "quantile_cont", "nunique": "count_distinct",
	"nvl": "coalesce", "int": "trunc", "float": "number", "str": "text", "string": "text",
	"group_concat": "string_agg", "listagg": "string_agg", "list": "string_agg", "array_agg": "string_agg",
	"to_char": "strftime", "date_format": "strftime", "to_date": "strptime", "date_parse": "strptime", "format": "printf",
}

// unrepeatable lists the functions of the present time and of chance.
var unrepeatable = strings.Fields(`now today current_date current_time current_timestamp localtime localtimestamp get_current_time
	get_current_timestamp transaction_timestamp random rand setseed uuid uuidv4 uuidv7 gen_random_uuid`)

// RefuseUnrepeatable gives the reason why there is no function or keyword of a name, if it is of the present time or of chance.
func RefuseUnrepeatable(name string) error {
	if !slices.Contains(unrepeatable, name) {
		return nil
	}
	return fmt.Errorf("%s is not supported, since the same input must always give the same result; write the value, or pass it as a parameter", name)
}

// UnknownFunction is the error for a name that the table lacks. It may suggest one of the caller's own names too.
func UnknownFunction(name string, others []string) error {
	if isSymbol(name) {
		return fmt.Errorf("there is no operator %s", name)
	}
	if err := RefuseUnrepeatable(name); err != nil {
		return err
	}
	if meant, ok := namesElsewhere[name]; ok {
		return fmt.Errorf("unknown function %q; did you mean %q?", name, meant)
	}
	return fmt.Errorf("unknown function %q%s", name, suggest.Hint(name, slices.Concat(others, Functions())))
}

func isSymbol(name string) bool { return strings.Trim(name, "+-*/%^=!<>|?:&~") == "" }

func lookUp(name string, args []*plan.Expr) (*form, error) {
	forms := functions[name]
	if forms == nil {
		return nil, UnknownFunction(name, nil)
	}
	var best *form
	for i := range forms {
		if f := &forms[i]; f.accepts(len(args)) && (best == nil || f.cost(args) < best.cost(args)) {
			best = f
		}
	}
	if best != nil {
		return best, nil
	}
	var usages []string
	for _, f := range forms {
		if f.usage != "" {
			usages = append(usages, f.usage)
		}
	}
	return nil, fmt.Errorf("wrong number of arguments: write %s", cmp.Or(strings.Join(slices.Compact(usages), " or "), name))
}
