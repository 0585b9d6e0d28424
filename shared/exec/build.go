package exec

import (
	"errors"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/exec/expr"
	"aerostat/shared/exec/grouping"
	"aerostat/shared/exec/operator"
	"aerostat/shared/plan"
)

// namedColumns is how many columns name a row that has no key.
const namedColumns = 3

// newEntry builds the steps that follow a source, or a step that is no Calc, which gives those columns.
func (r *Runner) newEntry(steps []*plan.Step, columns []plan.Slot) (*entry, error) {
	next, err := r.newBranches(steps, nil)
	return &entry{next, r.fragment.Source.Label, columns[:min(len(columns), namedColumns)]}, err
}

// newBranches builds steps in the order of Fragment.Walk.
func (r *Runner) newBranches(steps []*plan.Step, parent *calc) (b branches, err error) {
	for _, step := range steps {
		if step.Calc != nil {
			c, err := r.newCalc(step, parent)
			if err != nil {
				return b, err
			}
			b.calcs = append(b.calcs, c)
			continue
		}
		next, err := r.newOperator(step, parent)
		if err != nil {
			return b, err
		}
		b.others = append(b.others, next)
	}
	return b, nil
}

// newOperator builds any step but a Calc. One that has steps after it pushes to r.newEntry(step.Next, step.Output),
// and one that holds rows has r.memory track it.
func (r *Runner) newOperator(step *plan.Step, parent *calc) (operator.Operator, error) {
	switch {
	case step.Write != nil:
		return r.newWrite(step.Write.Exchange, parent), nil
	case step.Broadcast != nil:
		return r.newBroadcast(step)
	case step.Window != nil:
		return r.newWindow(step)
	}
	return nil, errors.New("the plan has an empty step")
}

func (r *Runner) newCalc(step *plan.Step, parent *calc) (c *calc, err error) {
	c = &calc{parent: parent, frame: expr.Frame{Conversions: r.conversions}}
	if step.Calc.Where != nil {
		c.where, err = expr.Compile(step.Calc.Where)
		if err != nil {
			return nil, err
		}
	}
	for i, e := range step.Calc.Exprs {
		compile := expr.Compile
		if e.Type == value.Text && r.task.Program.OnlyCarry(step.Next, i) {
			compile = expr.CompileCarried
		}
		compiled, err := compile(e)
		if err != nil {
			return nil, err
		}
		if compiled.Type == value.Number && r.onlySum(step.Next, i) {
			compiled = compiled.Wide()
		}
		c.exprs = append(c.exprs, compiled)
	}
	c.next, err = r.newBranches(step.Next, c)
	return c, err
}

// onlySum reports whether steps do nothing with a column but add it up, so that its wide decimals need not be canonicalized.
func (r *Runner) onlySum(steps []*plan.Step, column int) bool {
	return !slices.ContainsFunc(steps, func(s *plan.Step) bool {
		if s.Write == nil {
			return true
		}
		e := r.exchange(s.Write.Exchange)
		return e.Kind != plan.Groups || !grouping.TakesWide(e, column)
	})
}
