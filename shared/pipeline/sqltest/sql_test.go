package sqltest

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"aerostat/shared/data/value"
	"aerostat/shared/language/job"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/local"
	"aerostat/shared/pipeline/scheduler"
	"aerostat/shared/sink"
	"aerostat/shared/store"
)

var update = flag.Bool("update", false, "write the answers into the test files")

// tuning cuts a query's largest table into about so many splits.
type tuning struct {
	splits, workers, reducers int
	memory                    int64
	shuffleJoins              bool
}

var tunings = []tuning{
	{splits: 1, workers: 1, memory: 64 << 20},
	{splits: 3, workers: 2, reducers: 3, memory: 16 << 10, shuffleJoins: true},
	{splits: 23, workers: 4, memory: 256 << 10},
}

func TestAnswersAtEveryTuning(t *testing.T) {
	eachFile(t, func(t *testing.T, file *testFile) {
		file.eachQuery(t, func(t *testing.T, r *record) {
			for i, tuning := range tunings {
				answer, err := r.run(t.Context(), tuning)
				if *update && i == 0 {
					r.accept(answer, err)
				}
				if fault := r.verify(answer, err); fault != "" {
					t.Fatalf("%s:%d, with %+v:\n%s\n%s", file.path, r.line, tuning, r.sql(), fault)
				}
			}
		})
		if *update {
			if err := file.save(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// accept never turns a query into a refusal, or a refusal into a query.
func (r *record) accept(answer []string, err error) {
	switch {
	case r.is("query") && err == nil:
		r.answer = answer
	case r.is("refuse") && err != nil && !r.isSaidBy(err):
		r.answer = strings.Split(err.Error(), "\n")[:1]
	}
}

func (r *record) isSaidBy(err error) bool {
	return len(r.answer) > 0 && strings.Contains(err.Error(), strings.Join(r.answer, "\n"))
}

// judge says what is wrong with an outcome, if anything is.
func (r *record) verify(answer []string, err error) string {
	switch {
	case r.is("query") && err != nil:
		return "failed: " + err.Error()
	case r.is("query"):
		return cmp.Diff(r.answer, answer)
	case err == nil:
		return "was not refused, and gave:\n" + strings.Join(answer, "\n")
	case string(pipeline.CodeOf(err)) != r.directive[1] || !r.isSaidBy(err):
		return fmt.Sprintf("want %s with %q, got %s: %v", r.directive[1], r.answer, pipeline.CodeOf(err), err)
	}
	return ""
}

func (r *record) run(ctx context.Context, tuning tuning) ([]string, error) {
	j, err := job.FromSQL(r.sql())
	if err != nil {
		return nil, pipeline.Errorf(pipeline.BadJob, "%v", err)
	}
	st, largest := store.NewMemory(1<<30), 0
	defer func() { _ = st.Close() }() // it holds nothing that is still wanted
	request := scheduler.Request{Run: "test", Job: j, Tables: map[string][]string{}}
	for name, text := range r.tables {
		location := "mem://in/" + name + ".csv"
		if _, err := store.WriteAll(ctx, st, location, []byte(text), store.Condition{}); err != nil {
			return nil, err
		}
		request.Tables[name], largest = []string{location}, max(largest, len(text))
	}
	request.Tuning = pipeline.Tuning{SplitSize: int64(largest/tuning.splits + 1), Workers: tuning.workers, Reducers: tuning.reducers, Memory: tuning.memory}
	request.Tuning.ShuffleJoins = tuning.shuffleJoins
	result, err := local.Driver{Store: st, Work: "mem://work"}.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return answerOf(ctx, st, result.Tables[0])
}

func answerOf(ctx context.Context, st store.Store, t sink.Table) ([]string, error) {
	lines, cells := []string{answerLine(t.Names())}, make([]string, len(t.Stage.Columns))
	err := t.Read(ctx, st, func(rows *value.Batch) error {
		for row := range rows.Rows {
			for i, column := range t.Stage.Columns {
				cells[i] = "NULL"
				if v := rows.Columns[i][row]; v != value.Missing {
					cells[i] = string(rows.Pool.Format(nil, column.Type, v))
				}
			}
			lines = append(lines, answerLine(cells))
		}
		return nil
	})
	if read := int64(len(lines) - 1); err == nil && read != t.Len() {
		err = fmt.Errorf("the table says that it has %d rows, and %d were read", t.Len(), read)
	}
	return lines, err
}
