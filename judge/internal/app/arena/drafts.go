package arena

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/text"
)

// A draftView is a draft as the server has it. Source is nil if there is none.
type draftView struct {
	Source *string `json:"source"`
}

// A draftChange replaces a draft, if that is still what the page last saw. So no tab overwrites another's work.
type draftChange struct {
	Problem  string  `json:"problem"`
	Language string  `json:"language"`
	Source   string  `json:"source"`
	Replaces *string `json:"replaces"`
}

// draftFile holds the bare source. Its hash keeps apart the names that differ only in case, or in what SafeName drops.
func (served Project) draftFile(problem, language string) string {
	sum := sha256.Sum256([]byte(problem + "\x00" + language))
	name := fmt.Sprintf("%s-%x.txt", draft.SafeName(text.Clip(problem+"-"+language, 100)), sum[:6])
	return filepath.Join(served.Submissions, "drafts", name)
}

func readDraft(file string) (draftView, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return draftView{}, nil
	}
	// The page sends this text back, so it must be one that JSON carries unchanged.
	return draftView{new(text.Valid(string(data)))}, err
}

// latestDraft returns the language in which a problem was last worked on, or "".
func (served Project) latestDraft(problem string, languages []languageView) (latest string) {
	var when time.Time
	for _, language := range languages {
		if info, err := os.Stat(served.draftFile(problem, language.Name)); err == nil && info.ModTime().After(when) {
			latest = language.Name
			when = info.ModTime()
		}
	}
	return latest
}

func showDraft(served Project, query url.Values) (any, error) {
	return readDraft(served.draftFile(query.Get("problem"), query.Get("language")))
}

// saveDraft answers with the draft that the server then has, which is another if the change was refused.
func (s *Server) saveDraft(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	var change draftChange
	if json.Unmarshal(body, &change) != nil {
		http.Error(w, "the body needs a problem, a language, a source, and the source that it replaces", http.StatusBadRequest)
		return
	}
	served, err := s.projectOf(change.Problem)
	var kept draftView
	if err == nil {
		kept, err = change.apply(r, served.draftFile(change.Problem, change.Language))
	}
	respond(w, kept, err)
}

func (change draftChange) apply(r *http.Request, file string) (draftView, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return draftView{}, err
	}
	// Another server may share the folder.
	folder, err := disk.Lock(r.Context(), filepath.Dir(file), nil)
	if err != nil {
		return draftView{}, err
	}
	defer folder.Unlock()
	current, err := readDraft(file)
	replacesCurrent := change.Replaces != nil && current.Source != nil && *change.Replaces == *current.Source
	isStale := current.Source != nil && !replacesCurrent
	if err != nil || isStale {
		return current, err
	}
	return draftView{&change.Source}, disk.Write(file, true, disk.Bytes([]byte(change.Source)))
}
