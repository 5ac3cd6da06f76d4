package save_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/gavel/gavel/judge/internal/app/save"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

const manifest = "problems:\n  P:\n    cases: [given] # a comment\n"

func listed(t *testing.T) (*judgetest.Project, loose.Target) {
	p := judgetest.NewProject(t, judgetest.Files{"judge.yaml": manifest, "given/1.in": "1\n", "given/1.out": "2\n"})
	return p, loose.Target{Project: p.Open()}
}

func request(target loose.Target, input, answer string) save.Request {
	c := model.Case{Input: model.Text(input), Answer: model.Text(answer)}
	return save.Request{Project: target, Problem: target.Problems[0].Name, Prefix: "mine", Trial: &model.Trial{Case: c}}
}

func expectSaved(t *testing.T, ctx context.Context, r save.Request, want save.Saved) {
	t.Helper()
	if got, err := save.Case(ctx, r); got != want || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

// casesIn lists each input and its answer, as the manifest has them now.
func casesIn(p *judgetest.Project) (cases []string) {
	problem, err := p.Open().Problems[0].WithCases()
	p.Check(err)
	for _, c := range problem.Cases {
		input, _ := model.Content(c.Input)
		answer, _ := model.Content(c.Answer)
		cases = append(cases, string(input)+string(answer))
	}
	return cases
}

func TestACaseJoinsItsProblemOnce(t *testing.T) {
	t.Parallel()
	p, target := listed(t)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	const folder = "cases/P/saved/"
	expectSaved(t, t.Context(), request(target, "2\n", "4\n"), save.Saved{Input: folder + "mine-1.in", Answer: folder + "mine-1.ans"})
	expectSaved(t, interrupted, request(target, "3\n", "6\n"), save.Saved{Input: folder + "mine-2.in", Answer: folder + "mine-2.ans"})
	expectSaved(t, t.Context(), request(target, "1\n", "other\n"), save.Saved{Duplicate: "1"})
	expectSaved(t, t.Context(), request(target, "2\n", "4\n"), save.Saved{Duplicate: "mine-1"})
	if got, want := casesIn(p), []string{"1\n2\n", "2\n4\n", "3\n6\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSavesAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	p, target := listed(t)
	want := []string{"1\n2\n"}
	var saves sync.WaitGroup
	for i := 2; i < 6; i++ {
		want = append(want, fmt.Sprintln(i)+"x\n")
		r := request(target, fmt.Sprintln(i), "x\n")
		saves.Go(func() {
			if _, err := save.Case(t.Context(), r); err != nil {
				t.Error(err)
			}
		})
	}
	saves.Wait()
	if got := slices.Sorted(slices.Values(casesIn(p))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAKilledSaveIsFinishedWithoutACopy(t *testing.T) {
	t.Parallel()
	p, target := listed(t)
	_, err := save.Case(t.Context(), request(target, "2\n", "4\n"))
	p.Check(err)
	p.WriteFile("judge.yaml", manifest)
	_, err = save.Case(t.Context(), request(target, "2\n", "4\n"))
	p.Check(err)
	if got, want := casesIn(p), []string{"1\n2\n", "2\n4\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnInputThatLacksItsAnswerGetsOnlyThat(t *testing.T) {
	t.Parallel()
	p, target := listed(t)
	p.WriteFile("given/2.in", "2\n")
	_, err := save.Case(t.Context(), request(target, "3\n", "6\n"))
	judgetest.ExpectError(t, err, "mend this first")
	r := request(target, "2\n", "4\n")
	r.InputFile = p.Path("given/2.in")
	expectSaved(t, t.Context(), r, save.Saved{Answer: "given/2.ans"})
	if p.Read("given/2.ans") != "4\n" || p.Read("judge.yaml") != manifest {
		t.Errorf("the answer is %q, and the manifest:\n%s", p.Read("given/2.ans"), p.Read("judge.yaml"))
	}
}

func TestADoubtfulCaseIsNotSaved(t *testing.T) {
	t.Parallel()
	p, target := listed(t)
	for want, spoil := range map[string]func(*model.Trial){
		"it is not valid":           func(t *model.Trial) { t.Invalid = "too large" },
		"the reference failed":      func(t *model.Trial) { t.Fault = "RE" },
		"nothing gave it an answer": func(t *model.Trial) { t.Case.Answer = nil },
	} {
		r := request(target, "2\n", "4\n")
		spoil(r.Trial)
		_, err := save.Case(t.Context(), r)
		judgetest.ExpectError(t, err, want)
	}
	if _, err := os.Stat(p.Path("cases")); err == nil {
		t.Error("something was written")
	}
}

func TestOnlyAManifestOfTheUsualNameIsAddedTo(t *testing.T) {
	t.Parallel()
	p, target := listed(t)
	p.Check(save.Check(target))
	p.WriteFile("other.yaml", manifest)
	other, err := project.Open(p.Path("other.yaml"))
	p.Check(err)
	judgetest.ExpectError(t, save.Check(loose.Target{Project: other}), "only to a manifest called judge.yaml")
}

// A loose file is named from the current folder, which belongs to the whole process.
func TestALooseFileFindsItsSavedCase(t *testing.T) {
	p := judgetest.NewProject(t, judgetest.Files{"a.py": "", "b.py": "", "samples/a1.in": "1\n", "samples/a1.out": "2\n"})
	p.Enter()
	target, err := loose.Open("", []string{"a.py"}, "")
	p.Check(err)
	expectSaved(t, t.Context(), request(target, "2\n", "4\n"), save.Saved{Input: "samples/a-1.in", Answer: "samples/a-1.ans"})
	target, err = loose.Open("", []string{"a.py", "b.py"}, "")
	p.Check(err)
	if len(target.Found[0].Inputs) != 2 || len(target.Found[1].Inputs) != 0 {
		t.Errorf("a.py has %q, and b.py %q", target.Found[0].Inputs, target.Found[1].Inputs)
	}
}
