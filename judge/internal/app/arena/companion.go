package arena

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer"
	"github.com/gavel/gavel/judge/internal/input/importer/companion"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Companion adds the problems that the Competitive Companion extension sends
// to a project. It runs nothing, and overwrites nothing.
type Companion struct {
	Dir      string
	Language *model.Language // of the skeletons
	// Settings is the path of the manifest that may name a template, or "".
	Settings string
	// Taken names the problems that the arena serves from elsewhere, which a new one must not hide.
	Taken []string
	// Flat puts each solution beside its cases, in a folder for each contest, and leaves the manifest alone.
	Flat bool
	// Tell gets what became of a problem, with the skeleton that was written, if any; or else an error.
	Tell func(outcome importer.Outcome, skeleton string, err error)
	// Announce, unless nil, tells the arena's page the same.
	Announce func(message string, refused bool)

	mu sync.Mutex
}

func (c *Companion) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scheme, _, _ := strings.Cut(r.Header.Get("Origin"), "://")
	switch {
	case !isOwnHost(r.Host, "") || !slices.Contains([]string{"", "chrome-extension", "moz-extension", "safari-web-extension"}, scheme):
		http.Error(w, "only a browser extension may send problems", http.StatusForbidden)
		return
	case r.Method != http.MethodPost:
		http.Error(w, "this port only receives problems; the arena is at the address that gavel serve printed", http.StatusMethodNotAllowed)
		return
	}
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// The extension does not wait long for an answer.
	outcome, skeleton, err := c.add(context.WithoutCancel(r.Context()), body)
	c.Tell(outcome, skeleton, err)
	if c.Announce != nil {
		c.Announce(c.describe(outcome, err), err != nil)
	}
	if err != nil {
		http.Error(w, "the problem was not added; the terminal says why", http.StatusUnprocessableEntity)
	}
}

func (c *Companion) describe(outcome importer.Outcome, err error) string {
	switch {
	case err != nil:
		return "A problem from Competitive Companion was not added: " + err.Error()
	case c.Flat:
		return outcome.Name + " is in its contest's folder. With --flat, problems are judged by gavel run, and not here."
	case outcome.Cases == 0:
		return outcome.Name + " has no examples to judge, so it is not listed here. Its files are under solutions/."
	case outcome.Change == importer.Unchanged:
		return outcome.Name + " is here already."
	}
	return outcome.Name + " has arrived from Competitive Companion."
}

func (c *Companion) add(ctx context.Context, body []byte) (outcome importer.Outcome, skeleton string, err error) {
	p, err := companion.Read(body)
	if err != nil {
		return outcome, "", err
	}
	source, err := project.ProgramSkeleton(c.Settings, c.Language)
	if err != nil {
		return outcome, "", err
	}
	place, err := c.place(p)
	if err != nil {
		return outcome, "", err
	}
	// It is not listed as a solution, since it would fail every run until it is one.
	var files []draft.File
	name := place.Stem + c.Language.Extensions[0]
	if _, err := os.Lstat(filepath.Join(c.Dir, name)); errors.Is(err, fs.ErrNotExist) {
		skeleton = name
		files = append(files, draft.File{Path: name, Data: []byte(source)})
	}
	// A manifest's problem must have cases.
	if c.Flat || len(p.Examples) == 0 {
		outcome, err = c.addBeside(ctx, p, place, files)
		return outcome, skeleton, err
	}
	listed := p.Listed(place.Name)
	listed.Files = append(listed.Files, files...)
	result, err := importer.Add(ctx, c.Dir, []draft.Problem{listed})
	if err != nil {
		return outcome, "", err
	}
	return result.Outcomes[0], skeleton, nil
}

func (c *Companion) place(p *companion.Problem) (companion.Place, error) {
	if c.Flat {
		return p.InContestFolder(os.DirFS(c.Dir)), nil
	}
	listed := slices.Clone(c.Taken)
	path := project.ManifestIn(c.Dir)
	if _, err := os.Lstat(path); err == nil && !project.HasOnlySettings(path) {
		opened, err := project.Open(path)
		if err != nil {
			return companion.Place{}, err
		}
		listed = append(listed, project.Names(opened.Problems)...)
	}
	return p.InProject(os.DirFS(c.Dir), listed), nil
}

// addBeside writes a problem next to its solution, with some other files. One that is there already keeps the user's edits.
func (c *Companion) addBeside(ctx context.Context, p *companion.Problem, at companion.Place, files []draft.File) (importer.Outcome, error) {
	outcome := importer.Outcome{Name: p.Title, Format: companion.Format, Change: importer.Unchanged, Cases: len(p.Examples)}
	if !at.Known {
		outcome.Change = importer.Added
		outcome.Unhonoured = p.Unhonoured
		outcome.Unresolved = p.Unresolved
		files = append(files, p.Beside(at.Stem)...)
	}
	folder, err := disk.Lock(ctx, c.Dir, nil)
	if err != nil {
		return outcome, err
	}
	defer folder.Unlock()
	var added []disk.File
	for _, f := range files {
		added = append(added, disk.File{Path: f.Path, Fill: disk.Bytes(f.Data)})
	}
	return outcome, folder.Add(ctx, added, nil)
}
