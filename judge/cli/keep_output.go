package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
)

func keepOutputFlag() cli.Flag {
	return option("keep-output", "write each case's output and stderr to `FOLDER`/PROBLEM/SOLUTION/CASE.out and .err")
}

// An outputFolder takes each case's output as soon as it is judged, so that few are in memory at once.
type outputFolder struct {
	dir string
	err error // the first failure to write
}

// keepInFolder adapts a run to --keep-output. Without that flag, it changes nothing.
// shown says that the terminal shows the outputs too, so they must stay in the results.
func keepInFolder(c *cli.Context, plan *model.Plan, run *engine.Options, shown bool) (*outputFolder, error) {
	folder := &outputFolder{dir: c.String("keep-output")}
	if !c.IsSet("keep-output") {
		return folder, nil
	}
	if err := refuseCombination(c, "keep-output", "needs the programs to run on this machine", "nats"); err != nil {
		return nil, err
	}
	if folder.dir == "" {
		return nil, errors.New("--keep-output needs the name of a folder")
	}
	if err := folder.prepare(plan); err != nil {
		return nil, err
	}
	keepOutputs(run)
	run.KeepStreams = true
	next := run.OnEvent
	run.OnEvent = func(e model.Event) {
		if e.Kind == model.CaseJudged && e.Case.Output != nil {
			folder.err = cmp.Or(folder.err, folder.write(e))
			if !shown {
				e.Case.Output = nil
			}
		}
		next(e)
	}
	return folder, nil
}

func (f *outputFolder) folderOf(problem, solution string) string {
	return filepath.Join(f.dir, containedPath(problem), containedPath(solution))
}

// prepare fails before a long run would. It removes the earlier outputs of the plan's cases, which would otherwise pass
// for those of a solution that no longer runs.
func (f *outputFolder) prepare(plan *model.Plan) error {
	for _, p := range plan.Problems {
		var dirs []string
		for _, solution := range p.Solutions {
			dirs = append(dirs, f.folderOf(p.Name, solution.Name))
		}
		// One solution's folder may lie in another's, which must be claimed while it is still empty.
		slices.Sort(dirs)
		for _, dir := range dirs {
			if err := claimFolder(dir); err != nil {
				return err
			}
			for _, c := range p.Cases {
				stem := filepath.Join(dir, containedPath(c.Name))
				os.Remove(stem + ".out")
				os.Remove(stem + ".err")
			}
		}
	}
	return nil
}

func (f *outputFolder) write(e model.Event) error {
	stem := filepath.Join(f.folderOf(e.Problem, e.Solution), containedPath(e.Case.Name))
	if err := makeFolder(filepath.Dir(stem)); err != nil {
		return err
	}
	return cmp.Or(
		disk.Write(stem+".out", true, disk.Bytes([]byte(e.Case.Output.Stdout))),
		disk.Write(stem+".err", true, disk.Bytes([]byte(e.Case.Output.Stderr))),
	)
}

// claimFolder marks a folder as one of kept outputs. It refuses one that has files of the user's.
func claimFolder(dir string) error {
	mark := filepath.Join(dir, archive.OutputMark)
	if _, err := os.Lstat(mark); err == nil {
		return nil
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("--keep-output: %s holds files that Gavel did not write; name another folder", dir)
	}
	if err := makeFolder(dir); err != nil {
		return err
	}
	return disk.Write(mark, true, disk.Bytes(nil))
}

func makeFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("--keep-output: cannot make the folder %s: %w", dir, archive.Reason(err))
	}
	return nil
}

// containedPath turns a name into a path that cannot leave its folder. An empty part, "." and ".." get an underscore in
// front. So does such a part that has underscores in front already, so that different names keep different paths.
func containedPath(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if bare := strings.TrimLeft(part, "_"); bare == "" || bare == "." || bare == ".." {
			parts[i] = "_" + part
		}
	}
	return filepath.Join(parts...)
}
