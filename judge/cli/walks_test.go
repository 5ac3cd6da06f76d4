package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

// followPage runs the shell blocks of a page in order, as a reader would paste them, and checks what they print.
func followPage(t *testing.T, name string, patterns ...string) {
	docs, _ := filepath.Abs("../../docs")
	page, err := os.ReadFile(filepath.Join(docs, name))
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1) {
		script.Write(block[1])
	}

	shell := exec.Command("sh", "-e", "-c", script.String())
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "GAVEL_CACHE="+t.TempDir(), "XDG_CONFIG_HOME="+t.TempDir(), "DOCS="+docs)
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).Match(output) {
			t.Errorf("the output lacks %q:\n%s", pattern, output)
		}
	}
}

func TestWalkThroughAContest(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "g++", "python3")
	followPage(t, "contest.md", `expected "-4", got "0"`, "a.cpp  3/3", "compiles alone")
}

func TestWalkThroughAnOptimisationContest(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	followPage(t, "optimisation.md",
		`1 +many +AC +20/20 .*\n +2 +few +AC +20/20 `,
		"the lead of many over few is more than noise",
		`(?m)^Score = [1-9]`,
		`1 +many +AC .*\n +2 +many @ monday +AC .*\n +3 +few +AC .*\n +4 +few @ monday +AC `)
}

func TestWalkFromRowsToRewards(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	followPage(t, "training.md", `pass@1 +50.0%`, `"reward":0.5`, `(?m)^1.0 0.0$`, `(?m)^\[1, 0\]$`)
}

func TestWalkFromAClassToItsGradebook(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	followPage(t, "class.md",
		"solver,add,big,total,notes\nada,10,100,110,\nbob,10,30,40,\n"+
			"cy,0,0,0,\"no source in a known language, only work.pdf. no solution for add. no solution for big\"\n",
		`Results of bob\nTotal: 40\n(?s:.*)group large: 0 of 70\n`)
}
