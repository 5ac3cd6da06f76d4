package gate

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

type terms struct {
	stop    result.StopRule
	expect  result.Verdict
	scoring *result.Scoring
	shard   *result.Shard
}

// run makes the report of one solution with these case results.
func run(t terms, cases ...result.CaseResult) Stored {
	p := result.ProblemInfo{Name: "P", TotalCases: len(cases), Scoring: t.scoring}
	cases = slices.Clone(cases)
	for i := range cases {
		cases[i].Name = fmt.Sprint(i)
		p.Cases = append(p.Cases, result.CaseInfo{Name: cases[i].Name})
	}
	r := result.Result{Problem: "P", Solution: "s", Expect: []result.Verdict{t.expect}, Cases: model.InShard(t.shard, 0, cases)}
	model.Settle(&r, t.stop, t.scoring, len(r.Cases) < len(cases), func(int) string { return "" })
	report := &result.Report{Stop: t.stop, Shard: t.shard, Problems: []result.ProblemInfo{p}, Results: []result.Result{r}}
	return Stored{report, "file", "hash"}
}

func verdicts(words string) (cases []result.CaseResult) {
	for word := range strings.FieldsSeq(words) {
		cases = append(cases, result.CaseResult{Verdict: result.Verdict(word)})
	}
	return cases
}

func passes(report Stored) bool { return model.Status(report.Report) == model.StatusOK }

func changes(report Stored) string {
	var words []string
	for _, c := range report.Gate.Changes {
		words = append(words, map[bool]string{true: "!"}[c.Regression]+string(c.Kind)+strings.Join(c.Cases, ""))
	}
	return strings.Join(words, " ")
}

func TestMergedShardsAreOneRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	choices := verdicts("AC AC AC AC WA TLE TLE RE JE")
	for range 2000 {
		cases := make([]result.CaseResult, 4+random.IntN(12))
		for i := range cases {
			cases[i] = choices[random.IntN(len(choices))]
		}
		whole := terms{
			stop:   []result.StopRule{result.StopAfterTimeouts, result.StopAfterFailure, result.StopNever}[random.IntN(3)],
			expect: choices[random.IntN(8)].Verdict,
		}
		if random.IntN(3) == 0 {
			whole.scoring = &result.Scoring{Objective: result.Maximize}
			whole.scoring.Groups = []result.Group{{Points: new(100.0), Rule: result.Sum, Size: len(cases)}}
		}
		var shards []Stored
		count := 1 + random.IntN(4)
		for _, i := range random.Perm(count) {
			part := whole
			part.shard = &result.Shard{Index: i + 1, Count: count}
			shards = append(shards, run(part, cases...))
		}
		if got, err := Merge(shards); err != nil || !reflect.DeepEqual(got, run(whole, cases...).Report) {
			t.Fatalf("%d shards (%v):\ngot  %+v\nwant %+v", count, err, got, run(whole, cases...).Report)
		}
	}
}

func TestOnlyRegressionsFail(t *testing.T) {
	for _, c := range []struct {
		expect            result.Verdict
		before, now, want string
	}{
		{result.AC, "AC WA", "AC RE", ""},
		{result.AC, "AC WA", "WA AC", "!broke0 fixed1"},
		{result.AC, "AC WA", "AC WA AC", "new2"},
		{result.AC, "AC WA", "AC WA WA", "!broke2 new2"},
		{result.AC, "AC WA", "AC", "!vanished1 fixed"},
		{result.AC, "TLE TLE TLE WA", "AC TLE TLE WA", "fixed0"}, // it had never reached case 3
		{result.AC, "JE AC", "WA AC", "!new0"},
		{result.WA, "WA AC", "AC WA", ""},
		{result.WA, "WA AC", "AC AC", "!broke"},
		{result.WA, "WA AC", "WA RE", "!broke1"},
		{result.WA, "AC AC", "AC AC", ""},
		{result.TLE, "AC TLE TLE AC TLE", "TLE TLE TLE AC TLE", ""},
	} {
		same := terms{stop: result.StopAfterTimeouts, expect: c.expect}
		now := run(same, verdicts(c.now)...)
		Compare(run(same, verdicts(c.before)...), now.Report)
		if changes(now) != c.want || passes(now) == strings.Contains(c.want, "!") {
			t.Errorf("expecting %s, from %s to %s: got %q and ok=%v, want %q", c.expect, c.before, c.now, changes(now), passes(now), c.want)
		}
	}
}

