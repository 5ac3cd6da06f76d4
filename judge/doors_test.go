package judge

import (
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/result"
)

// drawProblem gives one problem as a Go value, and as the keys of a manifest. program stands for a checker or an interactor.
func drawProblem(t *rapid.T) (p Problem, keys func(program string) map[string]any) {
	p = Problem{Name: "Solution", Cases: []Case{{Input: "1", Output: "1"}}}
	p.Signature = rapid.SampledFrom([]string{"", "", "double f(int a)", "int[] f(int a)"}).Draw(t, "signature")
	conventions := rapid.SampledFrom([]string{"", "", "", "", "testlib", "icpc", "cms", "ahc"})
	checker, interactor := conventions.Draw(t, "checker"), conventions.Draw(t, "interactor")
	if checker != "" {
		p.CustomChecker = &Program{Convention: checker, Language: "python", Source: "exit(0)"}
	} else {
		p.Checker.Compare = rapid.SampledFrom([]result.Comparison{"", "", "tokens", "lines", "exact"}).Draw(t, "compare")
		p.Checker.Tolerance = rapid.SampledFrom([]float64{0, 0, 1e-6, 2}).Draw(t, "tolerance")
		p.Checker.Numeric = rapid.Bool().Draw(t, "numeric")
		p.Checker.AnyOrder = rapid.SampledFrom([]int{0, 0, 0, 1, 2}).Draw(t, "order")
	}
	if interactor != "" {
		p.Interactor = &Program{Convention: interactor, Language: "python", Source: "exit(0)"}
	}
	p.Passes = rapid.SampledFrom([]int{0, 0, 0, 2}).Draw(t, "passes")
	p.Limits.Wall = rapid.SampledFrom([]time.Duration{0, 0, 0, time.Second, time.Minute}).Draw(t, "wall")
	oneCase := map[string]any{"input": "1", "output": "1"}
	if p.Signature != "" {
		p.Cases[0] = Case{Input: "[1]", Output: map[bool]string{true: "1", false: "[1]"}[p.Signature[0] == 'd']}
		oneCase = map[string]any{"args": []int{1}, "expected": json.RawMessage(p.Cases[0].Output)}
	}
	return p, func(program string) map[string]any {
		comparison := withoutZeros(map[string]any{
			"compare": p.Checker.Compare, "tolerance": p.Checker.Tolerance, "numeric": p.Checker.Numeric, "any_order": p.Checker.AnyOrder,
		})
		all := withoutZeros(map[string]any{"signature": p.Signature, "passes": p.Passes, "cases": []any{oneCase}})
		if len(comparison) > 0 {
			all["checker"] = comparison
		}
		for key, convention := range withoutZeros(map[string]any{"checker": checker, "interactor": interactor}) {
			all[key] = map[string]any{convention.(string): program}
		}
		if p.Limits.Wall != 0 {
			all["limits"] = map[string]any{"wall": fmt.Sprint(p.Limits.Wall.Seconds(), "s")}
		}
		return all
	}
}

func withoutZeros(values map[string]any) map[string]any {
	for key, value := range values {
		if reflect.ValueOf(value).IsZero() {
			delete(values, key)
		}
	}
	return values
}

// termsOf describes what a problem is judged by, or that it was refused.
func termsOf(p *model.Problem, err error) string {
	if err != nil {
		return "refused"
	}
	return fmt.Sprintf("%+v %+v %+v %d %t %t", p.Checker, p.Limits, p.Kind, p.Passes, p.CustomChecker != nil, p.Interactor != nil)
}

func loadKeys(keys map[string]any) (*manifest.Problem, error) {
	written, _ := json.Marshal(map[string]any{"problems": map[string]any{"Solution": keys}})
	m, err := manifest.Load(fstest.MapFS{"judge.yaml": {Data: written}, "jury.py": {}}, "judge.yaml", "judge.yaml")
	if err != nil {
		return &manifest.Problem{}, err
	}
	return m.Problems[0], nil
}

func TestEveryDoorHasTheSameRules(t *testing.T) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "2000")
	flag.Set("rapid.nofailfile", "true")
	languages := manifest.Empty(nil).Languages
	python, _ := languages.Named("python")
	accepted := 0
	rapid.Check(t, func(t *rapid.T) {
		p, keys := drawProblem(t)
		want := termsOf(p.model(languages, nil))
		expect := func(door, got string) {
			if got != want {
				t.Fatalf("%v:\nfrom Go: %s\nfrom %s: %s", keys("jury.py"), want, door, got)
			}
		}
		listed, err := loadKeys(keys("jury.py"))
		expect("a manifest", termsOf(&listed.Problem, err))
		if err == nil {
			accepted++
			// A worker completes again what the coordinator has completed. Package remote tests that it does.
			listed.ExactNumbers = true
			expect("a worker", termsOf(&listed.Problem, model.Complete(&listed.Problem)))
		}
		// A request cannot have AtCoder's tools.
		isAHC := func(jury *Program) bool { return jury != nil && jury.Convention == "ahc" }
		if !isAHC(p.CustomChecker) && !isAHC(p.Interactor) {
			object, _ := json.Marshal(keys("exit(0)"))
			expect("HTTP", termsOf(manifest.Inline(object, languages, python, model.DefaultLimits)))
		}
		if p.Checker != (Checker{Tolerance: p.Checker.Tolerance}) || p.Checker.Tolerance == 0 {
			return
		}
		plain := keys("jury.py")
		delete(plain, "checker")
		if listed, err = loadKeys(plain); err == nil {
			if listed, err = listed.Overridden(manifest.Override{Tolerance: fmt.Sprint(p.Checker.Tolerance)}, nil); err != nil {
				listed = &manifest.Problem{}
			}
		}
		expect("--tolerance", termsOf(&listed.Problem, err))
	})
	if accepted == 0 {
		t.Error("no problem was accepted")
	}
}
