package grade

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// FindValgrind returns its real path.
func FindValgrind() (string, error) {
	path, err := build.FindOnPath("valgrind")
	if err != nil {
		return "", errors.New("counting instructions needs valgrind, which is not installed; install it")
	}
	return disk.RealPath(path), nil
}

// Counting returns a job that runs j's programs, with the solution under Valgrind, or nil if its counts would mean little.
// The outcome of a pass then has its Instructions. Only j is to be released.
func (j *Job) Counting(valgrind string) *Job {
	if !language.Of(j.Language).IsCountable || j.Problem.Passes > 1 {
		return nil
	}
	// Valgrind is about ten times as slow, and needs memory and processes of its own.
	limits := j.Limits.Scaled(100)
	limits.Stack = min(cmp.Or(limits.Stack, limits.Memory), model.GB)
	limits.Memory += model.GB
	limits.Processes += 3
	return &Job{
		Problem: j.Problem, Language: j.Language, Limits: limits, Program: j.Program, Checker: j.Checker, Interactor: j.Interactor,
		Settings: Settings{Lane: Lanes - 1}, valgrind: valgrind,
	}
}

func (j *Job) underValgrind(spec *sandbox.Spec) {
	spec.Argv = append([]string{
		j.valgrind, "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null", "--vgdb=no",
		fmt.Sprintf("--main-stacksize=%d", j.Limits.Stack),
	}, spec.Argv...)
	spec.Read = append(slices.Clone(spec.Read), j.valgrind)
	for _, folder := range []string{"../libexec/valgrind", "../lib/valgrind"} {
		tools := filepath.Join(filepath.Dir(j.valgrind), folder)
		if _, absent := os.Stat(tools); absent == nil {
			spec.Read = append(spec.Read, tools)
		}
	}
}

// instructionsIn reads Valgrind's summary. It is 0 for a program that forks, whose processes each print their own.
func instructionsIn(log string) int64 {
	summaries := text.FindAll(`==\d+== I +refs: +([\d,]+)$`, log)
	if len(summaries) != 1 {
		return 0
	}
	count, _ := strconv.ParseInt(strings.ReplaceAll(summaries[0][1], ",", ""), 10, 64)
	return count
}
