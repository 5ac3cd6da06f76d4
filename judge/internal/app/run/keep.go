package run

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
)

// An outputFolder takes each case's output as soon as it is judged, so that few are in memory at once.
type outputFolder struct {
	dir string
	err error // the first failure to write
}

// keepOutputs adapts the options to OutputFolder and ShowsOutput.
func (o *Options) keepOutputs(plan *model.Plan) (*outputFolder, error) {
	folder := &outputFolder{dir: o.OutputFolder}
	if o.ShowsOutput || folder.dir != "" {
		o.KeepOutput = true
		o.Reuse = engine.ReuseNothing // A stored pass has no output.
	}
	if folder.dir == "" {
		return folder, nil
	}
	o.KeepStreams = true
	next := o.OnEvent
	o.OnEvent = func(e result.Event) {
		if e.Kind == result.CaseJudged && e.Case.Output != nil {
			folder.err = cmp.Or(folder.err, folder.write(e))
			if !o.ShowsOutput {
				e.Case.Output = nil
			}
		}
		next(e)
	}
	return folder, folder.prepare(plan)
}

// dropOutputs leaves a report as it would have been without keepOutputs.
func dropOutputs(judged *result.Report) {
	for _, r := range judged.Results {
		for i := range r.Cases {
			r.Cases[i].Output = nil
			if r.Cases[i].Verdict == result.AC {
				r.Cases[i].Detail = nil
			}
		}
	}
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

func (f *outputFolder) write(e result.Event) error {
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
	mark := filepath.Join(dir, model.OutputMark)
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
		return fmt.Errorf("--keep-output: cannot make the folder %s: %w", dir, disk.Reason(err))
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
