package main

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"aerostat/shared/language/job"
	"aerostat/shared/pipeline"
	"aerostat/shared/pipeline/scheduler"
	"aerostat/shared/source"
	"aerostat/shared/source/profile"
	"aerostat/shared/store"
)

func init() { commands = append(commands, newDescribeCommand) }

func newDescribeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "describe INPUT...",
		Short: "Show what files hold, with no job",
		Long: `Read the files as one table, and show their format, their rows, and each column's type, range and
most common values. If they can be read only with some setting, it assumes one, and says which.`,
		Example: "  aerostat describe examples/monitors.csv",
		Args:    needs("an INPUT"),
	}
	changes := addSettingFlags(cmd)
	addAccessFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withStore(cmd.Context(), args, func(st store.Store, inputs []string) error {
			d := &description{flags: changes}
			if err := d.read(cmd.Context(), st, inputs); err != nil {
				return err
			}
			if isSet(cmd, "json") {
				return printJSON(cmd.OutOrStdout(), d)
			}
			return d.print(cmd.OutOrStdout())
		})
	}
	return cmd
}

// description is a profile, with what it took to read the files.
type description struct {
	*profile.Profile
	Assumed []assumption `json:"assumed,omitempty"`
	// Unreadable has the fault of each column that no setting would read.
	Unreadable []*source.Problem `json:"unreadable_columns,omitempty"`

	flags *jobFlags
}

// assumption is a setting that a message asked for.
type assumption struct {
	Setting string `json:"setting"`
	Value   string `json:"value"`
	Because string `json:"because"`
}

// read follows the advice of each message that would stop a run, until the files are read or there is none left to follow.
func (d *description) read(ctx context.Context, st store.Store, inputs []string) error {
	for {
		var err error
		d.Profile, err = d.try(ctx, st, inputs)
		var problem *source.Problem
		switch {
		case err == nil && d.FirstBad == nil:
			return nil
		case err == nil && !d.follow(d.FirstBad):
			d.tryFooter(ctx, st, inputs)
			return nil
		case err == nil:
		case !errors.As(err, &problem):
			return err
		case d.follow(problem):
		case problem.Column == "" || d.isUnreadable(problem.Column):
			return err
		default:
			d.Unreadable = append(d.Unreadable, problem)
		}
	}
}

// tryFooter assumes --skip-footer if the bad rows are just the last lines of each file.
func (d *description) tryFooter(ctx context.Context, st store.Store, inputs []string) {
	given, files := d.flags.settings["skip-footer"], int64(d.Files)
	if len(*given) > 0 || d.BadRows%files != 0 || d.FirstBad.Column != "" {
		return
	}
	lines := strconv.FormatInt(d.BadRows/files, 10)
	*given = []string{lines}
	if without, err := d.try(ctx, st, inputs); err == nil && without.BadRows == 0 && without.Rows == d.Rows {
		d.Assumed = append(d.Assumed, assumption{"skip-footer", lines, d.FirstBad.Error()})
		d.Profile = without
	}
}

func (d *description) isUnreadable(label string) bool {
	return slices.ContainsFunc(d.Unreadable, func(p *source.Problem) bool { return p.Column == label })
}

func (d *description) try(ctx context.Context, st store.Store, inputs []string) (*profile.Profile, error) {
	j, err := d.flags.apply(job.FromSQL("select * from input"))
	if err != nil {
		return nil, err
	}
	explanation, err := scheduler.Explain(ctx, st, scheduler.Request{Job: j, Inputs: inputs})
	if err != nil {
		return nil, err
	}
	scan := *explanation.Program.Fragments[0].Source.Scan
	scan.Columns = slices.DeleteFunc(scan.Columns, func(c source.Column) bool { return d.isUnreadable(source.Label(c.Name)) })
	files := explanation.Tables[0].Files
	splits, err := scheduler.PlanScans(files, pipeline.Tuning{Workers: profile.Workers()}, false)
	if err != nil {
		return nil, err
	}
	return profile.Read(ctx, st, scan, files, splits)
}

// advisedSetting finds the first setting in a message's advice, and its value if it gives one.
var advisedSetting = regexp.MustCompile(`--([a-z-]+)(?: (\d+|none|[dm]{2}y|utf-16le|[,.]))?(?:[ ,;]|$)`)

// assumable has the settings that describe may assume, with the values to try where a message leaves that open.
var assumable = map[string][]string{
	"encoding": {"gb18030", "windows-1252"}, "sheet": {"1"},
	"header": nil, "skip-after-header": nil, "skip-footer": nil, "date-order": nil, "decimal": nil,
}

// follow assumes the setting that a problem asks for, unless the user has given it or every value has been tried.
func (d *description) follow(problem *source.Problem) bool {
	match := advisedSetting.FindStringSubmatch(problem.Advice)
	if match == nil {
		return false
	}
	setting, advised := match[1], match[2]
	values, known := assumable[setting]
	if !known || strings.Contains(problem.Advice, "check --"+setting) {
		return false
	}
	if advised != "" {
		values = []string{advised}
	}
	tried := d.flags.settings[setting]
	earlier := slices.IndexFunc(d.Assumed, func(a assumption) bool { return a.Setting == setting })
	next := slices.IndexFunc(values, func(v string) bool { return !slices.Contains(*tried, v) })
	if next < 0 || len(*tried) > 0 && earlier < 0 {
		return false
	}
	*tried = append(*tried, values[next])
	if earlier < 0 {
		earlier, d.Assumed = len(d.Assumed), append(d.Assumed, assumption{Setting: setting, Because: problem.Error()})
	}
	d.Assumed[earlier].Value = values[next]
	return true
}
