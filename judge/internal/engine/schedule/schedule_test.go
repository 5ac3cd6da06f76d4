package schedule

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/model"
)

// A scripted executor gives each case the verdict that its origin names, after a
// random wait. Real processes could not be made to finish in every order.
type scripted struct{}

func (scripted) Acquire(context.Context) (Executor, error) { return scripted{}, nil }

func (scripted) Release() {}

func (scripted) Build(_ context.Context, request build.Request) (*build.Program, error) {
	return &build.Program{Key: store.NewKey(request.Source.Name)}, nil
}

func (scripted) Grade(ctx context.Context, _ *grade.Job, c model.Case) (grade.Outcome, error) {
	time.Sleep(rand.N(200 * time.Microsecond))
	judged := result.CaseResult{Verdict: result.Verdict(c.Origin)}
	if judged.Verdict != result.AC {
		judged.Detail = &result.Detail{}
	}
	return grade.Outcome{CaseResult: judged}, ctx.Err()
}

func judge(t *testing.T, cache *store.Store, rule result.StopRule, jobs int, script []result.Verdict) []string {
	var sources []archive.Source
	for i, verdict := range script {
		sources = append(sources, archive.Source{
			Origin: string(verdict),
			Inline: &archive.Record{"input": fmt.Sprint(i), "output": string(verdict)},
		})
	}
	cases, err := archive.Load(nil, nil, sources)
	if err != nil {
		t.Fatal(err)
	}
	var tasks []*Task
	for _, name := range []string{"a", "b"} {
		tasks = append(tasks, &Task{
			Problem:  &model.Problem{Project: &model.Project{}, Cases: cases},
			Solution: &model.Solution{Source: model.Source{Name: name, Language: &model.Language{}}},
			Result:   &result.Result{Solution: name, Expect: []result.Verdict{result.AC}},
		})
	}
	var told []string
	Run(t.Context(), Config{Pool: scripted{}, Jobs: jobs, History: true, Store: cache, Stop: rule, Repeat: 1, Emit: func(e result.Event) {
		if e.Kind == result.SolutionJudged {
			told = append(told, fmt.Sprint(e.Solution, e.Result.Verdict, e.Result.AsExpected))
			for _, c := range e.Result.Cases {
				told = append(told, fmt.Sprint(c.Name, c.Verdict, c.Detail != nil))
			}
		}
	}}, tasks)
	return told
}

func TestParallelAndCachedRunsAgreeWithASerialOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	cache := store.Open(t.TempDir(), store.DefaultLimit)
	for round := range 30 {
		choices := []result.Verdict{result.AC, result.AC, result.AC, result.WA, result.TLE}
		size := 1 + random.IntN(20)
		if round%15 == 14 {
			choices = []result.Verdict{result.AC, result.WA, result.WA}
			size = 2 * model.MaxDetailed
		}
		script := make([]result.Verdict, size)
		for i := range script {
			script[i] = choices[random.IntN(len(choices))]
		}
		rule := []result.StopRule{result.StopAfterTimeouts, result.StopAfterFailure, result.StopNever}[round%3]
		want := judge(t, &store.Store{}, rule, 1, script)
		for range 2 {
			if got := judge(t, cache, rule, 5, script); !slices.Equal(got, want) || len(got) != 2*(size+1) {
				t.Fatalf("rule %s on %v:\ngot  %v\nwant %v", rule, script, got, want)
			}
		}
	}
}
