package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"aerostat/shared/language/job"
	"aerostat/shared/pipeline"
)

// settingFlags are named as the job's input settings that they override.
var settingFlags = []struct {
	name, usage string
	repeats     bool
}{
	{name: "delimiter", usage: "the `character` between fields, or tab or spaces (default: found in each file)"},
	{name: "encoding", usage: "the `name` of an encoding other than UTF-8, such as gb18030"},
	{name: "header", usage: "the header's `line`, or none (default: found by its names)"},
	{name: "skip-after-header", usage: "pass over `N` lines, such as units, after the header"},
	{name: "skip-footer", usage: "pass over each file's last `N` lines that are not blank"},
	{name: "layout", usage: "a layout's `name` or file, or none (default: the built-in one that a file proves)"},
	{name: "sheet", usage: "the `name` or number of a workbook's sheet (default: the only one with data)"},
	{name: "include", usage: "read only the files that match a `glob`, such as '*.csv' (repeats)", repeats: true},
	{name: "date-order", usage: "the `order` in dates such as 01/02/2016: dmy or mdy"},
	{name: "decimal", usage: "the decimal `mark`: , or ."},
	{name: "missing", usage: "a `value` that stands for none, such as -999, or COLUMN=VALUE (repeats)", repeats: true},
	{name: "keep", usage: "a `value` that is real though it looks missing, such as 999.9, or COLUMN=VALUE (repeats)", repeats: true},
	{name: "max-bad-rows", usage: "set up to `N` bad rows aside instead of failing"},
}

// jobFlags change a job from the command line.
type jobFlags struct {
	settings        map[string]*[]string
	columns, params []string
}

func addSettingFlags(cmd *cobra.Command) *jobFlags {
	f := &jobFlags{settings: map[string]*[]string{}}
	for _, flag := range settingFlags {
		f.settings[flag.name] = cmd.Flags().StringArray(flag.name, nil, flag.usage)
	}
	return f
}

func addJobFlags(cmd *cobra.Command) *jobFlags {
	f := addSettingFlags(cmd)
	cmd.Flags().StringArrayVar(&f.columns, "column", nil, "say where a job's column is: `NAME=HEADER` or NAME=POSITION (repeats)")
	cmd.Flags().StringArrayVar(&f.params, "set", nil, "set one of the job's params: `PARAM=VALUE` (repeats)")
	cmd.ValidArgsFunction = completeJob
	return f
}

func completeJob(_ *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	for _, name := range job.Builtins() {
		if len(args) == 0 && strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// load reads a built-in job or a job file, and applies the flags.
func (f *jobFlags) load(ctx context.Context, name string) (*job.Job, error) {
	if job.IsFile(name) {
		return f.apply(job.LoadFile(name))
	}
	return f.apply(job.Load(ctx, name, nil))
}

func (f *jobFlags) overrides() job.Overrides {
	overrides := job.Overrides{Settings: map[string][]string{}, Columns: f.columns, Params: f.params}
	for _, flag := range settingFlags {
		if values := *f.settings[flag.name]; len(values) > 0 && flag.repeats {
			overrides.Settings[flag.name] = values
		} else if len(values) > 0 {
			overrides.Settings[flag.name] = values[len(values)-1:]
		}
	}
	return overrides
}

func (f *jobFlags) apply(j *job.Job, err error) (*job.Job, error) {
	if err == nil {
		j, err = j.With(f.overrides())
	}
	if err != nil {
		return nil, wrongCall{err}
	}
	return j, nil
}

// byteSize is a flag such as 64MiB.
type byteSize int64

func (b *byteSize) Type() string { return "size" }

func (b *byteSize) String() string {
	if *b == 0 {
		return ""
	}
	return strings.ReplaceAll(humanize.IBytes(uint64(*b)), " ", "")
}

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64/4 {
		return errors.New("give a size from 1 byte up, such as 64MiB")
	}
	*b = byteSize(size)
	return nil
}

type tuningFlags struct {
	cmd               *cobra.Command
	splitSize, memory byteSize
	workers, reducers int
}

func addTuningFlags(cmd *cobra.Command) *tuningFlags {
	f := &tuningFlags{cmd: cmd}
	cmd.Flags().Var(&f.splitSize, "split-size", "input for each mapper (default: by the input's size)")
	cmd.Flags().IntVar(&f.workers, "workers", runtime.GOMAXPROCS(0), "run `N` tasks at once")
	cmd.Flags().IntVar(&f.reducers, "reducers", 0, "write `N` part files a stage (default: as the job says)")
	cmd.Flags().Var(&f.memory, "memory", "memory for groups and sorting, past which they spill to temporary files (default: 256MiB, or 64MiB a worker if more)")
	return f
}

// tuning also has the garbage collector keep the whole process near the memory asked for.
func (f *tuningFlags) tuning() (pipeline.Tuning, error) {
	switch {
	case f.workers < 1:
		return pipeline.Tuning{}, wrongCall{errors.New("--workers must be 1 or more")}
	case f.cmd.Flags().Changed("reducers") && (f.reducers < 1 || f.reducers > job.MaxReducers):
		return pipeline.Tuning{}, wrongCall{fmt.Errorf("--reducers must be from 1 to %d", job.MaxReducers)}
	}
	const leastPerWorker, fairPerWorker, overhead = 8 << 20, 32 << 20, 16 << 20
	workers := min(f.workers, pipeline.MaxWave)
	if f.memory > 0 && !f.cmd.Flags().Changed("workers") { // each has buffers of its own, which many would take past twice the memory
		workers = min(workers, max(int(f.memory/fairPerWorker), 2))
	}
	each := max(cmp.Or(int64(f.memory), max(256<<20, int64(workers)*64<<20))/int64(workers), leastPerWorker)
	debug.SetGCPercent(50)                         // the heap is mostly large arrays with no pointers, so collecting is cheap
	if debug.SetMemoryLimit(-1) == math.MaxInt64 { // unless GOMEMLIMIT says otherwise
		spare := int64(overhead)
		if each >= fairPerWorker {
			spare = min(spare, each/4)
		}
		debug.SetMemoryLimit(workStoreBytes + int64(len(ballast)) + int64(workers)*(each+each/4+spare))
	}
	return pipeline.Tuning{SplitSize: int64(f.splitSize), Workers: workers, Reducers: f.reducers, Memory: each}, nil
}
