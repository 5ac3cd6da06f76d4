package judgetest

import (
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
)

// Shell begins a manifest whose programs are shell scripts, which start at once. A syntax error is a CE.
const Shell = `languages: {shell: {extensions: [.sh], compile: [sh, -n, "{source}"], run: [sh, "{source}"]}}` + "\n"

// Engine makes an engine with the project's cache. It is closed when the test ends.
func (p *Project) Engine() *engine.Engine {
	p.T.Helper()
	e, err := engine.New(engine.Config{CacheDir: p.Cache, Jobs: 2})
	p.Check(err)
	p.T.Cleanup(e.Close)
	return e
}

// Open reads the project's manifest as it is now.
func (p *Project) Open() *project.Project {
	p.T.Helper()
	opened, err := project.Open(p.Dir)
	p.Check(err)
	return opened
}
