package judgetest

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

// Files maps paths to contents.
type Files map[string]string

// A Project is a temporary folder with a cache of its own. A step that goes wrong ends the test.
type Project struct {
	T          *testing.T
	Dir, Cache string
	// Config is the configuration folder of the commands that it starts, which holds personal settings and consent.
	Config string
}

// NewProject writes files to a new folder, with that folder's path in place of "$DIR".
// The test needs the given tools.
func NewProject(t *testing.T, files Files, tools ...string) *Project {
	t.Helper()
	Needs(t, tools...)
	p := &Project{T: t, Dir: t.TempDir(), Cache: t.TempDir(), Config: t.TempDir()}
	for name, content := range files {
		p.WriteFile(name, strings.ReplaceAll(content, "$DIR", p.Dir))
	}
	return p
}

// Path is the absolute path of a file in the project.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, name) }

// Check ends the test if there is an error.
func (p *Project) Check(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

// WriteFile writes one file, and makes the folders that lead to it.
func (p *Project) WriteFile(name, content string) {
	p.T.Helper()
	p.Check(os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	p.Check(os.WriteFile(p.Path(name), []byte(content), 0o644))
}

// Write writes several files.
func (p *Project) Write(files Files) {
	p.T.Helper()
	for name, content := range files {
		p.WriteFile(name, content)
	}
}

// Read returns a file's content, or nothing if there is no such file.
func (p *Project) Read(name string) string {
	content, _ := os.ReadFile(p.Path(name))
	return string(content)
}

// Report reads a JSON report.
func (p *Project) Report(name string) (report judge.Report) {
	p.T.Helper()
	p.Check(json.Unmarshal([]byte(p.Read(name)), &report))
	return report
}

// Run judges the project in this process, through the public API.
func (p *Project) Run(options judge.Options) *judge.Report {
	p.T.Helper()
	suite, err := judge.Open(p.Dir)
	p.Check(err)
	options.CacheDir = cmp.Or(options.CacheDir, p.Cache)
	// The package's default refuses a system that lacks a guard, and most tests must run on such a system too.
	options.Sandbox = cmp.Or(options.Sandbox, "auto")
	report, err := suite.Run(p.T.Context(), options)
	p.Check(err)
	return report
}

// Enter makes the project the current folder, under its own personal settings. The test cannot be parallel.
func (p *Project) Enter() {
	p.T.Chdir(p.Dir)
	p.T.Setenv("XDG_CONFIG_HOME", p.Config)
	p.T.Setenv("HOME", p.Config) // macOS looks there instead.
}
