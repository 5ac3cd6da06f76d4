package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/page"
	"github.com/gavel/gavel/judge/internal/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// A format is a kind of report file, with a flag of its own.
type format struct {
	flag, usage string
	extension   string
	mark        string // begins one of the first lines of every such file
	write       func(io.Writer, *model.Report) error
}

func formats() []format {
	return []format{
		{"json", "write a JSON report to `FILE`; here and below, - is stdout", ".json", `{"version":`, report.WriteJSON},
		{"junit", "write JUnit XML to `FILE`", ".xml", "<testsuites", report.WriteJUnit},
		{"markdown", "write a summary in Markdown to `FILE`", ".md", report.MarkdownMark, report.WriteMarkdown},
		{"csv", "write the leaderboards to `FILE`", ".csv", "problem,place,", report.WriteCSV},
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
	written := map[string]string{}
	var faults []error
	for _, f := range formats() {
		if !c.IsSet(f.flag) {
			continue
		}
		path := c.String(f.flag)
		absolute, _ := filepath.Abs(path)
		var err error
		switch {
		case written[absolute] != "":
			err = fmt.Errorf("--%s and --%s both write to %s; give each its own file", written[absolute], f.flag, path)
		case slices.Contains(problems, path):
			err = fmt.Errorf("--%s needs the name of a file, but %s is a problem", f.flag, path)
		case slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, path) }):
			// A run that failed would become the baseline of the next, which would pass.
			err = fmt.Errorf("--%s would overwrite %s, which this command reads; name another file", f.flag, path)
		case path != "-":
			err = f.checkPath(path)
		}
		faults = append(faults, err)
		if err == nil {
			written[absolute] = f.flag
			usable = append(usable, f)
		}
	}
	return usable, errors.Join(faults...)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b && a != "-" || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// checkPath refuses a report path that looks like a mistake, as in `--json mine.cpp`.
func (f format) checkPath(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "" || err == nil && info.IsDir():
		return fmt.Errorf("--%s: %q is not a file; name one, or - for stdout", f.flag, path)
	case err == nil && !info.Mode().IsRegular():
		return nil
	case err == nil && info.Size() > 0 && !strings.EqualFold(filepath.Ext(path), f.extension) && !f.wrote(path):
		return fmt.Errorf("--%s would overwrite %s, which is not a report; name another file", f.flag, path)
	}
	if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
		return fmt.Errorf("--%s: cannot write in %s: %w", f.flag, filepath.Dir(path), err)
	}
	return nil
}

func (f format) wrote(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 200))
	return slices.ContainsFunc(strings.SplitN(string(head), "\n", 3), func(line string) bool { return strings.HasPrefix(line, f.mark) })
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
func (a *app) publish(c *cli.Context, p target, outputs []format, result *model.Report, runErr error) error {
	if runErr != nil {
		result = &model.Report{Version: model.ReportVersion, Error: text.Valid(runErr.Error())}
	}
	a.status = model.Conclude(result)
	faults := []error{runErr}
	for _, f := range outputs {
		write := func(w io.Writer) error { return f.write(w, result) }
		if path := c.String(f.flag); path == "-" {
			faults = append(faults, write(a.stdout))
		} else {
			faults = append(faults, disk.Write(path, true, write))
		}
	}
	return errors.Join(append(faults, a.reportToGitHub(c, p, result))...)
}
