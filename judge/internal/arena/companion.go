package arena

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/importer"
	"github.com/gavel/gavel/judge/internal/importer/companion"
	"github.com/gavel/gavel/judge/internal/importer/draft"
	"github.com/gavel/gavel/judge/internal/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Companion adds the problems that the Competitive Companion extension sends
// to a project. It runs nothing, and overwrites nothing.
type Companion struct {
	Dir      string
	Language *model.Language // of the skeletons
	// Tell gets what became of a problem, with the skeleton that was written, if any; or else an error.
	Tell func(outcome importer.Outcome, skeleton string, err error)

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
	if c.Tell(outcome, skeleton, err); err != nil {
		http.Error(w, "the problem was not added; the terminal says why", http.StatusUnprocessableEntity)
	}
}

func (c *Companion) add(ctx context.Context, body []byte) (outcome importer.Outcome, skeleton string, err error) {
	p, err := companion.Read(body)
	if err != nil {
		return outcome, "", err
	}
	if p.LeftOut != "" {
		return importer.Outcome{Name: p.Name, Change: importer.LeftOut, Unhonoured: []string{p.LeftOut}}, "", nil
	}
	// It is not listed as a solution, since it would fail every run until it is one.
	name := path.Join("solutions", p.Name, p.Name+c.Language.Extensions[0])
	if _, err := os.Lstat(filepath.Join(c.Dir, name)); errors.Is(err, fs.ErrNotExist) {
		skeleton = name
		p.Files = append(p.Files, draft.File{Path: name, Data: []byte(language.Of(c.Language).Skeleton)})
	}
	result, err := importer.Add(ctx, c.Dir, []draft.Problem{p})
	if err != nil {
		return outcome, "", err
	}
	return result.Outcomes[0], skeleton, nil
}