func TestScoresAreComparedOnTheSameCases(t *testing.T) {
	scored := func(objective result.Objective, marks ...float64) Stored {
		var cases []result.CaseResult
		for _, mark := range marks {
			cases = append(cases, result.CaseResult{Verdict: result.AC, Mark: result.Mark{Unit: result.Points, Value: mark}})
		}
		return run(terms{expect: result.AC, scoring: &result.Scoring{Objective: objective, Groups: []result.Group{{Rule: result.Sum}}}}, cases...)
	}
	for _, c := range []struct {
		objective result.Objective
		now       []float64
		want      string
	}{
		{result.Maximize, []float64{5, 4}, "!broke1"},
		{result.Maximize, []float64{4, 7}, "fixed1"},
		{result.Maximize, []float64{5, 4, 9}, "!broke1 new2"},
		{result.Minimize, []float64{5, 6}, "!broke1"},
		{result.Minimize, []float64{5, 5, 9}, "new2"},
	} {
		now := scored(c.objective, c.now...)
		Compare(scored(c.objective, 5, 5), now.Report)
		if changes(now) != c.want {
			t.Errorf("%s, from 5 and 5 to %v: got %q, want %q", c.objective, c.now, changes(now), c.want)
		}
	}
	for want, edit := range map[string]func(Stored){
		"!broke1 edited1":     func(s Stored) { s.Problems[0].Cases[1].Hash = "new" },
		"!unchecked1 edited1": func(s Stored) { s.Problems[0].Cases[1].Hash, s.Problems[0].Cases[1].InputHash = "new", "new" },
		"!unchecked edited":   func(s Stored) { s.Problems[0].Scoring.Objective = result.Minimize },
	} {
		before, now := scored(result.Maximize, 5, 5), scored(result.Maximize, 5, 4)
		before.Problems[0].Cases[1].InputHash, now.Problems[0].Cases[1].InputHash = "old", "old"
		edit(now)
		Compare(before, now.Report)
		if changes(now) != want {
			t.Errorf("got %q, want %q", changes(now), want)
		}
	}
}

func TestShardsShareOneAllowanceForNoise(t *testing.T) {
	timed := func(ms float64, shard *result.Shard) Stored {
		one := result.CaseResult{Verdict: result.AC, CPUMS: ms, Runs: []result.Run{{CPUMS: ms}}}
		return run(terms{expect: result.AC, shard: shard}, slices.Repeat([]result.CaseResult{one}, 6)...)
	}
	for _, c := range []struct {
		now, again float64
		want       string
	}{{12, 12, ""}, {14, 14, "!slower012345"}, {14, 8, ""}, {80, 80, "!slower012345"}} {
		for count := 1; count <= 6; count++ {
			before := timed(8, nil)
			var shards []Stored
			for i := range count {
				shard := timed(c.now, &result.Shard{Index: i + 1, Count: count})
				err := Measure(before, shard.Report, Bounds{Slowdown: new(0.2)},
					func(*result.Result, []string, int, string) (now, before *result.Result, err error) {
						return &timed(c.again, nil).Results[0], nil, nil
					})
				if err != nil {
					t.Fatal(err)
				}
				Compare(before, shard.Report)
				shards = append(shards, shard)
			}
			whole, err := Merge(shards)
			if err != nil {
				t.Fatal(err)
			}
			Compare(before, whole)
			if changes(Stored{Report: whole}) != c.want {
				t.Errorf("%v in %d shards: got %+v", c, count, whole.Gate.Changes)
			}
		}
	}
}

