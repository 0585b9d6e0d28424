package exec_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"aerostat/shared/data/value"
	"aerostat/shared/exec"
	"aerostat/shared/exec/expr"
	"aerostat/shared/exec/rowtest"
	"aerostat/shared/exec/shuffle"
	"aerostat/shared/exec/table"
	"aerostat/shared/plan"
	"aerostat/shared/store"
)

// harness plays the scheduler for a program that a test writes by hand.
type harness struct {
	*testing.T
	plan.Program
	store        store.Store
	memory       int
	partitioning exec.Partitioning
	written      map[int]*exec.Written
	tasks        int
}

func newHarness(t *testing.T, memory int, exchanges ...plan.Exchange) *harness {
	t.Helper()
	h := &harness{T: t, store: store.NewMemory(1 << 30), memory: memory, written: map[int]*exec.Written{}}
	h.Exchanges = exchanges
	for i := range exchanges {
		h.written[i] = &exec.Written{}
	}
	return h
}

func (h *harness) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *harness) newTask(f plan.Fragment) (exec.Task, *shuffle.Writer) {
	h.Fragments, h.tasks = []plan.Fragment{f}, h.tasks+1
	task := exec.Task{Program: &h.Program, Number: h.tasks, Memory: h.memory, Inputs: map[int]exec.Input{}, Partitions: map[int]exec.Partitioning{}}
	for _, exchange := range f.Writes() {
		task.Partitions[exchange] = h.partitioning
	}
	return task, shuffle.NewWriter(h.Context(), h.store, fmt.Sprintf("mem://task-%d", h.tasks))
}

func (h *harness) record(report exec.Report, out *shuffle.Writer) {
	h.check(out.Commit())
	for i, exchange := range h.Fragments[0].Writes() {
		h.written[exchange].Add(report.Written[i])
	}
}

// scan runs one task from files, which feed stands for.
func (h *harness) scan(from plan.Source, steps []*plan.Step, feed func(*exec.Runner)) {
	h.Helper()
	from.Kind = plan.FromFiles
	task, out := h.newTask(plan.Fragment{Source: from, Steps: steps})
	runner, err := exec.Start(h.Context(), h.store, task, out)
	h.check(err)
	defer runner.Close()
	feed(runner)
	report, err := runner.Finish()
	h.check(err)
	h.record(report, out)
}

// scanRows shares rows out among three tasks.
func (h *harness) scanRows(types []value.Type, rows []rowtest.Row, steps ...*plan.Step) {
	h.Helper()
	for split := range slices.Chunk(rows, len(rows)/3+1) {
		h.scan(plan.Source{Output: slots(types...)}, steps, func(runner *exec.Runner) {
			for some := range slices.Chunk(split, 400) {
				_, err := runner.Consume(rowtest.Batch(runner.Pool(), types, some))
				if errors.Is(err, exec.ErrEnough) {
					return
				}
				h.check(err)
			}
		})
	}
}

// run runs a task for each partition of the source's exchange.
func (h *harness) run(from plan.Source, steps ...*plan.Step) error {
	written, partitions := h.written[from.Exchanges[0]], 1
	for _, segment := range written.Segments {
		partitions = max(partitions, segment.Partitions)
	}
	for partition := range partitions {
		in := exec.Input{PartitionID: shuffle.PartitionID{Partition: partition, Partitions: partitions}, Totals: written.Totals}
		for _, segment := range written.Segments {
			if segment.Covers(in.PartitionID) {
				in.Segments = append(in.Segments, segment)
			}
		}
		task, out := h.newTask(plan.Fragment{Source: from, Steps: steps})
		task.Inputs[from.Exchanges[0]] = in
		report, err := exec.Run(h.Context(), h.store, task, out)
		if err != nil {
			return err
		}
		h.record(report, out)
	}
	return nil
}

func (h *harness) rows(exchange int) (rows []rowtest.Row) {
	h.Helper()
	t := table.Table{Exchange: h.Exchanges[exchange], Segments: h.written[exchange].Segments}
	h.check(t.Read(h.Context(), h.store, func(some *value.Batch) error {
		rows = rowtest.Append(rows, plan.Types(t.Exchange.Input), &value.Batch{Pool: some.Pool, Columns: some.Columns, Rows: some.Rows})
		return nil
	}))
	if t.Len() != int64(len(rows)) {
		h.Errorf("the table claims %d rows, and has %d", t.Len(), len(rows))
	}
	return rows
}

// wantColumn checks one column of an exchange, as tables show it.
func (h *harness) wantColumn(exchange, column int, want ...string) {
	h.Helper()
	types := plan.Types(h.Exchanges[exchange].Input)
	batch := rowtest.Batch(value.NewPool(), types, h.rows(exchange))
	var got []string
	for _, v := range batch.Columns[column] {
		got = append(got, string(batch.Pool.Format(nil, types[column], v)))
	}
	if !slices.Equal(got, want) {
		h.Errorf("column %d of exchange %d is %q, want %q", column, exchange, got, want)
	}
}

func (h *harness) call(name string, args ...*plan.Expr) *plan.Expr {
	h.Helper()
	e, err := expr.Call(name, args, func(e *plan.Expr, to value.Type) (*plan.Expr, error) {
		return expr.Convert(e, to, plan.Conversion{})
	})
	h.check(err)
	return e
}

func slots(types ...value.Type) (slots []plan.Slot) {
	for i, t := range types {
		slots = append(slots, plan.Slot{Name: string(rune('a' + i)), Type: t})
	}
	return slots
}

func column(index int, t value.Type) *plan.Expr { return plan.Ref(plan.Column{ID: index, Type: t}) }

func number(text string) *plan.Expr { return plan.Literal(value.Number, text) }

func write(exchange int) *plan.Step { return &plan.Step{Write: &plan.Write{Exchange: exchange}} }

func calc(where *plan.Expr, exprs []*plan.Expr, next ...*plan.Step) *plan.Step {
	return &plan.Step{Calc: &plan.Calc{Where: where, Exprs: exprs}, Next: next}
}

func ascending(types ...value.Type) (order []plan.SortKey) {
	for i, t := range types {
		order = append(order, plan.SortKey{Expr: column(i, t)})
	}
	return order
}

// texts is a batch of one column.
func texts(pool *value.Pool, all ...string) *value.Batch {
	batch := &value.Batch{Pool: pool, Columns: make([][]value.Value, 1), Rows: len(all)}
	for _, text := range all {
		batch.Columns[0] = append(batch.Columns[0], pool.Intern([]byte(text)))
	}
	return batch
}
