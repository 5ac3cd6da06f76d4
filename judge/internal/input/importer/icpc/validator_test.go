package icpc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

func TestTolerancesOfZeroAndOverriddenOnes(t *testing.T) {
	for flags, want := range map[string]draft.Checker{
		"float_tolerance 0":                             {Numeric: true},
		"float_relative_tolerance 0":                    {Numeric: true},
		"float_tolerance 0 space_change_sensitive":      {Numeric: true},
		"float_tolerance .1 float_absolute_tolerance 2": {AbsoluteTolerance: 2, RelativeTolerance: 0.1},
	} {
		expect(t, mustRead(t, "problem.yaml", "validator_flags: case_sensitive "+flags).Checker, fmt.Sprint(want))
	}
}

func TestFlagsThatNameAValidator(t *testing.T) {
	withFlags := func(flags string) []string {
		return []string{"problem.yaml", "validation: custom", ".timelimit", "1", "output_validators/a.py", "", "output_validators/b.py", "",
			"data/testdata.yaml", "output_validator_flags: " + flags}
	}
	for flags, want := range map[string]string{
		"{name: b, flags: x y}": "checkers/p/b.py [x y] []",
		"{name: b.py}":          "checkers/p/b.py [] []",
		"{flags: [x]}":          "checkers/p/a.py [x] [of the output validators only a.py is run, and not b.py; join them into one `checker`]",
	} {
		p := mustRead(t, withFlags(flags)...)
		expect(t, fmt.Sprint(p.Checker.Path, " ", p.Checker.Args, p.Unresolved), want)
	}
	for flags, want := range map[string]string{
		"{name: c}":          `names "c", which is not in output_validators/`,
		"{name: b, flag: x}": "testdata.yaml:1: bad YAML: output_validator_flags may only have",
	} {
		if _, err := read(withFlags(flags)...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", flags, err, want)
		}
	}
}

func TestLimitsOfValidatorsAndCompilers(t *testing.T) {
	p := mustRead(t, "problem.yaml",
		"limits: {time_limit: 1, validation_time: 60, validation_memory: 4096, validation_output: 8, compilation_memory: 2048}")
	expect(t, p.Limits.Checker, "1m0s")
	expect(t, p.Unhonoured, "[validation_memory is 4096 MB, but Gavel always allows 2048 MB; see that this is enough]")
}

func TestWhatIsIncludedIsTakenOrNamed(t *testing.T) {
	p := mustRead(t, "problem.yaml", "libraries: gmp", ".timelimit", "1",
		"include/kotlin/Main.kt", "", "include/cppgmp/a.h", "", "include/python3/grader.py", "")
	expect(t, p.Grader, "[checkers/p/include/cppgmp/a.h checkers/p/include/python3/grader.py]")
	expect(t, p.Unresolved, "[solutions are not given the libraries gmp; add them to their language's `flags` "+
		"include/kotlin is left out; judge no solution in that language, or add its files to `grader` "+
		"include/python3/grader.py starts each Python solution; if it is only to be imported, rename it]")
}
