package judge_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/model"
)

// files maps paths to contents.
type files map[string]string

// needs skips a test whose tools are missing; under CI it fails it.
func needs(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			lacking(t, tool+" is not installed")
		}
	}
}

func lacking(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// A project is a folder with a manifest, and a cache of its own.
type project struct {
	t          *testing.T
	dir, cache string
}

func newProject(t *testing.T, contents files) *project {
	t.Helper()
	p := &project{t, t.TempDir(), t.TempDir()}
	p.write(contents)
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(contents files) {
	p.t.Helper()
	for name, content := range contents {
		if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o755); err != nil {
			p.t.Fatal(err)
		}
		if err := os.WriteFile(p.path(name), []byte(content), 0o644); err != nil {
			p.t.Fatal(err)
		}
	}
}

// run judges the project, and fails the test if the judge cannot.
func (p *project) run(options judge.Options) *judge.Report {
	p.t.Helper()
	suite, err := judge.Open(p.dir)
	if err != nil {
		p.t.Fatal(err)
	}
	if options.CacheDir == "" {
		options.CacheDir = p.cache
	}
	report, err := suite.Run(p.t.Context(), options)
	if err != nil {
		p.t.Fatal(err)
	}
	return report
}

// resultOf finds a solution's result by its path in the project.
func resultOf(t *testing.T, report *judge.Report, solution string) *judge.Result {
	t.Helper()
	for i := range report.Results {
		if report.Results[i].Solution == solution {
			return &report.Results[i]
		}
	}
	t.Fatalf("the report has no %s", solution)
	return nil
}

// explanation is all that a result says about its first failure.
func explanation(r *judge.Result) string {
	parts := append([]string{r.Message, r.CompilerOutput}, r.Notes...)
	for _, c := range r.Cases {
		if c.Verdict != judge.AC {
			if parts = append(parts, "case "+c.Name+": "+c.Message); c.Detail != nil {
				parts = append(parts, c.Detail.Stderr, model.TraceCrash(c.Detail.Crash))
			}
			break
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// expectVerdict checks a solution's verdict, and words in its explanation.
func expectVerdict(t *testing.T, r *judge.Result, want judge.Verdict, mentions ...string) {
	t.Helper()
	if r.Verdict != want {
		t.Errorf("%s: got %s, want %s\n%s", r.Solution, r.Verdict, want, explanation(r))
		return
	}
	for _, mention := range mentions {
		if !strings.Contains(explanation(r), mention) {
			t.Errorf("%s: the %s does not mention %q:\n%s", r.Solution, want, mention, explanation(r))
		}
	}
}
