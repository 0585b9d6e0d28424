package exec

import (
	"slices"

	"aerostat/shared/plan"
)

// keyUse is what a FromGroups fragment does with its groups' keys. Where it only writes them as the keys
// of a Sorted exchange, their bytes pass straight through, which with many groups is most of the work saved.
type keyUse struct {
	// passed has the exchanges whose records' keys are the groups' own.
	passed map[int]bool
	// decoded says that something needs the keys as columns.
	decoded bool
}

const notKey = -1

func (r *Runner) findKeyUse(keys int) keyUse {
	use, keyOf := keyUse{passed: map[int]bool{}}, slices.Repeat([]int{notKey}, len(r.fragment.Source.Output))
	for key := range keys {
		keyOf[key] = key
	}
	use.trace(r.task.Program, r.fragment.Steps, keys, keyOf)
	return use
}

// trace follows the keys through steps, given which of them each column is.
func (u *keyUse) trace(program *plan.Program, steps []*plan.Step, keys int, keyOf []int) {
	isKey := func(e *plan.Expr) bool { return e.Op == plan.OpColumn && keyOf[e.Column] != notKey }
	for _, step := range steps {
		if step.Calc != nil {
			u.decoded = u.decoded || step.Calc.Where.Any(isKey)
			next := slices.Repeat([]int{notKey}, len(step.Calc.Exprs))
			for i, e := range step.Calc.Exprs {
				if isKey(e) {
					next[i] = keyOf[e.Column]
				} else if e.Any(isKey) {
					u.decoded = true
				}
			}
			u.trace(program, step.Next, keys, next)
			continue
		}
		needed := slices.Clone(keyOf)
		if step.Write != nil && isSortedByKeys(&program.Exchanges[step.Write.Exchange], keys, keyOf) {
			u.passed[step.Write.Exchange] = true
			for _, by := range program.Exchanges[step.Write.Exchange].Order {
				needed[by.Expr.Column] = notKey
			}
		}
		u.decoded = u.decoded || slices.ContainsFunc(needed, func(key int) bool { return key != notKey })
	}
}

func isSortedByKeys(e *plan.Exchange, keys int, keyOf []int) bool {
	for i, by := range e.Order {
		if keyOf[by.Expr.Column] != i || by.Descending || by.NullsFirst {
			return false
		}
	}
	return e.Keyed && len(e.Order) == keys
}
