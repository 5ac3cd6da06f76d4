package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/output/report"
)

// reportToGitHub annotates the failing files and adds to the step's summary, under
// GitHub Actions. A shard leaves that to the merged whole, which may differ.
func (a *app) reportToGitHub(c *cli.Context, p loose.Target, judged *result.Report) error {
	if os.Getenv("GITHUB_ACTIONS") != "true" || judged.Shard != nil {
		return nil
	}
	repository, _ := filepath.EvalSymlinks(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."))
	repository, _ = filepath.Abs(repository)
	pathOf := func(name string) string {
		// Faults name their files from the current folder.
		if judged.Error == "" && p.Project != nil && !filepath.IsAbs(name) {
			name = filepath.Join(p.Dir, name)
		}
		name, _ = filepath.Abs(name)
		name, err := filepath.EvalSymlinks(name)
		if inside, _ := filepath.Rel(repository, name); err == nil && filepath.IsLocal(inside) {
			return inside
		}
		return ""
	}
	if err := report.WriteAnnotations(a.human(c), judged, pathOf); err != nil {
		return err
	}
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		err = errors.Join(report.WriteMarkdown(summary, judged), summary.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the step summary %s: %w", path, disk.Reason(err))
	}
	return nil
}
