package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/watch"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
)

const clearScreen = "\x1b[H\x1b[2J"

// watch repeats the run whenever a file that it depends on changes, until it is interrupted.
func (a *app) watch(c *cli.Context, once func(*cli.Context) error) error {
	out, err := screen(c, a.stdout)
	if err != nil {
		return err
	}
	if _, err := readJudgingOptions(c); err != nil {
		return err
	}
	if c.String("answer") == "-" {
		return errors.New("--watch reads the answer again and again; put it in a file")
	}
	if c.String("input") == "-" {
		if _, _, err := a.readFlagFile(c, "input"); err != nil {
			return err
		}
	}
	manifest, _ := a.manifestPath(c)
	watcher, err := watch.New(filepath.Dir(manifest), func() ([]string, error) { return a.sources(c) })
	if err != nil {
		return err
	}
	defer watcher.Close()
	a.kept = &keptEngine{}
	defer a.kept.close()
	for {
		if out.Width != nil {
			fmt.Fprint(a.stdout, clearScreen)
			a.said.Clear()
		}
		run := *c
		done := make(chan struct{})
		var cancel context.CancelFunc
		run.Context, cancel = context.WithCancel(c.Context)
		go func() {
			defer close(done)
			if err := once(&run); run.Err() == nil {
				if err != nil {
					a.printError(err)
				}
				out.Line(report.Dim(fmt.Sprintf("%s  watching for changes; Ctrl-C ends", time.Now().Format(time.TimeOnly))))
				out.Line()
			}
		}()
		err := watcher.Wait(c.Context)
		cancel()
		<-done
		if c.Err() != nil {
			a.status = model.StatusInterrupted
			return nil
		} else if err != nil {
			return err
		}
	}
}

// sources lists the files that the run would read now.
func (a *app) sources(c *cli.Context) ([]string, error) {
	manifest, _ := a.manifestPath(c)
	var files []string
	named := []string{c.String("input"), c.String("answer"), c.String("baseline")}
	for _, name := range slices.Concat(c.Args().Slice(), project.SettingsPaths(manifest), named) {
		if info, err := os.Stat(name); err == nil && !info.IsDir() {
			files = append(files, name)
		}
	}
	request := requestOf(c, loose.Judge, c.Args().Slice())
	if c.IsSet("input") {
		request = trialRequest(c)
	}
	p, err := a.openFor(c, request)
	if err != nil {
		return files, err
	}
	for _, found := range p.Found {
		if found.Sidecar != "" {
			files = append(files, filepath.Join(p.Dir, found.Sidecar))
		}
	}
	if c.IsSet("input") {
		problem, _, err := a.selectOne(c, p)
		if err != nil {
			return files, err
		}
		return append(files, project.TrialDependencies(problem)...), nil
	}
	options, err := a.selectingOptions(c, p, request)
	if err != nil {
		return files, err
	}
	more, err := p.Dependencies(c.Context, options.selection)
	return append(files, more...), err
}
