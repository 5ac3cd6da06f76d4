package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gavel/gavel/judge"
)

// TestScripts runs the real command. Beside testscript's own, scripts have:
//
//	[have:PROGRAM]       whether it is installed; if CI is set, it has to be
//	exits N COMMAND...   exec, demanding this exit status
//	summarize FILE       print a JSON report as a line for each solution
//	again                print the commands that the last output says repeat a case
//	unquoted FILE TEXT   write TEXT to FILE, reading Go's escapes in both
func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "script")
}

func TestBuiltinArchive(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and judges every built-in solution")
	}
	runScripts(t, "archive")
}

func runScripts(t *testing.T, folder string) {
	kept := toolchainVariables(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", folder),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, kept...)
			env.Setenv("GAVEL_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, ".config"))
			return nil
		},
		Condition: have,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "summarize": summarize, "again": again, "unquoted": unquoted,
		},
	})
}

// toolchainVariables are what version managers need to find their programs,
// and what spares each script a build of Go's standard library.
func toolchainVariables(t *testing.T) []string {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	kept := []string{"GOCACHE=" + strings.TrimSpace(string(goCache))}
	wanted := regexp.MustCompile(`^(HOME=|JAVA_HOME=|LD_LIBRARY_PATH=|(PYENV|RUSTUP|CARGO|NVM|ASDF|MISE|VOLTA)_)`)
	for _, variable := range os.Environ() {
		if wanted.MatchString(variable) {
			kept = append(kept, variable)
		}
	}
	return kept
}

func have(condition string) (bool, error) {
	program, ok := strings.CutPrefix(condition, "have:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	_, err := exec.LookPath(program)
	if filepath.IsAbs(program) {
		_, err = os.Stat(program)
	}
	if os.Getenv("CI") != "" {
		return err == nil, err
	}
	return err == nil, nil
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func summarize(ts *testscript.TestScript, _ bool, args []string) {
	var report judge.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &report))
	fmt.Fprintf(ts.Stdout(), "ok=%v\n", report.OK)
	for _, r := range report.Results {
		fmt.Fprintf(ts.Stdout(), "%s %s %s %s expected=%v", r.Problem, r.Solution, r.Language, r.Verdict, r.AsExpected)
		for _, c := range r.Cases {
			fmt.Fprintf(ts.Stdout(), " %s:%s", c.Name, c.Verdict)
		}
		fmt.Fprintln(ts.Stdout())
	}
}

func again(ts *testscript.TestScript, _ bool, _ []string) {
	commands := regexp.MustCompile(`(?m)^ +again +(gavel .*)$`).FindAllStringSubmatch(ts.ReadFile("stdout"), -1)
	if commands == nil {
		ts.Fatalf("the output has no command to repeat a case")
	}
	for _, command := range commands {
		fmt.Fprintln(ts.Stdout(), command[1])
	}
}

func unquoted(ts *testscript.TestScript, _ bool, args []string) {
	name, nameErr := strconv.Unquote(`"` + args[0] + `"`)
	content, contentErr := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(errors.Join(nameErr, contentErr))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o666))
}
