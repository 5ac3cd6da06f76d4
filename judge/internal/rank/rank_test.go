package rank

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/model"
)

// timed passes one case, in these times.
func timed(name string, rounds ...float64) model.Result {
	c := model.CaseResult{Name: "0", Verdict: model.AC}
	for _, ms := range rounds {
		c.Runs = append(c.Runs, model.Run{CPUMS: ms})
	}
	return model.Result{Problem: "P", Solution: name, Verdict: model.AC, Cases: []model.CaseResult{c}}
}

func TestTiesFollowTheNoiseAndNotTheOrderGiven(t *testing.T) {
	results := []model.Result{
		timed("b", 100, 100, 900), timed("a", 300, 300, 300), // b's outlier leaves its median alone, but not its spread
		timed("d", 1000, 1000, 1000), timed("c", 1300, 1300, 1300), timed("e", 1600, 1600, 1600), // e is near c, but not near d
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 10 {
		random.Shuffle(len(results), func(i, j int) { results[i], results[j] = results[j], results[i] })
		var got []string
		for _, row := range Of(&model.Report{Problems: []model.ProblemInfo{{Name: "P"}}, Results: results}).Boards[0].Rows {
			got = append(got, fmt.Sprint(row.Place, row.Tied, " ", row.Solution, row.Ratio))
		}
		if want := []string{"1 true b1", "1 true a3", "3 true d10", "3 true c13", "5 false e16"}; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestRelativeScores(t *testing.T) {
	marked := func(marks ...float64) *model.Result {
		r := &model.Result{}
		for i, mark := range marks {
			r.Cases = append(r.Cases, model.CaseResult{Name: fmt.Sprint(i), Verdict: model.AC, Mark: model.Mark{Unit: model.Points, Value: mark}})
		}
		return r
	}
	results := []*model.Result{marked(10, 0, -4, 8), marked(5, 0, -8, 1)}
	results[1].Cases[3].Verdict = model.WA
	for objective, want := range map[model.Objective][]float64{model.Maximize: {1, 0.5}, model.Minimize: {0.75, 0.75}} {
		if got := relativeScores(results, objective); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", objective, got, want)
		}
	}
}

func TestSolversAreKnownAcrossProblems(t *testing.T) {
	for given, want := range map[string][][]string{
		"s/A/ada.cpp s/A/bob.c, s/B/ada.py":   {{"ada", "bob"}, {"ada"}},
		"s/ada/a.cpp s/bob/a.cpp, s/ada/b.py": {{"ada", "bob"}, {"ada"}},
		"A_ada.c bob-A.c, B_ada.c":            {{"ada", "bob"}, {"ada"}},
		"A/x.c A/x.go, B/y.c":                 {{"x", "x"}, {"y"}},
	} {
		boards := []model.Board{{Problem: "A"}, {Problem: "B"}}
		for i, list := range strings.Split(given, ",") {
			for name := range strings.FieldsSeq(list) {
				boards[i].Rows = append(boards[i].Rows, model.Row{Solution: name})
			}
		}
		if got := solverNames(boards); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestAWideTieAdvisesMoreRounds(t *testing.T) {
	for times, want := range map[[2]float64]string{{43, 69}: "a tie spans 1.60×", {60, 66}: "", {0.4, 0.7}: "", {40, 400}: ""} {
		results := []model.Result{timed("a", times[0]), timed("b", times[1])}
		got := Of(&model.Report{Problems: []model.ProblemInfo{{Name: "P"}}, Results: results}).Boards[0].Advice
		if !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%v: got %q, want %q", times, got, want)
		}
	}
}

func TestFirstOnEveryBoardIsFirstOverall(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	open := []model.Group{{Rule: model.Sum, Size: 3}}
	scorings := []*model.Scoring{
		nil, {Objective: model.Maximize, Groups: open}, {Objective: model.Minimize, Groups: open},
		{Objective: model.Maximize, Groups: []model.Group{{Rule: model.Sum, Size: 3, Points: new(300.0)}}},
	}
	for range 5000 {
		report := &model.Report{}
		subset := random.IntN(5) == 0
		for _, problem := range []string{"A", "B"} {
			scoring := scorings[random.IntN(len(scorings))]
			report.Problems = append(report.Problems, model.ProblemInfo{Name: problem, Scoring: scoring, Cases: make([]model.CaseInfo, 3)})
			for _, file := range []string{"ada.c", "ada.py", "bob.c"} {
				r := model.Result{Problem: problem, Solution: problem + "/" + file}
				for i := range 3 {
					verdict := model.AC
					marks := []float64{0, 1, 2, 100, 100, -3}
					if random.IntN(5) == 0 {
						verdict = model.WA
					}
					if scoring == scorings[3] {
						marks = marks[:5]
					}
					r.Cases = append(r.Cases, model.CaseResult{
						Name:    fmt.Sprint(i),
						Verdict: verdict,
						Mark:    model.Mark{Unit: model.Points, Value: marks[random.IntN(len(marks))]},
					})
				}
				model.Settle(&r, model.StopNever, scoring, subset, func(int) string { return "" })
				report.Results = append(report.Results, r)
			}
		}
		ranking := Of(report)
		for _, s := range ranking.Standings {
			if len(ranking.Standings) != 2 || s.Points > 2 || slices.Equal(s.Places, []int{1, 1}) && s.Place != 1 {
				t.Fatalf("got %+v from %+v", ranking.Standings, ranking.Boards)
			}
		}
	}
}
