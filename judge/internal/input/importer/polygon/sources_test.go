package polygon

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

// withSource reads the package with a checker's source, and a testlib.h that matches every pattern.
func withSource(t *testing.T, source string, oldAndNew ...string) draft.Problem {
	t.Helper()
	fsys := edited(oldAndNew...)
	fsys["files/check.cpp"].Data = []byte(source)
	fsys["files/testlib.h"].Data = []byte(`checker.group(); quitp(1); _pc(1)`)
	fsys["files/lib.h"].Data = []byte(`getGroup()`)
	return mustRead(t, fsys)
}

func unresolved(t *testing.T, p draft.Problem, want string) {
	t.Helper()
	if all := strings.Join(p.Unresolved, "\n"); !strings.Contains(all, want) {
		t.Errorf("%q is not in:\n%s", want, all)
	}
}

func TestOnlyACheckerThatAsksIsToldTheGroup(t *testing.T) {
	equal(t, withSource(t, "int group();").Checker.Args, nil)
	equal(t, withSource(t, "", "olymp.sty", "lib.h").Checker.Args, []string{"--testset", "tests"})

	p := withSource(t, `checker.group() == "a"`, `group="b" `, "")
	equal(t, fmt.Sprint(p.Cases), fmt.Sprint([]draft.Cases{
		{Path: "cases/sum/sample/{1}.in", Origin: "statement", CheckerArgs: strings.Fields("--testset tests --group 0")},
		{Path: "cases/sum/secret/{2,3}.in", CheckerArgs: strings.Fields("--testset tests --group a")},
		{Path: "cases/sum/secret/{4}.in"},
	}))

	p = withSource(t, "getGroup()", "<checker ", "<interactor ", "</checker>", "</interactor>")
	equal(t, p.Interactor.Args, nil)
	unresolved(t, p, "the interactor is not told")
}

func TestScaleOfPartialScores(t *testing.T) {
	equal(t, withSource(t, "quitp(5)").Checker.FullScore, 0)
	equal(t, withSource(t, "quitf(_pc(5))").Checker.FullScore, 200)
	equal(t, withSource(t, "quitf(_pc(5))", "<judging", `<judging treat-points-from-checker-as-percent="true"`).Checker.FullScore, 100)
	both := withSource(t, "quitp(5); quitf(_pc(5))")
	equal(t, both.Checker.FullScore, 0)
	unresolved(t, both, "both points and _pc(N)")
}

func TestUnreadElementsAreNamed(t *testing.T) {
	p := withSource(t, "", "<solutions>", "<validators/><scorer/><solutions>", `"main">`, `"main"><binary/><extra-tags/>`)
	unresolved(t, p, "<scorer> in <assets> is not read")
	equal(t, slices.Contains(p.Unhonoured, "<extra-tags> in the solution solutions/a.cpp is not read."), true)
	equal(t, len(p.Unresolved), 1)
	equal(t, len(p.Unhonoured), len(withSource(t, "").Unhonoured)+1)
}