func TestSlowdownIsMeasuredAgainBeforeItIsReported(t *testing.T) {
	type times = []float64
	answer := result.CaseInfo{Hash: "new", InputHash: "old"}
	input := result.CaseInfo{Hash: "new", InputHash: "new"}
	timed := func(times times) Stored {
		var cases []result.CaseResult
		for _, ms := range times {
			cases = append(cases, result.CaseResult{Verdict: result.AC, CPUMS: ms, Runs: []result.Run{{CPUMS: ms}}})
		}
		return run(terms{expect: result.AC}, cases...)
	}
	for _, c := range []struct {
		name                        string
		before, now, again, earlier times // earlier is the baseline's build, run now
		unchanged, otherMachine     bool
		edited                      result.CaseInfo // the hashes of case 0, if they change
		want                        string
		asked                       int
	}{
		{name: "within the bound", before: times{100}, now: times{119}},
		{name: "within the noise", before: times{1, 1}, now: times{5, 5}},
		{name: "a hiccup", before: times{100}, now: times{200}, again: times{101}, asked: 1},
		{name: "one case among many", before: times{1000, 50}, now: times{1000, 100}, again: times{0, 100}, want: "!slower1", asked: trials},
		{name: "a little on each", before: times{9, 9, 9}, now: times{18, 18, 18}, again: times{18, 18, 18}, want: "!slower012", asked: trials},
		{name: "a busy moment now", before: times{100}, now: times{180}, again: times{180}, earlier: times{175}, asked: 1},
		{
			name:    "a busy moment then",
			before:  times{190},
			now:     times{200},
			again:   times{200},
			earlier: times{100},
			want:    "!slower0",
			asked:   trials,
		},
		{name: "the same program", before: times{100}, now: times{200}, unchanged: true},
		{
			name:      "more than load explains",
			before:    times{100},
			now:       times{300},
			again:     times{300},
			unchanged: true,
			want:      "!slower0",
			asked:     trials,
		},
		{name: "another answer", edited: answer, before: times{100}, now: times{200}, again: times{200}, want: "!slower0 edited0", asked: trials},
		{name: "another input", edited: input, before: times{100}, now: times{200}, want: "!unchecked0 edited0"},
		{
			name:    "another input, side by side",
			edited:  input,
			before:  times{500},
			now:     times{200},
			again:   times{200},
			earlier: times{100},
			want:    "!slower0 edited0",
			asked:   trials,
		},
		{
			name:    "a harder input",
			edited:  input,
			before:  times{10},
			now:     times{200},
			again:   times{200},
			earlier: times{200},
			want:    "edited0",
			asked:   1,
		},
		{name: "a harder input to the same program", edited: input, before: times{10}, now: times{200}, unchanged: true, want: "edited0"},
		{name: "a slower machine", before: times{100}, now: times{300}, unchanged: true, otherMachine: true},
		{name: "an edit on a faster machine", before: times{100}, now: times{90}, otherMachine: true, want: "!unchecked0"},
	} {
		before := timed(c.before)
		now := timed(c.now)
		asked := 0
		if c.unchanged {
			before.Results[0].SourceHash, now.Results[0].SourceHash = "same", "same"
		}
		if c.earlier != nil {
			before.Results[0].Build = "kept"
		}
		if c.edited.Hash != "" {
			c.edited.Name = "0"
			before.Problems[0].Cases[0] = result.CaseInfo{Name: "0", Hash: "old", InputHash: "old"}
			now.Problems[0].Cases[0] = c.edited
		}
		if c.otherMachine {
			before.Machine.CPU = "another"
		}
		err := Measure(before, now.Report, Bounds{Slowdown: new(0.2)},
			func(_ *result.Result, _ []string, _ int, build string) (now, before *result.Result, err error) {
				asked++
				if build != "" {
					before = &timed(c.earlier).Results[0]
				}
				return &timed(c.again).Results[0], before, nil
			})
		Compare(before, now.Report)
		if err != nil || changes(now) != c.want || asked != c.asked || passes(now) == strings.Contains(c.want, "!") {
			t.Errorf("%s: got %q after %d trials (%v), want %q after %d", c.name, changes(now), asked, err, c.want, c.asked)
		}
	}
}
