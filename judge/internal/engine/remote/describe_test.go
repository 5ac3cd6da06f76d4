package remote

import (
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/store"
)

func TestRankIsWarnedOfUnlikeWorkers(t *testing.T) {
	c := &Coordinator{Config: Config{Cache: &store.Store{}}, workers: map[string]result.Worker{
		"a": {Name: "a", Slots: 2, Machine: result.Machine{CPU: "fast"}, Sandbox: result.Protection{Enforced: []string{"files", "network"}}},
		"b": {Name: "b", Slots: 1, Machine: result.Machine{CPU: "slow"},
			Sandbox: result.Protection{Enforced: []string{"network"}, NotEnforced: []string{"files"}}},
		"idle": {Name: "idle", Slots: 9},
	}}
	report := &result.Report{
		Results: []result.Result{{Language: "c",
			Cases: []result.CaseResult{{Worker: "a", Toolchain: "gcc 12"}, {Worker: "b", Toolchain: "gcc 14"}}}},
	}
	c.Describe(report, true)
	warnings := strings.Join(report.Warnings, "\n")
	for _, want := range []string{"unlike machines", "gcc 12; gcc 14", "not fully confined on worker b"} {
		if !strings.Contains(warnings, want) {
			t.Errorf("no warning says %q:\n%s", want, warnings)
		}
	}
	if report.Jobs != 3 || !slices.Equal(report.Sandbox.Enforced, []string{"network"}) {
		t.Errorf("got %d jobs, and the guards %v", report.Jobs, report.Sandbox.Enforced)
	}
}
