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
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/text"
)

// A draftView is a draft as the server has it. Source is nil if there is none.
type draftView struct {
	Source *string `json:"source"`
}

// A draftChange replaces a draft, if that is still what the page last saw. So no tab overwrites another's work:
// a stale tab's text goes among the replaced drafts.
type draftChange struct {
	Problem  string  `json:"problem"`
	Language string  `json:"language"`
	Source   string  `json:"source"`
	Replaces *string `json:"replaces"`
	// OnlyKeeps puts Source among the replaced drafts, and changes nothing else.
	OnlyKeeps bool `json:"only_keeps"`
}

// A replacedDraft is a text that was once a draft, or was refused as one.
type replacedDraft struct {
	Time   time.Time `json:"time"`
	Source string    `json:"source"`
}

func replacedFolder(file string) string { return strings.TrimSuffix(file, ".txt") + ".replaced" }

// keepReplaced names the text by its hash, so that it is listed once, at its latest time.
func keepReplaced(file, source string) error {
	if err := os.MkdirAll(replacedFolder(file), 0o700); err != nil {
		return err
	}
	sum := sha256.Sum256([]byte(source))
	return disk.Write(filepath.Join(replacedFolder(file), fmt.Sprintf("%x.txt", sum[:8])), true, disk.Bytes([]byte(source)))
}

// listReplaced gives the latest first.
func listReplaced(served Project, query url.Values) (any, error) {
	folder := replacedFolder(served.draftFile(query.Get("problem"), query.Get("language")))
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := []replacedDraft{}
	for _, entry := range entries {
		info, err := entry.Info()
		kept, unread := readDraft(filepath.Join(folder, entry.Name()))
		if err == nil && unread == nil && kept.Source != nil && filepath.Ext(entry.Name()) == ".txt" {
			all = append(all, replacedDraft{info.ModTime(), *kept.Source})
		}
	}
	slices.SortFunc(all, func(a, b replacedDraft) int { return b.Time.Compare(a.Time) })
	return all, nil
}

// removesMuch reports whether one change takes more than a few words from a text, as pasting over it or an undo may.
func removesMuch(before, after string) bool {
	const fewWords = 60
	whole := len(before)
	for before != "" && after != "" && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for before != "" && after != "" && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return len(before) > min(fewWords, max(5, whole/2))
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
	switch {
	case err != nil:
		return current, err
	case current.Source != nil && *current.Source == change.Source && !change.OnlyKeeps:
		return current, nil
	case isStale || change.OnlyKeeps:
		return current, keepReplaced(file, change.Source)
	case replacesCurrent && removesMuch(*current.Source, change.Source):
		if err := keepReplaced(file, *current.Source); err != nil {
			return current, err
		}
	}
	return draftView{&change.Source}, disk.Write(file, true, disk.Bytes([]byte(change.Source)))
}
