package arena

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
)

const submissionVersion = 1

// A submission is kept as ID.json, with its ordinary JSON report beside it as ID.report.json.
type submission struct {
	Version  int            `json:"version"`
	ID       string         `json:"id"`
	Time     time.Time      `json:"time"`
	Problem  string         `json:"problem"`
	Language string         `json:"language"`
	Verdict  result.Verdict `json:"verdict"` // SKIP unless it was judged to the end
	Passed   int            `json:"passed"`
	Cases    int            `json:"cases"`
	Score    *float64       `json:"score,omitempty"`
	Source   string         `json:"source"`
}

const submissionSuffix, reportSuffix = ".json", ".report.json"

// SubmissionsFolder is where a project's submissions go, unless the user names a
// folder. The project is an absolute folder, or "" for the built-in problems.
func SubmissionsFolder(project string) (string, error) {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("there is nowhere to keep submissions: %w; name a folder with --submissions", err)
		}
		data = filepath.Join(home, ".local", "share")
	}
	name := "builtin"
	if sum := sha256.Sum256([]byte(project)); project != "" {
		name = fmt.Sprintf("%s-%x", draft.SafeName(filepath.Base(project)), sum[:4])
	}
	return filepath.Join(data, "gavel", "submissions", name), nil
}

// CheckFolder makes a folder for submissions, and fails unless files can be written in it.
func CheckFolder(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	var probe *os.File
	if err == nil {
		probe, err = os.CreateTemp(dir, ".probe")
	}
	if err != nil {
		return fmt.Errorf("submissions cannot be kept in %s: %w; name another folder with --submissions", dir, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// saveSubmission is called before judging, so that a source is never lost with the server.
func saveSubmission(dir, problem, language, source string) (*submission, error) {
	now := time.Now().UTC()
	s := &submission{
		Version: submissionVersion, ID: strings.Replace(now.Format("20060102-150405.000000"), ".", "-", 1), Time: now,
		Problem: problem, Language: language, Verdict: result.SKIP, Source: source,
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("the submission cannot be kept: %w; name another folder with --submissions", err)
	}
	return s, s.write(dir, false)
}

func (s *submission) write(dir string, replace bool) error {
	return disk.Write(filepath.Join(dir, s.ID+submissionSuffix), replace, func(w io.Writer) error { return json.NewEncoder(w).Encode(s) })
}

func (s *submission) conclude(dir string, judged *result.Report) error {
	r := &judged.Results[0]
	s.Cases = len(judged.Problems[0].Cases)
	if !judged.Interrupted {
		s.Verdict = r.Verdict
		s.Score = r.Score
	}
	for _, c := range r.Cases {
		if c.Verdict == result.AC {
			s.Passed++
		}
	}
	if err := disk.Write(filepath.Join(dir, s.ID+reportSuffix), false, func(w io.Writer) error {
		return report.WriteJSON(w, judged)
	}); err != nil {
		return err
	}
	return s.write(dir, true)
}

func readSubmission(dir, id string) (s submission, err error) {
	name := filepath.Join(dir, id+submissionSuffix)
	data, err := os.ReadFile(name)
	switch {
	case err != nil:
		return s, err
	case json.Unmarshal(data, &s) != nil || s.Version < 1 || s.Verdict == "":
		return s, model.Faultf(name, 0, "it is not a submission; mend it, or move it away")
	case s.Version > submissionVersion:
		return s, model.Faultf(name, 0, "a later Gavel wrote it; upgrade")
	}
	s.ID = id
	return s, nil
}

// readSubmissions lists the saved submissions, latest first, and reports the files that it cannot read.
func readSubmissions(dir string) (all []submission, faults []string) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []string{err.Error()}
	}
	for _, entry := range slices.Backward(entries) {
		if id, ok := strings.CutSuffix(entry.Name(), submissionSuffix); ok && !strings.HasSuffix(entry.Name(), reportSuffix) &&
			!strings.HasPrefix(id, ".") {
			if s, err := readSubmission(dir, id); err != nil {
				faults = append(faults, err.Error())
			} else {
				all = append(all, s)
			}
		}
	}
	return all, faults
}

func listSubmissions(served Project, query url.Values) (any, error) {
	all, faults := readSubmissions(served.Submissions)
	own := []submission{}
	for _, s := range all {
		s.Source = ""
		if s.Problem == query.Get("problem") {
			own = append(own, s)
		}
	}
	return map[string]any{"submissions": own, "faults": faults}, nil
}

func (s *Server) showSubmission(served Project, query url.Values) (any, error) {
	id := query.Get("id")
	if !model.IsPlainName(id) {
		return nil, errors.New("there is no such submission")
	}
	kept, err := readSubmission(served.Submissions, id)
	if err != nil {
		return nil, err
	}
	shown := map[string]any{"submission": kept}
	name := filepath.Join(served.Submissions, id+reportSuffix)
	data, err := os.ReadFile(name)
	var stored *result.Report
	if err == nil {
		stored, err = report.ReadJSON(name, data)
	}
	// The source is returned even if its report cannot be read.
	if err == nil && len(stored.Results) == 1 && len(stored.Problems) == 1 {
		shown["result"] = stored.Results[0]
		shown["scoring"] = stored.Problems[0].Scoring
		shown["changes"] = s.changesSince(served, &stored.Problems[0], kept.Time)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		shown["error"] = err.Error()
	}
	return shown, nil
}
