package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/page"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// A format is a kind of report file, with a flag of its own.
type format struct {
	flag, usage string
	extension   string
	mark        string // begins one of the first lines of every such file
	write       func(io.Writer, *result.Report) error
}

func formats() []format {
	return []format{
		{"json", "write a JSON report to `FILE`; here and below, - is stdout", ".json", `{"version":`, report.WriteJSON},
		{"junit", "write JUnit XML to `FILE`", ".xml", "<testsuites", report.WriteJUnit},
		{"markdown", "write a summary in Markdown to `FILE`", ".md", report.MarkdownMark, report.WriteMarkdown},
		{"csv", "write the leaderboards to `FILE`", ".csv", "problem,place,", report.WriteCSV},
		{"standings-csv", "write each solver's marks to `FILE`", ".csv", "solver,", report.WriteStandingsCSV},
		{"html", "write a page that works offline to `FILE`", ".html", `<meta name="generator" content="gavel">`, page.Write},
	}
}

func reportFlags(verbose string) []cli.Flag {
	var flags []cli.Flag
	for _, f := range formats() {
		flags = append(flags, option(f.flag, f.usage))
	}
	return append(flags, colorFlag(), toggle("verbose", verbose, "v"))
}

// checkOutputs fails before a long run would. It returns the formats that can be
// written all the same. inputs are the reports that the command reads.
func checkOutputs(c *cli.Context, problems, inputs []string) (usable []format, _ error) {
	asked := slices.DeleteFunc(formats(), func(f format) bool { return !c.IsSet(f.flag) })
	var outputs []disk.Output
	for _, f := range asked {
		outputs = append(outputs, f.output(c))
	}
	faults := disk.CheckOutputs(outputs, inputs)
	for i, o := range outputs {
		if slices.Contains(problems, o.Path) {
			faults[i] = fmt.Errorf("--%s needs the name of a file, but %s is a problem", o.Flag, o.Path)
		}
		if faults[i] == nil {
			usable = append(usable, asked[i])
		}
	}
	return usable, errors.Join(faults...)
}

func (f format) output(c *cli.Context) disk.Output {
	return disk.Output{Flag: f.flag, Path: c.String(f.flag), MayReplace: f.mayReplace, Refusal: "is not a report; name another file"}
}

// mayReplace refuses a file that looks like a mistake, as in `--json mine.cpp`.
func (f format) mayReplace(file *os.File) bool {
	head, _ := io.ReadAll(io.LimitReader(file, 200))
	hasMark := slices.ContainsFunc(strings.SplitN(string(head), "\n", 3), func(line string) bool { return strings.HasPrefix(line, f.mark) })
	return hasMark || strings.EqualFold(filepath.Ext(file.Name()), f.extension)
}

// human returns the stream for human-readable text: stdout, unless a report is written there.
func (a *app) human(c *cli.Context) *output {
	if slices.ContainsFunc(formats(), func(f format) bool { return c.String(f.flag) == "-" }) {
		return a.stderr
	}
	return a.stdout
}

// publish writes a run's reports. After an error they say so, since an earlier
// run's must not be taken for this one's.
func (a *app) publish(c *cli.Context, p loose.Target, outputs []format, judged *result.Report, runErr error) error {
	if runErr != nil {
		judged = &result.Report{Version: model.ReportVersion, Error: text.Valid(runErr.Error())}
	}
	a.status = model.Conclude(judged)
	faults := []error{runErr}
	for _, f := range outputs {
		// A gradebook has no place for an error, and a teacher may have edited the one that is there.
		if runErr != nil && f.flag == "standings-csv" {
			continue
		}
		faults = append(faults, a.withOutput(c.String(f.flag), func(w io.Writer) error { return f.write(w, judged) }))
	}
	if c.IsSet("feedback") && runErr == nil && !judged.Interrupted {
		faults = append(faults, run.WriteFeedback(c.String("feedback"), judged))
	}
	return errors.Join(append(faults, a.reportToGitHub(c, p, judged))...)
}

// withOutput has a file written atomically, or stdout for -.
func (a *app) withOutput(path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(a.stdout)
	}
	return disk.Write(path, true, write)
}
