package build

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A CompilerError says that a compiler failed for a reason other than the source.
type CompilerError struct {
	Summary string
	Output  string // all that it printed
}

func (e *CompilerError) Error() string {
	if e.Output == "" {
		return e.Summary
	}
	return e.Summary + "; it printed: " + text.Clip(strings.Join(strings.Fields(e.Output), " "), 500)
}

// compilerFault returns an error if a compilation failed because of the toolchain or the machine, not the source.
// Unlike a solution's output, a compiler's is trusted when it names a cause. That also works where the compiler cannot
// be traced.
func compilerFault(usage sandbox.Usage, log string, source []byte) error {
	if usage.Succeeded() || usage.Ending > sandbox.Signaled {
		return nil
	}
	if usage.Ending == sandbox.Signaled {
		return fmt.Errorf("was ended by %s", unix.SignalName(usage.Signal()))
	}
	if usage.Refused > 0 {
		return errors.New("started too many processes")
	}
	signs := append(language.FromAll(func(s *language.Support) []string { return s.CompilerFaults }),
		"no space left on device", "disk quota exceeded", "killed signal terminated", "terminated with signal", "signal: killed",
		"cannot execute", "error while loading shared libraries", "cannot allocate memory", "resource temporarily unavailable",
		"cannot find 'ld'", "too many open files",
	)
	for line := range strings.Lines(log) {
		for _, sign := range signs {
			// A compiler quotes source lines, so a phrase that is also in the source proves nothing.
			if strings.Contains(strings.ToLower(line), sign) && !bytes.Contains(bytes.ToLower(source), []byte(sign)) {
				return fmt.Errorf("could not do its work: %s", text.Clip(strings.TrimSpace(line), 300))
			}
		}
	}
	return nil
}

func describeCompileFailure(usage sandbox.Usage, limits sandbox.Limits) (string, result.Reason) {
	switch usage.Ending {
	case sandbox.CPULimit, sandbox.WallLimit:
		return "compiling took more than " + model.FormatDuration(limits.CPU), result.CompileTimeout
	case sandbox.MemoryLimit:
		return "compiling needed more than " + model.FormatSize(limits.Memory) + " of memory", ""
	case sandbox.OutputLimit:
		return "the compiler printed more than " + model.FormatSize(limits.Output), ""
	case sandbox.DiskLimit:
		return "the compiler wrote more than " + model.FormatSize(limits.Disk), ""
	}
	return "it does not compile", result.DoesNotCompile
}
