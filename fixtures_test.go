package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fixtures is a copy of the files that every release must read.
func fixtures(t *testing.T, tools ...string) folder {
	f := newFolder(t, nil, tools...)
	f.check(os.CopyFS(f.dir, os.DirFS("judge/testdata/v1")))
	return f
}

func TestFixturesAreJudgedAsTheyWere(t *testing.T) {
	f := fixtures(t, "gcc", "g++")
	manifests, _ := filepath.Glob(f.path("*.yaml"))
	for _, manifest := range manifests {
		f.start("gavel", "run", "--manifest", manifest).exits(0)
	}
	// A case or a limit that was read in another way would be listed as edited.
	f.start("gavel", "run", "--baseline", "reports/passed.json", "--json", "now.json").exits(0)
	if changes := f.report("now.json").Gate.Changes; len(changes) > 0 {
		t.Errorf("since the stored report: %+v", changes)
	}
	f.start("gavel", "report", "reports/failed.json", "--baseline", "reports/passed.json").exits(1)
	f.start("gavel", "stress", "Sum", "solutions/sum/right.c", "--count", "2").exits(0)
}

func TestFixturesAreShownInEveryFormat(t *testing.T) {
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
		{"reports/remote.json", 0, "narrow.c"},
		{"reports/error.json", 2, "there is no problem"},
	} {
		formats := []string{"json", "junit", "markdown", "csv", "html"}
		command := strings.Fields("gavel report " + c.reports)
		for _, format := range formats {
			command = append(command, "--"+format, "out."+format)
			f.write("out."+format, "")
		}
		if printed := f.start(command...).exits(c.status); !strings.Contains(printed, c.mention) {
			t.Errorf("%s: the terminal does not mention %q:\n%s", c.reports, c.mention, printed)
		}
		for _, format := range formats {
			// A table of leaderboards has no place for an error.
			written := f.read("out." + format)
			if written == "" || !strings.Contains(written, c.mention) && (format != "csv" || c.status != 2) {
				t.Errorf("%s: the %s does not mention %q:\n%s", c.reports, format, c.mention, written)
			}
		}
	}
}
