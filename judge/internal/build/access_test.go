package build

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/store"
)

func TestExcludePrivateLeavesOutAProjectInsideASystemFolder(t *testing.T) {
	share := resolve(t.TempDir())
	in := func(name string) string { return filepath.Join(share, name) }
	for _, dir := range []string{"java", "contest/tools", "contest/project/cases"} {
		os.MkdirAll(in(dir), 0o700)
	}
	os.Symlink(in("contest/project"), in("shortcut"))
	if got, want := excludePrivate([]string{share}, []string{in("contest/project")}),
		[]string{in("contest/tools"), in("java")}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInstallationIsNeverTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", "/people/ann")
	b := &Builder{Project: &model.Project{Dir: "/srv/contest"}, Host: &Host{Store: &store.Store{}}}
	for path, want := range map[string][]string{
		"/people/ann/.sdkman/candidates/java/21/bin/java": {"/people/ann/.sdkman/candidates/java/21"},
		"/people/ann/.nvm/versions/node/v22/bin/node":     {"/people/ann/.nvm/versions/node/v22"},
		"/people/ann/miniconda3/bin/g++":                  {"/people/ann/miniconda3"},
		"/people/ann/bin/tool":                            {"/people/ann/bin/tool", "/people/ann/lib"},
		"/people/ann/.local/bin/tool":                     {"/people/ann/.local/bin/tool", "/people/ann/.local/lib"},
		"/srv/contest/bin/tool":                           {"/srv/contest/bin/tool", "/srv/contest/lib"},
		"/srv/contest/tool":                               {"/srv/contest/tool"},
	} {
		if got := b.installation(path); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}
