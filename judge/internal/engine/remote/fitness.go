package remote

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/store"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// refusal says why the worker cannot meet some needs, or is "".
func (w *worker) refusal(n needs) (reason string, uninstalled bool) {
	if reason := w.backoffReason(n.queue()); reason != "" {
		return reason, false
	}
	for _, wanted := range n.Languages {
		if w.languages[wanted.Definition] == nil {
			return fmt.Sprintf("does not define %s as this project does; start it with --manifest", wanted.Name), false
		}
	}
	for _, grant := range n.Grants {
		if !slices.Contains(w.grants, grant) {
			return fmt.Sprintf("does not grant `%s` as this project does; start it with --manifest", strings.Split(grant, "\x00")[0]), false
		}
	}
	switch {
	case n.Platform != "" && n.Platform != platform:
		return "cannot run programs for " + n.Platform, false
	case n.Confined && len(w.Info.Sandbox.NotEnforced) > 0:
		return "has no complete sandbox, which this run requires", false
	}
	builder := build.Builder{Project: w.Project}
	for _, wanted := range n.Languages {
		if err := builder.Installed(w.languages[wanted.Definition]); err != nil {
			return "says that " + err.Error(), true
		}
	}
	return "", false
}

// A backoff keeps a worker from a queue for a while. It would fail faster than
// the healthy ones succeed, and so take most of the work.
type backoff struct {
	reason string
	until  time.Time
}

const backoffTime = 30 * time.Second

func (w *worker) backoffReason(queue string) string {
	if a, ok := w.backoffs.Load(queue); ok && time.Now().Before(a.(backoff).until) {
		return a.(backoff).reason
	}
	return ""
}

func (w *worker) backOff(queue, reason string) {
	w.backoffs.Store(queue, backoff{text.Valid(reason), time.Now().Add(backoffTime)})
	w.Log(fmt.Sprintf("this worker %s; it leaves such work to others for %s", reason, model.FormatDuration(backoffTime)))
}

// failsSelfTest tells the worker's own failure from the job's, by judging a program
// that is known to be right in each language that the job needs.
func (w *worker) failsSelfTest(ctx context.Context, n needs) bool {
	queue := n.queue()
	if passed, ok := w.selfTested.Load(queue); ok && time.Since(passed.(time.Time)) < lease {
		return false
	}
	var languages []*model.Language
	for _, wanted := range n.Languages {
		if language := w.languages[wanted.Definition]; language != nil {
			languages = append(languages, language)
		}
	}
	// The cache would hide a compiler that no longer works.
	uncached, err := engine.New(engine.Config{Jobs: 1, Sandbox: w.Info.Sandbox.Mode, NoCache: true})
	if err != nil {
		w.backOff(queue, "cannot start an engine: "+err.Error())
		return true
	}
	defer uncached.Close()
	problem := build.Hello(w.Project, languages...)
	for _, solution := range problem.Solutions {
		solution.Optional = false
		r, _ := uncached.Judge(ctx, problem, &solution, engine.Options{TimeFactor: 10})
		// Any other verdict says that the machinery works, even if a project's flags do not suit this program.
		if r.Verdict == result.JE && ctx.Err() == nil {
			message := r.Message
			for _, c := range r.Cases {
				message = c.Message
			}
			w.backOff(queue, fmt.Sprintf("cannot judge even a trivial program in %s: %s", solution.Language.Name, message))
			return true
		}
	}
	w.selfTested.Store(queue, time.Now())
	return false
}

// needs are what a worker must have of its own to take a batch. They are names
// and hashes, so nothing in them is ever run or opened.
type needs struct {
	Languages []namedDefinition
	Grants    []string
	Platform  string // for a ready-built program
	Confined  bool
}

type namedDefinition struct{ Name, Definition string }

func (n needs) queue() string {
	key := store.NewKey(revision, n.Languages, strings.Join(n.Grants, "\x00"), n.Platform, n.Confined)
	return hex.EncodeToString(key[:10])
}

func (n needs) with(language *model.Language) needs {
	if own := (namedDefinition{language.Name, definitionOf(language)}); !slices.Contains(n.Languages, own) {
		n.Languages = append(slices.Clip(n.Languages), own)
	}
	if language.Prebuilt() {
		n.Platform = platform
	}
	return n
}

func (n needs) String() string {
	var names []string
	for _, language := range n.Languages {
		names = append(names, language.Name)
	}
	return strings.Join(names, " and ")
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// definitionOf covers all of a language that can change a verdict, but for its
// time factor, which a job's limits already hold.
func definitionOf(l *model.Language) string {
	var parts []any
	for _, words := range [][]string{l.Extensions, l.Compile, l.Flags, l.Run, l.PublicEnv(), l.OutOfMemory} {
		parts = append(parts, strings.Join(words, "\x00"))
	}
	key := store.NewKey(append(parts, l.Syntax, l.MemoryAllowance)...)
	return hex.EncodeToString(key[:16])
}

// grantNames words grants so that two machines can compare them, with no variable's value in them.
func grantNames(grants model.Grants, project string) []string {
	var names []string
	home, _ := os.UserHomeDir()
	for kind, paths := range map[string][]string{"read": grants.Read, "write": grants.Write} {
		for _, path := range paths {
			if inside, ok := strings.CutPrefix(path, project+"/"); ok {
				path = inside
			} else if inside, ok := strings.CutPrefix(path, home+"/"); ok && home != "" {
				path = "~/" + inside
			}
			names = append(names, kind+" "+path)
		}
	}
	for _, setting := range grants.Env {
		name, value, _ := strings.Cut(setting, "=")
		if slices.Contains(grants.Inherited, name) {
			names = append(names, "env "+name) // its value is each machine's own
		} else {
			names = append(names, fmt.Sprintf("env %s\x00%x", name, store.NewKey(name, value)))
		}
	}
	slices.Sort(names)
	return names
}
