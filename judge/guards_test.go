//go:build linux

package judge_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestPackageRefusesASystemThatLacksAGuard(t *testing.T) {
	const restricted = "GAVEL_TEST_RESTRICTED"
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {Three: {cases: [{input: '', output: '3'}], solutions: a.py}}", "a.py": "print(3)",
	}, "python3")
	if os.Getenv(restricted) == "" {
		self, err := os.Executable()
		p.Check(err)
		p.Start("env", restricted+"=1", compiled(t, "restrict", restrictSource), "ptrace", self, "-test.run=^"+t.Name()+"$").Exits(0)
		return
	}
	suite, err := judge.Open(p.Dir)
	p.Check(err)
	_, engineErr := judge.NewEngine(judge.Config{CacheDir: p.Cache})
	_, suiteErr := suite.Run(t.Context(), judge.Options{CacheDir: p.Cache})
	for field, err := range map[string]error{"Config.Sandbox": engineErr, "Options.Sandbox": suiteErr} {
		refusal, ok := errors.AsType[*judge.FieldError](err)
		if !ok || refusal.Field != field || !strings.Contains(refusal.Reason, "processes") || !strings.Contains(refusal.Reason, `"auto"`) {
			t.Errorf("%s: got %v", field, err)
		}
	}
	if !p.Run(judge.Options{Sandbox: "auto"}).OK {
		t.Error("the field does not let it run")
	}
	t.Setenv("XDG_CONFIG_HOME", p.Dir)
	p.WriteFile("gavel/settings.yaml", "sandbox: {mode: auto}")
	if !p.Run(judge.Options{}).OK {
		t.Error("the personal setting does not let it run")
	}
}
