package rank

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Solver is whoever stands behind some solutions.
type Solver struct {
	Name  string
	Notes []string
	// Entries has its best solution of each problem, or the zero Entry.
	Entries []Entry
}

// An Entry is a solution, with its row on its problem's board.
type Entry struct {
	Result *result.Result
	Row    result.Row
}

// Solvers lists all those of a report, by name.
func Solvers(report *result.Report) []Solver { return solversOn(report, Of(report).Boards) }

func solversOn(report *result.Report, boards []result.Board) (all []Solver) {
	byName := map[string]*Solver{}
	add := func(name string) *Solver {
		if byName[name] == nil {
			byName[name] = &Solver{Name: name, Entries: make([]Entry, len(boards))}
		}
		return byName[name]
	}
	for _, entrant := range report.Entrants {
		add(entrant.Name).Notes = entrant.Notes
	}
	names := solverNames(report.Results)
	index := map[[2]string]int{}
	for i, r := range report.Results {
		index[[2]string{r.Problem, r.Solution}] = i
	}
	for b, board := range boards {
		for _, row := range board.Rows {
			i := index[[2]string{board.Problem, row.Solution}]
			if best := &add(names[i]).Entries[b]; best.Result == nil {
				*best = Entry{&report.Results[i], row}
			}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(byName), text.CompareNaturally) {
		all = append(all, *byName[name])
	}
	return all
}

// Marks is what an entry earned in its problem's own terms: its score, or else the share of the cases that it passed.
// It is not known for one that was not judged to the end, or that has no score where a lower one is better.
func (e Entry) Marks(p *result.ProblemInfo) (marks float64, isKnown bool) {
	r := e.Result
	minimises := p.Scoring != nil && p.Scoring.Objective == result.Minimize
	switch {
	case r != nil && r.Score != nil && r.Reason != result.Interrupted:
		return model.RoundScore(*r.Score), true
	case r == nil, r.Verdict == result.CE:
		return 0, !minimises
	case p.Scoring != nil, model.HasJudgeError(r), r.Verdict == result.SKIP, r.Reason == result.Interrupted:
		return 0, false
	}
	return model.RoundScore(float64(e.Row.Passed) / float64(max(1, e.Row.Cases))), true
}

// solverNames returns the solver of each result: its entrant, or the name that the manifest gives it. Failing both, it is
// the solution's path without the problem's name, the extension, and the folders that all such paths share.
func solverNames(results []result.Result) []string {
	names := make([]string, len(results))
	paths := map[int][]string{}
	var shared []string
	for i, r := range results {
		file, run := SplitRun(r.Solution)
		if r.Solver != "" {
			names[i] = r.Solver
			continue
		}
		own := []string{file}
		if r.Path == "" {
			own = withoutProblem(withoutExtension(file, &r), r.Problem)
		}
		own[len(own)-1] += run
		folders := own[:len(own)-1]
		if len(paths) == 0 {
			shared = folders
		}
		for len(shared) > len(folders) || !slices.Equal(shared, folders[:len(shared)]) {
			shared = shared[:len(shared)-1]
		}
		paths[i] = own
	}
	for i, own := range paths {
		names[i] = strings.Join(own[len(shared):], "/")
	}
	return names
}

// withoutExtension takes only a source's. In the name of a folder or of a built program, a dot may part two versions.
func withoutExtension(name string, r *result.Result) string {
	extension := path.Ext(name)
	if r.Entry != "" || r.Language == model.Executable || strings.Trim(extension, ".0123456789") == "" {
		return name
	}
	return strings.TrimSuffix(name, extension)
}

func withoutProblem(stem, problem string) []string {
	var parts []string
	for part := range strings.SplitSeq(stem, "/") {
		for _, separator := range []string{"_", "-", "."} {
			if n := len(problem) + 1; len(part) > n && strings.EqualFold(part[:n], problem+separator) {
				part = part[n:]
			} else if len(part) > n && strings.EqualFold(part[len(part)-n:], separator+problem) {
				part = part[:len(part)-n]
			}
		}
		if !strings.EqualFold(part, problem) {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return []string{"."}
	}
	return parts
}
