package main

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/spf13/cobra"
)

func TestLittleMemoryTakesFewerWorkersUnlessTheyAreAskedFor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(16))
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for _, c := range []struct {
		args []string
		want int
	}{
		{nil, 16}, {[]string{"--memory", "1GiB"}, 16}, {[]string{"--memory", "128MiB"}, 4},
		{[]string{"--memory", "16MiB"}, 2}, {[]string{"--memory", "128MiB", "--workers", "7"}, 7},
	} {
		cmd := &cobra.Command{}
		flags := addTuningFlags(cmd)
		if err := cmd.ParseFlags(c.args); err != nil {
			t.Fatal(err)
		}
		if tuning, err := flags.tuning(); err != nil || tuning.Workers != c.want {
			t.Errorf("%v: %d workers, want %d: %v", c.args, tuning.Workers, c.want, err)
		}
	}
}
