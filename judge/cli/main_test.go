package cli_test

import (
	"log"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"testing"
)

// TestMain builds the real command, with its embedded archive, and puts it first on PATH.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "gavel-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(bin)
	args := []string{"build", "-o", bin + "/gavel", "-buildvcs=false", "-ldflags=-w"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if mode := testing.CoverMode(); mode != "" {
		args = append(args, "-cover", "-covermode="+mode)
	}
	if output, err := exec.Command("go", append(args, "../..")...).CombinedOutput(); err != nil {
		log.Panicf("building gavel: %v\n%s", err, output)
	}
	os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
}
