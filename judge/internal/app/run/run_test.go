package run_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
)

type bench struct {
	*judgetest.Project
	engine *engine.Engine
}

// newBench has a.sh, which is right, and b.sh, which passes only the second case.
func newBench(t *testing.T) bench {
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": judgetest.Shell + `problems:
  P: {cases: [{name: x, input: "1", output: "2"}, {name: y, input: "2", output: "4"}], solutions: [a.sh, b.sh]}`,
		"a.sh": "read n; echo $((2 * n)); echo log >&2",
		"b.sh": "echo 4",
	})
	return bench{p, p.Engine()}
}

func (b bench) try(ctx context.Context, options run.Options) (*result.Report, error) {
	plan, err := b.Open().Select(b.T.Context(), project.Selection{})
	b.Check(err)
	return run.Plan(ctx, b.engine, plan, options)
}

func (b bench) run(options run.Options) *result.Report {
	b.T.Helper()
	judged, err := b.try(b.T.Context(), options)
	b.Check(err)
	model.Conclude(judged) // The command does so too, since a gate may have changed the outcome.
	return judged
}

// store runs, writes the report, and returns its path.
func (b bench) store(name string, options run.Options) string {
	judged := b.run(options)
	b.Check(disk.Write(b.Path(name), true, func(w io.Writer) error { return report.WriteJSON(w, judged) }))
	return b.Path(name)
}

func (b bench) gate(name string, options run.Options) run.Gate {
	baseline, err := run.ReadWhole(b.store(name, options))
	b.Check(err)
	return run.Gate{Baseline: baseline}
}

func regressions(judged *result.Report) (names []string) {
	for _, change := range judged.Gate.Changes {
		if change.Regression {
			names = append(names, fmt.Sprint(change.Solution, " ", change.Kind, " ", change.Cases))
		}
	}
	return names
}

func TestAGateFailsOnlyWhatHasBroken(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	var hooks []string
	options := run.Options{Gate: b.gate("base.json", run.Options{Options: engine.Options{Stop: result.StopNever}})}
	options.OnCompared = func(*result.Report) { hooks = append(hooks, "compared") }
	options.OnFinished = func(*result.Report) { hooks = append(hooks, "finished") }
	if judged := b.run(options); !judged.OK || judged.Stop != result.StopNever || !slices.Equal(hooks, []string{"compared", "finished"}) {
		t.Errorf("with a known failure, ok is %v, the stop %q and the hooks %q", judged.OK, judged.Stop, hooks)
	}
	b.WriteFile("a.sh", "echo 2")
	if judged := b.run(options); judged.OK || !slices.Equal(regressions(judged), []string{"a.sh broke [y]"}) {
		t.Errorf("ok is %v, with the regressions %q", judged.OK, regressions(judged))
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if judged, err := b.try(interrupted, options); err != nil || !judged.Interrupted || judged.Gate != nil {
		t.Errorf("an interrupted run gave %+v, %v", judged, err)
	}
}

func TestOutputsAreKeptEvenOfStoredPasses(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	options := run.Options{Options: engine.Options{Reuse: engine.ReuseResults}}
	b.run(options)
	options.OutputFolder = b.Path("out")
	judged := b.run(options)
	for name, want := range map[string]string{"a.sh/x.out": "2\n", "a.sh/x.err": "log\n", "a.sh/y.out": "4\n", "b.sh/x.out": "4\n"} {
		if got := b.Read("out/P/" + name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	if output := judged.Results[0].Cases[0].Output; output != nil {
		t.Errorf("the report holds %+v", output)
	}
	b.WriteFile("a.sh", "if")
	b.run(options)
	if _, err := os.Stat(b.Path("out/P/a.sh/x.out")); err == nil {
		t.Error("a solution that no longer compiles keeps its earlier output")
	}

	b.WriteFile("mine/P/b.sh/x.out", "an answer")
	_, err := b.try(t.Context(), run.Options{OutputFolder: b.Path("mine")})
	judgetest.ExpectError(t, err, "files that Gavel did not write")
	if got := b.Read("mine/P/b.sh/x.out"); got != "an answer" {
		t.Errorf("the user's file holds %q", got)
	}
}

func TestNoNameLeadsOutOfTheOutputFolder(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	plan, err := b.Open().Select(t.Context(), project.Selection{})
	b.Check(err)
	plan.Problems[0].Solutions[0].Name = "../a"
	plan.Problems[0].Solutions[1].Name = "_../a"
	plan.Problems[0].Cases[0].Name = "/./x"
	_, err = run.Plan(t.Context(), b.engine, plan, run.Options{OutputFolder: b.Path("out")})
	b.Check(err)
	if got := b.Read("out/P/_../a/_/_./x.out") + b.Read("out/P/__../a/_/_./x.out"); got != "2\n4\n" {
		t.Errorf("the two outputs are %q", got)
	}
}

func TestShownOutputIsInTheEventsAlone(t *testing.T) {
	t.Parallel()
	var shown []string
	options := run.Options{ShowsOutput: true}
	options.OnEvent = func(e result.Event) {
		if e.Kind == result.CaseJudged && e.Solution == "a.sh" {
			shown = append(shown, e.Case.Output.Stdout)
		}
	}
	judged := newBench(t).run(options)
	slices.Sort(shown)
	passed, failed := judged.Results[0].Cases[0], judged.Results[1].Cases[0]
	if !slices.Equal(shown, []string{"2\n", "4\n"}) || passed.Output != nil || passed.Detail != nil || failed.Detail == nil {
		t.Errorf("it showed %q, and reports %+v and %+v", shown, passed, failed)
	}
}

func TestReplayHoldsShardsToTheirBaseline(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	gate := b.gate("base.json", run.Options{})
	var shards []string
	for index := 1; index <= 2; index++ {
		options := run.Options{Gate: gate, Options: engine.Options{Shard: &result.Shard{Index: index, Count: 2}}}
		shards = append(shards, b.store(fmt.Sprint(index, ".json"), options))
	}
	whole, err := run.Replay(shards, gate)
	b.Check(err)
	if got := judgetest.Verdicts(whole.Results[1]); model.Status(whole) != model.StatusOK || got != "WA AC" {
		t.Errorf("the status is %d, and b.sh has %s", model.Status(whole), got)
	}
	_, err = run.ReadWhole(shards[0])
	judgetest.ExpectError(t, err, "only shard 1 of 2")
	_, err = run.Replay(shards, run.Gate{})
	judgetest.ExpectError(t, err, "add --baseline")
	other := gate
	other.Baseline.Hash = "another"
	_, err = run.Replay(shards, other)
	judgetest.ExpectError(t, err, "not the baseline that the shards had")
	_, err = run.Replay([]string{b.Path("absent.json")}, gate)
	judgetest.ExpectError(t, err, "cannot read the report")
	stopped := b.store("stopped.json", run.Options{Options: engine.Options{Stop: result.StopAfterFailure}})
	if _, err := run.Replay([]string{stopped}, gate); !errors.Is(err, run.ErrFailFast) {
		t.Errorf("a run that stopped early gave %v", err)
	}
}

func TestARankingTakesInStoredRuns(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	ranking := &run.Ranking{Order: "score"}
	b.Check(ranking.AddStored(b.store("earlier.json", run.Options{})))
	b.Write(judgetest.Files{"a.sh": "echo 0", "b.sh": "echo 1"})
	judged := b.run(run.Options{Ranking: ranking, Options: engine.Options{Stop: result.StopAfterFailure}})
	var passed []int
	rows := judged.Ranking.Boards[0].Rows
	for _, row := range rows {
		passed = append(passed, row.Passed)
	}
	if !slices.Equal(passed, []int{2, 1, 0, 0}) || !strings.Contains(rows[0].Solution, "earlier") {
		t.Errorf("the rows are %+v", rows)
	}
	if warnings := strings.Join(judged.Warnings, "\n"); !strings.Contains(warnings, "--order changes nothing") {
		t.Errorf("the warnings are %q", warnings)
	}
	for _, r := range judged.Results {
		if got := judgetest.Verdicts(r); strings.Contains(got, "SKIP") {
			t.Errorf("%s has %s, though a ranking runs every case", r.Solution, got)
		}
	}
}
