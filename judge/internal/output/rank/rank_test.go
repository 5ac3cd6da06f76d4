package rank

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// timed passes one case, in these times.
func timed(name string, rounds ...float64) result.Result {
	c := result.CaseResult{Name: "0", Verdict: result.AC}
	for _, ms := range rounds {
		c.Runs = append(c.Runs, result.Run{CPUMS: ms})
	}
	return result.Result{Problem: "P", Solution: name, Verdict: result.AC, Cases: []result.CaseResult{c}}
}

func TestTiesFollowTheNoiseAndNotTheOrderGiven(t *testing.T) {
	results := []result.Result{
		timed("b", 100, 100, 900), timed("a", 300, 300, 300), // b's outlier leaves its median alone, but not its spread
		timed("d", 1000, 1000, 1000), timed("c", 1300, 1300, 1300), timed("e", 1600, 1600, 1600), // e is near c, but not near d
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 10 {
		random.Shuffle(len(results), func(i, j int) { results[i], results[j] = results[j], results[i] })
		var got []string
		for _, row := range Of(&result.Report{Problems: []result.ProblemInfo{{Name: "P"}}, Results: results}).Boards[0].Rows {
			got = append(got, fmt.Sprint(row.Place, row.Tied, " ", row.Solution, row.Ratio))
		}
		if want := []string{"1 true b1", "1 true a3", "3 true d10", "3 true c13", "5 false e16"}; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

// fails stands for a failed case among the marks that scored takes.
var fails = math.NaN()

// scored makes the report of a problem without groups, from each solution's marks. Case i has the hash "hi".
func scored(objective result.Objective, order string, marks map[string][]float64) *result.Report {
	p := result.ProblemInfo{Name: "P", Order: order}
	report := &result.Report{}
	for _, name := range slices.Sorted(maps.Keys(marks)) {
		r := result.Result{Problem: "P", Solution: name}
		p.Cases = nil
		for i, mark := range marks[name] {
			c := result.CaseResult{Name: fmt.Sprint(i), Verdict: result.AC, Mark: result.Mark{Unit: result.Points, Value: mark}}
			if math.IsNaN(mark) {
				c = result.CaseResult{Name: c.Name, Verdict: result.WA}
			}
			r.Cases = append(r.Cases, c)
			p.Cases = append(p.Cases, result.CaseInfo{Name: c.Name, Hash: "h" + c.Name})
		}
		p.TotalCases = len(p.Cases)
		p.Scoring = &result.Scoring{Objective: objective, Groups: []result.Group{{Rule: result.Sum, Size: len(p.Cases)}}}
		model.Settle(&r, result.StopNever, p.Scoring, false, func(int) string { return "" })
		report.Results = append(report.Results, r)
	}
	report.Problems = []result.ProblemInfo{p}
	return report
}

// shares describes a board as "place solution share; ...".
func shares(b result.Board) string {
	var rows []string
	for _, row := range b.Rows {
		rows = append(rows, fmt.Sprintf("%d %s %g", row.Place, row.Solution, *row.OfBest))
	}
	return strings.Join(rows, "; ")
}

func TestRelativeOrder(t *testing.T) {
	for _, c := range []struct {
		objective  result.Objective
		a, b       []float64
		want, note string
	}{
		{result.Maximize, []float64{10, 0, -4, 8}, []float64{5, 0, -8, fails}, "1 a 1; 2 b 0.5", ""},
		{result.Minimize, []float64{10, 0, -4, 8}, []float64{5, 0, -8, fails}, "1 a 0.75; 2 b 0.75", ""},
		{result.Maximize, []float64{1, 1, 100}, []float64{4, 4, 40}, "1 b 0.8; 2 a 0.5", "by total score, a wins"},
		{result.Minimize, []float64{10, 10, 10}, []float64{2, 2, fails}, "1 b 0.666666666667; 2 a 0.466666666667", "by total score, a wins"},
		{result.Minimize, []float64{3, 1}, []float64{0, 1}, "1 b 1; 2 a 0.5", "on 1 case a score counts 0"},
		{result.Maximize, []float64{-3, 1}, []float64{2, 1}, "1 b 1; 2 a 0.5", "on 1 case a score counts 0"},
		{result.Maximize, []float64{1e-200}, []float64{4e-200}, "1 b 1; 2 a 0.25", ""},
		{result.Maximize, []float64{999_999_999}, []float64{1e9}, "1 b 1; 2 a 0.999999999", ""},
		{result.Maximize, []float64{fails, fails}, []float64{fails, fails}, "1 a 0; 1 b 0", ""},
	} {
		b := Of(scored(c.objective, model.RelativeOrder, map[string][]float64{"a": c.a, "b": c.b})).Boards[0]
		notes := b.Notes
		if b.Lead != nil {
			notes = notes[1:]
		}
		note := strings.Join(notes, "; ")
		unwantedNote := c.note == "" && note != ""
		if shares(b) != c.want || !strings.HasPrefix(note, c.note) || unwantedNote {
			t.Errorf("%v: got %s, with the notes %q", c, shares(b), notes)
		}
	}
}

func TestSharesCountWhatACaseEarns(t *testing.T) {
	report := scored(result.Maximize, model.RelativeOrder, map[string][]float64{"a": {1, 5}, "b": {9, 0}})
	report.Results[1].Cases[1].Mark = result.Mark{} // full marks
	p := &report.Problems[0]
	p.Cases[0].Group, p.Cases[1].Group = "sample", "main"
	p.Scoring.Groups = []result.Group{
		{Name: "sample", Points: new(0.0), Rule: result.Sum, Size: 1}, {Name: "main", Points: new(20.0), Rule: result.Sum, Size: 1},
	}
	if got, want := shares(Of(report).Boards[0]), "1 b 1; 2 a 0.25"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVerySmallScoresDoNotTie(t *testing.T) {
	marks := map[string][]float64{"a": {3e-7, 0}, "b": {1.5e-8, 0}, "c": {0.1, 0.2}, "d": {0.3, 0}}
	var got []string
	for _, row := range Of(scored(result.Minimize, "", marks)).Boards[0].Rows {
		got = append(got, fmt.Sprint(row.Place, row.Solution, " ", model.FormatScore(*row.Score)))
	}
	if want := []string{"1b 1.5e-8", "2a 3e-7", "3c 0.3", "3d 0.3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLead(t *testing.T) {
	for _, c := range []struct {
		objective result.Objective
		order     string
		a, b      []float64
		want      *result.Lead
		note      string
	}{
		{result.Maximize, "", []float64{2, 3, 4, 5, 6, 7, 1}, []float64{1, 1, 1, 1, 1, 1, 1},
			&result.Lead{Better: 6, Equal: 1, PValue: 2.0 / 64}, "the lead of a over b is more than noise (p = 0.031)"},
		{result.Minimize, "", []float64{5, 5, 5}, []float64{1, 3, 6},
			&result.Lead{Better: 2, Worse: 1, PValue: 0.5}, "the lead of b over a may be noise"},
		{result.Minimize, model.RelativeOrder, []float64{1, 1, 200}, []float64{2, 2, 150},
			&result.Lead{Better: 2, Worse: 1, PValue: 0.5}, "the lead of a over b may be noise"},
		{result.Maximize, "", []float64{1, 2}, []float64{1, 2}, &result.Lead{Equal: 2, PValue: 1}, "a and b score the same"},
		{result.Minimize, "", []float64{5, 5}, []float64{9, fails}, nil, ""},
		{result.Maximize, "", []float64{5}, []float64{1}, nil, ""},
	} {
		b := Of(scored(c.objective, c.order, map[string][]float64{"a": c.a, "b": c.b})).Boards[0]
		if !reflect.DeepEqual(b.Lead, c.want) || !strings.HasPrefix(strings.Join(b.Notes, ""), c.note) {
			t.Errorf("%v: got %+v, with the notes %q", c, b.Lead, b.Notes)
		}
	}
}

// With gaps of one size, the test is the sign test, whose p-values are binomial.
func TestSampledPValuesAreNearTheExactOnes(t *testing.T) {
	for wins, want := range map[[2]int]float64{{15, 5}: 0.04139, {60, 40}: 0.05689, {50, 50}: 1, {100, 0}: 0} {
		gaps := slices.Concat(slices.Repeat([]float64{0.1}, wins[0]), slices.Repeat([]float64{-0.1}, wins[1]))
		if got := signFlipTest(gaps); math.Abs(got-want) > 0.005 || got == 0 {
			t.Errorf("%v: got %g, want %g", wins, got, want)
		}
	}
}

// A name in quotes is the manifest's, and one with a slash at its end is a folder.
func TestSolversAreKnownAcrossProblems(t *testing.T) {
	for given, want := range map[string][][]string{
		"s/A/ada.cpp s/A/bob.c, s/B/ada.py":   {{"ada", "bob"}, {"ada"}},
		"s/ada/a.cpp s/bob/a.cpp, s/ada/b.py": {{"ada", "bob"}, {"ada"}},
		"A_ada.c bob-A.c, B_ada.c":            {{"ada", "bob"}, {"ada"}},
		"A/x.c~@~a/v1.2 A/x.c, B/x.c~@~old":   {{"x @ a/v1.2", "x"}, {"x @ old"}},
		"t=0.5 t=0.9, t=0.5":                  {{"t=0.5", "t=0.9"}, {"t=0.5"}},
		"'m-4.1-mini 'm-4.5-A, 'm-4.5-A":      {{"m-4.1-mini", "m-4.5-A"}, {"m-4.5-A"}},
		"A/m.mini/ A/m.nano/, B/m.mini/":      {{"m.mini", "m.nano"}, {"m.mini"}},
		"A/x.c A/x.go, B/y.c":                 {{"x", "x"}, {"y"}},
	} {
		var results []result.Result
		for i, list := range strings.Split(given, ",") {
			for name := range strings.FieldsSeq(list) {
				r := result.Result{Problem: "AB"[i : i+1], Solution: strings.ReplaceAll(strings.Trim(name, "'/"), "~", " ")}
				if strings.HasPrefix(name, "'") {
					r.Path = "named.c"
				}
				if strings.HasSuffix(name, "/") {
					r.Entry = "main.c"
				}
				results = append(results, r)
			}
		}
		if got := solverNames(results); !slices.Equal(got, slices.Concat(want...)) {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestAWideTieAdvisesMoreRounds(t *testing.T) {
	for times, want := range map[[2]float64]string{{43, 69}: "a tie spans 1.60×", {60, 66}: "", {0.4, 0.7}: "", {40, 400}: ""} {
		results := []result.Result{timed("a", times[0]), timed("b", times[1])}
		got := Of(&result.Report{Problems: []result.ProblemInfo{{Name: "P"}}, Results: results}).Boards[0].Advice
		if !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%v: got %q, want %q", times, got, want)
		}
	}
}

func TestFirstOnEveryBoardIsFirstOverall(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	open := []result.Group{{Rule: result.Sum, Size: 3}}
	scorings := []*result.Scoring{
		nil, {Objective: result.Maximize, Groups: open}, {Objective: result.Minimize, Groups: open},
		{Objective: result.Maximize, Groups: []result.Group{{Rule: result.Sum, Size: 3, Points: new(300.0)}}},
	}
	for range 5000 {
		report := &result.Report{}
		subset := random.IntN(5) == 0
		for _, problem := range []string{"A", "B"} {
			scoring := scorings[random.IntN(len(scorings))]
			report.Problems = append(report.Problems, result.ProblemInfo{
				Name: problem, Scoring: scoring, Cases: []result.CaseInfo{{Name: "0"}, {Name: "1"}, {Name: "2"}},
				Order: []string{"", model.RelativeOrder}[random.IntN(2)],
			})
			for _, file := range []string{"ada.c", "ada.py", "bob.c"} {
				r := result.Result{Problem: problem, Solution: problem + "/" + file}
				for i := range 3 {
					verdict := result.AC
					marks := []float64{0, 1, 2, 100, 100, -3}
					if random.IntN(5) == 0 {
						verdict = result.WA
					}
					if scoring == scorings[3] {
						marks = marks[:5]
					}
					r.Cases = append(r.Cases, result.CaseResult{
						Name:    fmt.Sprint(i),
						Verdict: verdict,
						Mark:    result.Mark{Unit: result.Points, Value: marks[random.IntN(len(marks))]},
					})
				}
				model.Settle(&r, result.StopNever, scoring, subset, func(int) string { return "" })
				report.Results = append(report.Results, r)
			}
		}
		ranking := Of(report)
		for _, s := range ranking.Standings {
			winnerIsNotFirst := slices.Equal(s.Places, []int{1, 1}) && s.Place != 1
			if len(ranking.Standings) != 2 || s.Points > 2 || winnerIsNotFirst {
				t.Fatalf("got %+v from %+v", ranking.Standings, ranking.Boards)
			}
		}
	}
}
