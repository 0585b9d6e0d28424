package expr

import (
	"fmt"
	"slices"

	"aerostat/shared/plan"
)

// Compile turns a checked expression, whose columns are indexes, into one that can be bound to frames.
func Compile(e *plan.Expr) (*Expr, error) { return compile(e, setting{}) }

// CompileCarried is Compile for a caller that never compares the texts that it gets, so that they need not be interned.
func CompileCarried(e *plan.Expr) (*Expr, error) { return compile(e, setting{carried: true}) }

// CompileAll compiles each expression.
func CompileAll(exprs []*plan.Expr) ([]*Expr, error) { return compileAll(exprs, setting{}) }

// setting is what an expression's place in a larger one means for it.
type setting struct{ inMemo, carried bool }

func compileAll(exprs []*plan.Expr, where setting) ([]*Expr, error) {
	compiled := make([]*Expr, len(exprs))
	for i, e := range exprs {
		var err error
		compiled[i], err = compile(e, where)
		if err != nil {
			return nil, err
		}
	}
	return compiled, nil
}

func compile(e *plan.Expr, where setting) (compiled *Expr, err error) {
	switch {
	case e.Op == plan.OpColumn:
		return ColumnAt(e.Column, e.Type), nil
	case e.IsConstant():
		return compileConstant(e), nil
	}
	if column := soleText(e); !where.inMemo && column != nil {
		compiled, err = compilePerText(e, column, where.carried)
	} else {
		compiled, err = compileCall(e, where)
	}
	if err != nil {
		return nil, err
	}
	if isObserved(e) {
		compiled = observed(compiled, e.Conversion)
	}
	compiled.fallible = e.Any(func(part *plan.Expr) bool { return part.Fallible })
	return compiled, nil
}

func compileCall(e *plan.Expr, where setting) (*Expr, error) {
	f, err := lookUp(e.Op, e.Args)
	if err != nil {
		return nil, err
	}
	if f.build == nil || !f.fits(e.Args) {
		return nil, fmt.Errorf("the plan has an unchecked call of %s", e.Op)
	}
	args, err := compileAll(e.Args, setting{where.inMemo, e.IsBytewise()})
	if err != nil {
		return nil, err
	}
	if e.IsSearch() {
		args[0] = likeLiterals(args[0], e.Args[1:])
	}
	return f.build(call{e, args, where.carried}), nil
}

// compilePerText evaluates the whole expression once for each text of its one column.
func compilePerText(e, column *plan.Expr, carried bool) (*Expr, error) {
	first := &plan.Expr{Op: plan.OpColumn, Type: text}
	body, err := compileCall(e.Substitute(func(*plan.Expr) *plan.Expr { return first }), setting{true, carried})
	if err != nil {
		return nil, err
	}
	return memoized(ColumnAt(column.Column, text), body), nil
}

// soleText returns the text column that is all that a chain of calls depends on, or nil.
// A single call is left to memoize itself, if it is costly enough. Parts that must see every row rule it out.
func soleText(e *plan.Expr) (column *plan.Expr) {
	rulesOut := func(part *plan.Expr) bool {
		if part.Op != plan.OpColumn {
			return isObserved(part)
		}
		if column == nil {
			column = part
		}
		return part.Type != text || part.Column != column.Column
	}
	if all(e.Args, func(arg *plan.Expr) bool { return len(arg.Args) == 0 }) ||
		slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return arg.Any(rulesOut) }) {
		return nil
	}
	return column
}
