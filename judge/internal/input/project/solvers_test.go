package project

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// solverFolder has some problems, each with a listed solver and one that only its folder places.
func solverFolder(t *testing.T, problems int) (*Project, Selection) {
	dir := t.TempDir()
	files := map[string]string{"judge.yaml": "problems:\n"}
	for i := range problems {
		files["judge.yaml"] += fmt.Sprintf("  p%d: {cases: [{input: a, output: a}], solutions: s/p%[1]d/a.c}\n", i)
		files[fmt.Sprintf("s/p%d/a.c", i)] = ""
		files[fmt.Sprintf("s/p%d/b.c", i)] = ""
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s, Selection{Files: []string{filepath.Join(dir, "s")}}
}

func TestTheSearchForSolversIsLinear(t *testing.T) {
	allocations := func(problems int) float64 {
		s, o := solverFolder(t, problems)
		return testing.AllocsPerRun(1, func() {
			plan, err := s.SelectSolvers(context.Background(), o)
			if err != nil || len(plan.Problems) != problems || len(plan.Problems[0].Solutions) != 2 {
				t.Fatalf("got %+v, %v", plan, err)
			}
		})
	}
	if few, many := allocations(40), allocations(160); many > 4.5*few {
		t.Errorf("four times the problems took %.1f times the allocations", many/few)
	}
}

func TestAnInterruptEndsTheSearchForSolvers(t *testing.T) {
	s, o := solverFolder(t, 2)
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if plan, err := s.SelectSolvers(ctx, o); err != nil || len(plan.Problems) > 0 {
		t.Errorf("got %+v, %v", plan, err)
	}
}
