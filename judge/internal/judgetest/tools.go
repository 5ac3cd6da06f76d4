// Package judgetest holds what the tests of package judge and of the command share: projects in
// temporary folders, running processes, and checks of results. Only tests import it.
package judgetest

import (
	"os"
	"os/exec"
	"testing"
)

// Needs skips a test whose tools are missing. Under CI it fails the test instead.
func Needs(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			Lacking(t, tool+" is not installed")
		}
	}
}

// Lacking skips a test that this machine cannot run. Under CI it fails the test instead.
func Lacking(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
