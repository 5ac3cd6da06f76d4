package score

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/input/dataset"
)

// A Summary is the content of the file that --summary names.
type Summary struct {
	Version     int          `json:"version"`
	Scores      []Score      `json:"scores"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	// Shard is nil unless the run judged a part of the tasks.
	Shard       *result.Shard `json:"shard,omitempty"`
	Interrupted bool          `json:"interrupted,omitempty"`
	// Warnings are about the machine.
	Warnings []string `json:"warnings,omitempty"`
	// Resumed counts the samples whose results an earlier run left.
	Resumed int `json:"-"`
}

// A Score sums up one file of samples.
type Score struct {
	Samples string `json:"samples"`
	// Tasks counts those that this file, or one beside it, has a sample for. They are what PassAtK is the mean of.
	Tasks int `json:"tasks"`
	// PassAtK and Intervals leave out a k that is more than some task has samples. They are empty while a JE or a bad line
	// remains. Ranges then has the least and the most that pass@k can turn out to be.
	PassAtK   map[int]float64    `json:"pass_at_k"`
	Intervals map[int][2]float64 `json:"interval_95"`
	Ranges    map[int][2]float64 `json:"pass_at_k_range,omitempty"`
	// BasePassAtK is PassAtK on the original inputs alone, for EvalPlus.
	BasePassAtK map[int]float64 `json:"base_pass_at_k,omitempty"`
	// NotIsolated counts the judged samples whose tests shared their process.
	NotIsolated int `json:"not_isolated,omitempty"`
	// TasksThatNeed names the tasks that could not be judged, by the reason.
	TasksThatNeed map[result.Reason][]string `json:"tasks_that_need,omitempty"`
	// Judged counts the samples that passed or failed. Verdicts also counts JE, and bad lines as SKIP.
	Judged   int                    `json:"judged"`
	Verdicts map[result.Verdict]int `json:"verdicts"`
	// Causes counts the failed samples of each verdict whose cause is known.
	Causes map[result.Verdict]map[string]int `json:"causes,omitempty"`
	// SandboxDenied counts the failed samples by what the sandbox had denied them. Verdicts counts them too.
	SandboxDenied map[string]int `json:"sandbox_denied,omitempty"`
	// MissingPackages counts the failed samples by the package that they import, and that is not installed.
	MissingPackages map[string]int `json:"missing_packages,omitempty"`
	// TasksUnanswered counts those of Tasks that only the files beside this one have samples for. They count as failed.
	TasksUnanswered int `json:"tasks_unanswered,omitempty"`
	// TasksWithoutSamples counts the tasks that the file never names, in any shard.
	// It is nil if the run was interrupted, since the rest of the file may name them.
	TasksWithoutSamples *int `json:"tasks_without_samples,omitempty"`
	// TasksNotJudged counts the tasks whose samples were all bad lines or JE.
	TasksNotJudged int `json:"tasks_not_judged"`

	// fewest is the least number of samples that a task with any has.
	fewest int
}

// HasJudgeError reports whether the judge failed on any sample.
func (s *Summary) HasJudgeError() bool {
	return slices.ContainsFunc(s.Scores, func(score Score) bool { return score.Verdicts[result.JE] > 0 })
}

// WriteJSON writes the summary on one line.
func (s *Summary) WriteJSON(w io.Writer) error { return json.NewEncoder(w).Encode(s) }

// A tally counts the samples of one file.
type tally struct {
	tasks    map[string]*taskTally
	verdicts map[result.Verdict]int
	causes   map[result.Verdict]map[string]int
	denied   map[string]int
	missing  map[string]int
	read     int // in any shard
	// strays counts the bad lines whose task is not known.
	strays      int
	lostRest    bool
	notIsolated int
	hasBase     bool
}

type taskTally struct {
	judged, passed, notJudged, basePassed int
	needs                                 result.Reason
}

func (t *taskTally) samples() int { return t.judged + t.notJudged }

func newTallies(files int) []tally {
	tallies := make([]tally, files)
	for i := range tallies {
		tallies[i] = tally{
			tasks: map[string]*taskTally{}, verdicts: map[result.Verdict]int{}, denied: map[string]int{}, missing: map[string]int{},
			causes: map[result.Verdict]map[string]int{},
		}
	}
	return tallies
}

// see notes that the file has a sample for a task.
func (t *tally) see(task string) {
	if t.tasks[task] == nil {
		t.tasks[task] = &taskTally{}
	}
}

func (t *tally) add(it *item) {
	t.verdicts[it.Verdict]++
	if it.Cause != "" {
		if t.causes[it.Verdict] == nil {
			t.causes[it.Verdict] = map[string]int{}
		}
		t.causes[it.Verdict][it.Cause]++
	}
	if it.SandboxDenied != "" {
		t.denied[it.SandboxDenied]++
	}
	if it.MissingPackage != "" {
		t.missing[it.MissingPackage]++
	}
	t.lostRest = t.lostRest || it.losesRest
	switch task := t.tasks[it.task]; {
	case task == nil:
		t.strays++
	case it.Passed == nil:
		task.notJudged++
		task.needs = cmp.Or(task.needs, it.Reason)
	default:
		task.judged++
		task.passed += countIf(it.passed())
		task.basePassed += countIf(*cmp.Or(it.BasePassed, it.Passed))
		t.notIsolated += countIf(!it.Isolated)
		t.hasBase = t.hasBase || it.BasePassed != nil
	}
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (r *run) summarize(tallies []tally, interrupted bool) *Summary {
	summary := &Summary{Version: 1, Shard: r.Options.Shard, Interrupted: interrupted, Warnings: r.warnings()}
	// A fixed order makes the sums come out the same to the last digit.
	var tasks []string
	for _, t := range tallies {
		for id, task := range t.tasks {
			if task.samples() > 0 {
				tasks = append(tasks, id)
			}
		}
	}
	slices.Sort(tasks)
	tasks = slices.Compact(tasks)
	if !interrupted {
		summary.Comparisons = compareFiles(r.Inputs, tallies, tasks)
	}
	for i, t := range tallies {
		if interrupted {
			tasks = slices.Sorted(maps.Keys(t.tasks))
			tasks = slices.DeleteFunc(tasks, func(id string) bool { return t.tasks[id].samples() == 0 })
		}
		score := t.score(tasks, r.K)
		score.Samples = r.Inputs[i].Name
		if !interrupted {
			score.TasksWithoutSamples = new(r.tasksWithoutSamples(t))
		}
		summary.Scores = append(summary.Scores, score)
	}
	return summary
}

func (r *run) tasksWithoutSamples(t tally) int {
	answered, hasListedTask := 0, false
	for id := range t.tasks {
		answered += countIf(r.isTask(id) && r.projectOf(id) == r.Project)
		hasListedTask = hasListedTask || r.isTask(id)
	}
	// Samples that all bring their own problems were never meant for the project's.
	if !hasListedTask && len(t.tasks) > 0 && r.Set == nil {
		return 0
	}
	return r.taskCount() - answered
}

func (r *run) warnings() []string {
	var warnings []string
	if lacking := r.Engine.Protection().NotEnforced; len(lacking) > 0 {
		warnings = append(warnings, "samples were not fully confined; nothing guarded "+strings.Join(lacking, ", "))
	}
	if failure := r.Engine.Cache().Failure(); failure != nil {
		warnings = append(warnings, fmt.Sprintf("the cache cannot be written, so a run that is cut short cannot resume: %v", failure))
	}
	return warnings
}

// score works out pass@k over some tasks. One for which the file has no sample counts as failed.
func (t *tally) score(ids []string, ks []int) Score {
	s := Score{
		Tasks: len(ids), Verdicts: t.verdicts, Causes: t.causes, SandboxDenied: t.denied, MissingPackages: t.missing,
		PassAtK: map[int]float64{}, Intervals: map[int][2]float64{}, Ranges: map[int][2]float64{},
		BasePassAtK: map[int]float64{}, NotIsolated: t.notIsolated, TasksThatNeed: map[result.Reason][]string{},
	}
	var tasks []*taskTally
	for _, id := range ids {
		task := cmp.Or(t.tasks[id], &taskTally{})
		if task.samples() == 0 {
			s.TasksUnanswered++
			continue
		}
		tasks = append(tasks, task)
		if task.needs != "" {
			s.TasksThatNeed[task.needs] = append(s.TasksThatNeed[task.needs], id)
		}
		s.Judged += task.judged
		s.fewest = min(cmp.Or(s.fewest, task.samples()), task.samples())
		if task.judged == 0 {
			s.TasksNotJudged++
		}
	}
	isSettled := t.verdicts[result.JE]+t.verdicts[result.SKIP] == 0
	for _, k := range ks {
		if k > s.fewest {
			continue
		}
		var least, most, base float64
		for _, task := range tasks {
			base += passAtK(task.samples(), task.basePassed, k)
			least += passAtK(task.samples(), task.passed, k)
			most += passAtK(task.samples(), task.passed+task.notJudged, k)
		}
		count := float64(s.Tasks)
		switch {
		case isSettled:
			s.PassAtK[k] = least / count
			if t.hasBase {
				s.BasePassAtK[k] = base / count
			}
			s.Intervals[k] = wilson(s.PassAtK[k], s.Tasks)
		case t.lostRest:
			s.Ranges[k] = [2]float64{0, 1}
		default:
			// A stray line may be a sample of any task, and so may move one task's chance all the way.
			strays := float64(t.strays)
			s.Ranges[k] = [2]float64{max(0, least-strays) / count, min(count, most+strays) / count}
		}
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

// IsOutput reports whether a file begins with a line of results, or else a summary, as a run writes them.
// Only the first record counts, since a run that is killed may leave its last line unfinished.
func IsOutput(file io.Reader, isSummary bool) bool {
	record := map[string][]byte{}
	for first := range dataset.Samples(file, "") {
		record = maps.Collect(dataset.FieldsOf(first.Fields))
		break
	}
	if !isSummary {
		return !slices.ContainsFunc(outcomeFields, func(name string) bool { return record[name] == nil })
	}
	var scores []map[string]json.RawMessage
	if record["version"] == nil || json.Unmarshal(record["scores"], &scores) != nil {
		return false
	}
	return len(scores) > 0 && scores[0]["pass_at_k"] != nil && scores[0]["interval_95"] != nil
}
