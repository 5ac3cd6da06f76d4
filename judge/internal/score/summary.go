package score

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Summary is the content of the file that --summary names.
type Summary struct {
	Version int     `json:"version"`
	Scores  []Score `json:"scores"`
	// Shard is nil unless the run judged a part of the tasks.
	Shard       *model.Shard `json:"shard,omitempty"`
	Interrupted bool         `json:"interrupted,omitempty"`
	// Warnings are about the machine.
	Warnings []string `json:"warnings,omitempty"`
	// Resumed counts the samples whose results an earlier run left.
	Resumed int `json:"-"`
}

// A Score sums up one file of samples.
type Score struct {
	Samples string `json:"samples"`
	// Tasks counts those with a sample that was judged. They are what PassAtK is the mean of.
	Tasks int `json:"tasks"`
	// PassAtK and Intervals leave out a k that is more than some task has samples.
	PassAtK   map[int]float64    `json:"pass_at_k"`
	Intervals map[int][2]float64 `json:"interval_95"`
	// Judged counts the samples that passed or failed. Verdicts also counts JE, and bad lines as SKIP.
	Judged   int                   `json:"judged"`
	Verdicts map[model.Verdict]int `json:"verdicts"`
	// SandboxDenied counts the failed samples by what the sandbox had denied them. Verdicts counts them too.
	SandboxDenied map[string]int `json:"sandbox_denied,omitempty"`
	// TasksWithoutSamples counts the tasks that the file never names, in any shard.
	// It is nil if the run was interrupted, since the rest of the file may name them.
	TasksWithoutSamples *int `json:"tasks_without_samples,omitempty"`
	// TasksNotJudged counts the tasks whose samples were all bad lines or JE.
	TasksNotJudged int `json:"tasks_not_judged"`

	// fewest is the least number of judged samples that one of the Tasks has.
	fewest int
}

// HasJudgeError reports whether the judge failed on any sample.
func (s *Summary) HasJudgeError() bool {
	return slices.ContainsFunc(s.Scores, func(score Score) bool { return score.Verdicts[model.JE] > 0 })
}

// WriteJSON writes the summary on one line.
func (s *Summary) WriteJSON(w io.Writer) error { return json.NewEncoder(w).Encode(s) }

// A tally counts the samples of one file.
type tally struct {
	tasks    map[string]*taskTally
	verdicts map[model.Verdict]int
	denied   map[string]int
	read     int // in any shard
}

type taskTally struct{ judged, passed, notJudged int }

func newTallies(files int) []tally {
	tallies := make([]tally, files)
	for i := range tallies {
		tallies[i] = tally{tasks: map[string]*taskTally{}, verdicts: map[model.Verdict]int{}, denied: map[string]int{}}
	}
	return tallies
}

// see notes that the file has a sample for a task.
func (t *tally) see(task string) {
	if t.tasks[task] == nil {
		t.tasks[task] = &taskTally{}
	}
}

func (t *tally) add(task string, o outcome) {
	t.verdicts[o.Verdict]++
	if o.SandboxDenied != "" {
		t.denied[o.SandboxDenied]++
	}
	if o.Passed != nil {
		t.tasks[task].judged++
	} else if t.tasks[task] != nil {
		t.tasks[task].notJudged++
	}
	if o.passed() {
		t.tasks[task].passed++
	}
}

func (r *run) summarize(tallies []tally, interrupted bool) *Summary {
	summary := &Summary{Version: 1, Shard: r.Options.Shard, Interrupted: interrupted, Warnings: r.warnings()}
	for i, t := range tallies {
		score := t.score(r.K)
		score.Samples = r.Inputs[i].Name
		if !interrupted {
			score.TasksWithoutSamples = new(r.tasksWithoutSamples(t))
		}
		summary.Scores = append(summary.Scores, score)
	}
	return summary
}

func (r *run) tasksWithoutSamples(t tally) int {
	missing := r.taskCount()
	for id := range t.tasks {
		if r.projectOf(id) == r.Project {
			missing--
		}
	}
	return missing
}

func (r *run) warnings() []string {
	var warnings []string
	if lacking := r.Engine.Protection().NotEnforced; len(lacking) > 0 {
		warnings = append(warnings, "samples were not fully confined; nothing guarded "+strings.Join(lacking, ", "))
	}
	if len(r.jobs) > 0 {
		warnings = append(warnings, engine.CeilingWarnings(slices.Max(slices.Collect(maps.Keys(r.jobs))))...)
	}
	if failure := r.Engine.Cache().Failure(); failure != nil {
		warnings = append(warnings, fmt.Sprintf("the cache cannot be written, so a run that is cut short cannot resume: %v", failure))
	}
	return warnings
}

func (t *tally) score(ks []int) Score {
	s := Score{Verdicts: t.verdicts, SandboxDenied: t.denied, PassAtK: map[int]float64{}, Intervals: map[int][2]float64{}}
	var tasks []*taskTally
	// A fixed order makes the sums come out the same to the last digit.
	for _, id := range slices.Sorted(maps.Keys(t.tasks)) {
		if task := t.tasks[id]; task.judged > 0 {
			tasks = append(tasks, task)
			s.Judged += task.judged
		} else if task.notJudged > 0 {
			s.TasksNotJudged++
		}
	}
	s.Tasks = len(tasks)
	if s.Tasks > 0 {
		s.fewest = slices.MinFunc(tasks, func(a, b *taskTally) int { return a.judged - b.judged }).judged
	}
	for _, k := range ks {
		if k > s.fewest {
			continue
		}
		sum := 0.0
		for _, task := range tasks {
			sum += passAtK(task.judged, task.passed, k)
		}
		s.PassAtK[k] = sum / float64(s.Tasks)
		s.Intervals[k] = wilson(s.PassAtK[k], s.Tasks)
	}
	return s
}

// passAtK is the chance that k of n samples, of which c pass, include one that passes: 1 - C(n-c, k) / C(n, k).
// It adds up the chances that each draw is the first to pass, so that pass@1 is exactly c/n.
func passAtK(n, c, k int) float64 {
	if n-c < k {
		return 1
	}
	chance := 0.0
	for drawn := range k {
		chance += (1 - chance) * float64(c) / float64(n-drawn)
	}
	return chance
}

// wilson is the 95% Wilson interval for a mean over some tasks. It is made for scores of 0
// or 1. Scores between them vary less, so for those it errs on the wide side.
func wilson(mean float64, tasks int) [2]float64 {
	const z = 1.959964
	n := float64(tasks)
	centre := (mean + z*z/(2*n)) / (1 + z*z/n)
	radius := z * math.Sqrt(mean*(1-mean)/n+z*z/(4*n*n)) / (1 + z*z/n)
	// Rounding must not put the mean outside its own interval.
	return [2]float64{max(0, min(mean, centre-radius)), min(1, max(mean, centre+radius))}
}
