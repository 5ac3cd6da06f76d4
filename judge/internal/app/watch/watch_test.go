package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

// watched follows the Python files of a project, one of which is a link to a file outside it.
func watched(t *testing.T) (*judgetest.Project, *Watcher) {
	p := judgetest.NewProject(t, judgetest.Files{"project/src/a.py": "1", "project/new/notes": "", "outside/target": "1"})
	p.Check(os.Symlink(p.Path("outside/target"), p.Path("project/src/link.py")))
	w, err := New(p.Path("project"), func() ([]string, error) {
		files, _ := filepath.Glob(p.Path("project/*/*.py"))
		if fault := p.Read("project/fault"); fault != "" {
			return files, errors.New(fault)
		}
		return files, nil
	})
	p.Check(err)
	t.Cleanup(w.Close)
	return p, w
}

func TestEveryKindOfChangeEndsTheWait(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*judgetest.Project){
		"an edit":                 func(p *judgetest.Project) { p.WriteFile("project/src/a.py", "22") },
		"an edit behind a link":   func(p *judgetest.Project) { p.WriteFile("outside/target", "22") },
		"a removal":               func(p *judgetest.Project) { p.Check(os.Remove(p.Path("project/src/a.py"))) },
		"a file in a bare folder": func(p *judgetest.Project) { p.WriteFile("project/new/b.py", "") },
		"a list that fails":       func(p *judgetest.Project) { p.WriteFile("project/fault", "broken") },
		"a save by renaming": func(p *judgetest.Project) {
			p.WriteFile("project/src/swap", "2")
			p.Check(os.Rename(p.Path("project/src/swap"), p.Path("project/src/a.py")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, w := watched(t)
			change(p)
			// The deadline only keeps a broken test from hanging.
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			p.Check(w.Wait(ctx))
			if changed, _ := w.rescan(); changed {
				t.Error("the change counts twice")
			}
		})
	}
}

func TestOtherFilesAreNoChange(t *testing.T) {
	t.Parallel()
	p, w := watched(t)
	p.Write(judgetest.Files{"project/src/.a.py.swp": "x", "project/report.json": "{}", "outside/other": ""})
	// However long the wait lasts, only its context may end it.
	ctx, cancel := context.WithTimeout(t.Context(), 4*debounce)
	defer cancel()
	if err := w.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the wait ended with %v", err)
	}
	if changed, err := w.rescan(); changed || err != nil {
		t.Errorf("changed is %v, with the error %v", changed, err)
	}
}

func TestTheNearestFoldersAreWatched(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{".git/x": "", "a/deep/x": "", "b/x": ""})
	if got, want := foldersIn(p.Dir), []string{p.Dir, p.Path("a"), p.Path("b"), p.Path("a/deep")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for i := range mostFolders {
		p.Check(os.Mkdir(p.Path(fmt.Sprint("a/", i)), 0o700))
	}
	if got := foldersIn(p.Dir); len(got) != mostFolders || !slices.Contains(got, p.Path("b")) {
		t.Errorf("got %d folders, want %d with b among them", len(got), mostFolders)
	}
}
