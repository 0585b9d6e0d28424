package exec

import (
	"context"
	"fmt"

	"aerostat/shared/exec/grouping"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/exec/sorting"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// Combine merges segments of Groups or Sorted into the current segment of out, which the caller ends.
func Combine(ctx context.Context, st store.Store, program *plan.Program, exchange int, in Input, out *shuffle.Writer) error {
	switch e := &program.Exchanges[exchange]; e.Kind {
	case plan.Groups:
		return grouping.Combine(ctx, st, e, in.Segments, in.PartitionID, out)
	case plan.Sorted:
		if !e.Keyed {
			format := sorting.NewFormat(plan.Types(e.Input), e.Order)
			return format.MergeRuns(ctx, st, in.Segments, e.LimitEnd(), format.NewRunWriter(out).Write)
		}
		return sorting.MergeRecords(ctx, st, in.Segments, e.LimitEnd(), func(key, value []byte) error {
			out.Add(key, value)
			return out.Err()
		})
	default:
		return fmt.Errorf("a %s exchange has no runs to combine", e.Kind)
	}
}
