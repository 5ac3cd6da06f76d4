package judge_test

import (
	"log"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/cli"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// asCommand in the environment makes the test binary the gavel command.
const asCommand = "GAVEL_TEST_AS_COMMAND"

// sharedDir holds what is made once for all tests.
var sharedDir string

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main(os.Args, fstest.MapFS{}))
	}
	var err error
	sharedDir, err = os.MkdirTemp("", "gavel-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(sharedDir)
	m.Run()
}

// warmProject shares its cache with other tests, so that Java's class data, which takes seconds, is made once.
// It is for tests that are not about the cache.
func warmProject(t *testing.T, files judgetest.Files) *judgetest.Project {
	t.Helper()
	p := judgetest.NewProject(t, files)
	p.Cache = filepath.Join(sharedDir, "cache")
	return p
}
