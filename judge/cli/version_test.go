package cli

import (
	"runtime/debug"
	"testing"
)

func TestVersionSaysOnlyWhatWasRecorded(t *testing.T) {
	git := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123abc"}, {Key: "vcs.time", Value: "2026-01-02T03:04:05Z"}}
	for _, c := range []struct {
		version    string
		settings   []debug.BuildSetting
		want, date string
	}{
		{"v1.2.3", git, "v1.2.3 (commit 0123abc)", "2026-01-02"},
		{"v1.2.3+dirty", git, "v1.2.3+dirty (commit 0123abc)", "2026-01-02"},
		{"(devel)", git, "unknown (commit 0123abc)", "2026-01-02"},
		{"v1.2.3", nil, "v1.2.3", ""},
		{"(devel)", nil, "unknown (no commit was recorded, as with go run or -buildvcs=false)", ""},
	} {
		got := stampOf(&debug.BuildInfo{Main: debug.Module{Version: c.version}, Settings: c.settings})
		if got.describe() != c.want || got.date != c.date {
			t.Errorf("got %q of %q, want %q of %q", got.describe(), got.date, c.want, c.date)
		}
	}
}
