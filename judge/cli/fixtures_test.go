package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

// fixtures is a copy of the files that every release must read.
func fixtures(t *testing.T, tools ...string) *judgetest.Project {
	f := judgetest.NewProject(t, nil, tools...)
	f.Check(os.CopyFS(f.Dir, os.DirFS("../testdata/v1")))
	return f
}

func TestFixturesAreJudgedAsTheyWere(t *testing.T) {
	t.Parallel()
	f := fixtures(t, "gcc", "g++")
	manifests, _ := filepath.Glob(f.Path("*.yaml"))
	for _, manifest := range manifests {
		if filepath.Base(manifest) != "settings.yaml" {
			f.Start("gavel", "run", "--manifest", manifest).Exits(0)
		}
	}
	f.Start("gavel", "run", "--manifest", "settings.yaml", "settings/twice.py").Exits(0)
	f.Start("gavel", "run", "--manifest", "settings.yaml", "settings/third.py").Exits(0)
	f.Trust()
	// A case or a limit that was read in another way would be listed as edited.
	f.Start("gavel", "run", "--baseline", "reports/passed.json", "--json", "now.json").Exits(0)
	if changes := f.Report("now.json").Gate.Changes; len(changes) > 0 {
		t.Errorf("since the stored report: %+v", changes)
	}
	f.Start("gavel", "report", "reports/failed.json", "--baseline", "reports/passed.json").Exits(1)
	// This baseline has one case for all of a problem's Python tests.
	split := []string{"gavel", "run", "--manifest", "python_tests.yaml", "--baseline", "reports/whole_tests.json"}
	f.Start(split...).Exits(0)
	f.WriteFile("python_tests/right.py", "def twice(n): return 2")
	if printed := f.Start(append(split, "Isolated")...).Exits(1); !strings.Contains(printed, "assert/2") {
		t.Errorf("the broken test is not named:\n%s", printed)
	}
	f.Start("gavel", "stress", "Sum", "solutions/sum/right.c", "--count", "2").Exits(0)
}

func TestFixturesAreShownInEveryFormat(t *testing.T) {
	t.Parallel()
	f := fixtures(t)
	for _, c := range []struct {
		reports string
		status  int
		mention string
	}{
		{"reports/passed.json", 0, "wrong_adder.cpp"},
		{"reports/failed.json", 1, "rogue.c"},
		{"reports/gated.json", 1, "rogue.c"},
		{"reports/shard-1.json reports/shard-2.json", 0, "wrong_adder.cpp"},
		{"reports/rank.json", 0, "wrong_adder.cpp"},
		{"reports/entrants.json", 0, "ada/prompted.py"},
		{"reports/counted.json", 0, "narrow.c"},
		{"reports/remote.json", 0, "narrow.c"},
		{"reports/error.json", 2, "there is no problem"},
	} {
		formats := []string{"json", "junit", "markdown", "csv", "html"}
		command := strings.Fields("gavel report " + c.reports)
		for _, format := range formats {
			command = append(command, "--"+format, "out."+format)
			f.WriteFile("out."+format, "")
		}
		if printed := f.Start(command...).Exits(c.status); !strings.Contains(printed, c.mention) {
			t.Errorf("%s: the terminal does not mention %q:\n%s", c.reports, c.mention, printed)
		}
		for _, format := range formats {
			// A table of leaderboards has no place for an error.
			written := f.Read("out." + format)
			if written == "" || !strings.Contains(written, c.mention) && (format != "csv" || c.status != 2) {
				t.Errorf("%s: the %s does not mention %q:\n%s", c.reports, format, c.mention, written)
			}
		}
	}
}
