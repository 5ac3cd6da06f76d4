package score

import (
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/result"
)

// A Comparison sets two files side by side, task by task. First is the one that passes more.
type Comparison struct {
	First  string `json:"first"`
	Second string `json:"second"`
	result.Lead
}

// mostCompared is the number of files up to which every pair is compared. Beyond it, each is compared with the first.
const mostCompared = 6

// compareFiles goes by the share of each task's samples that pass.
func compareFiles(inputs []Input, tallies []tally, tasks []string) (comparisons []Comparison) {
	for i := range tallies {
		for j := i + 1; j < len(tallies); j++ {
			if i == 0 || len(tallies) <= mostCompared {
				comparisons = append(comparisons, compare(inputs[i].Name, inputs[j].Name, &tallies[i], &tallies[j], tasks))
			}
		}
	}
	return comparisons
}

// compare leaves out the tasks that either file has an unjudged sample of.
func compare(first, second string, a, b *tally, tasks []string) Comparison {
	var ours, theirs []float64
	gap := 0.0
	for _, id := range tasks {
		own, isOwnKnown := a.share(id)
		other, isOtherKnown := b.share(id)
		if isOwnKnown && isOtherKnown {
			ours = append(ours, own)
			theirs = append(theirs, other)
			gap += own - other
		}
	}
	if gap < 0 {
		return Comparison{second, first, *rank.Compare(theirs, ours)}
	}
	return Comparison{first, second, *rank.Compare(ours, theirs)}
}

// share is that of a task's samples which pass. A task without samples counts as failed.
func (t *tally) share(id string) (share float64, isKnown bool) {
	task := t.tasks[id]
	if task == nil {
		return 0, true
	}
	return float64(task.passed) / float64(max(1, task.judged)), task.notJudged == 0
}

func (c Comparison) describe() string {
	return rank.DescribeLead(shownName(c.First), shownName(c.Second), &c.Lead, "task")
}
