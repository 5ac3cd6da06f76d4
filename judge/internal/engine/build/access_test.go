package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

func TestMaskLeavesOutAProjectInsideASystemFolder(t *testing.T) {
	share := disk.RealPath(t.TempDir())
	in := func(name string) string { return filepath.Join(share, name) }
	for _, dir := range []string{"java", "contest/tools", "contest/project/cases"} {
		os.MkdirAll(in(dir), 0o700)
	}
	os.Symlink(in("contest/project"), in("shortcut"))
	got := newMask([]string{in("contest/project")}).open(share).read
	if want := []string{in("contest/tools"), in("java")}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInstallationHasNoneOfTheUsersFiles(t *testing.T) {
	top := disk.RealPath(t.TempDir())
	t.Setenv("HOME", top+"/ann")
	for _, name := range strings.Fields(`ann/bin ann/lib ann/share ann/.local/bin ann/.local/lib ann/.local/share ann/.nvm/v22/bin
		contest/bin contest/lib contest/src contest/pyvenv.cfg contest/cases
		conda/bin conda/lib conda/conda-meta conda/x86_64-conda-linux-gnu conda/data conda/envs`) {
		os.MkdirAll(filepath.Join(top, name), 0o700)
	}
	b := &Builder{Project: &model.Project{Dir: top + "/contest"}, Host: &Host{Store: &store.Store{}}}
	for path, want := range map[string]string{
		"ann/.nvm/v22/bin/node": "ann/.nvm/v22",
		"ann/bin/tool":          "ann/bin/tool ann/lib",
		"ann/.local/bin/tool":   "ann/.local/bin/tool ann/.local/lib",
		"contest/bin/python":    "contest/bin/python contest/bin contest/lib contest/pyvenv.cfg",
		"contest/tool":          "contest/tool",
		"conda/bin/g++":         "conda/bin/g++ conda/bin conda/lib conda/x86_64-conda-linux-gnu",
	} {
		if got := strings.ReplaceAll(strings.Join(b.installation(filepath.Join(top, path)), " "), top+"/", ""); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
