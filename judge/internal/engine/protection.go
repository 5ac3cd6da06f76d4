package engine

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// The sandbox modes.
const (
	SandboxAuto    = "auto"
	SandboxRequire = "require"
	SandboxOff     = "off"
)

// protect finds the features that a mode uses. In a remote run, only the workers' guards count.
func protect(mode string, remote bool) (sandbox.Features, model.Protection, error) {
	var features sandbox.Features
	protection := model.Protection{Mode: mode, Enforced: []string{}, NotEnforced: []string{}}
	switch mode {
	case SandboxAuto, SandboxRequire:
		features = sandbox.Detect()
	case SandboxOff:
	default:
		return features, protection, model.FieldErrorf("Sandbox", "%q is not a sandbox mode; use auto, require or off", mode)
	}
	if remote {
		return features, protection, nil
	}
	var lacks []error
	for _, guard := range features.Guards() {
		if guard.Enforced {
			protection.Enforced = append(protection.Enforced, guard.Name)
			continue
		}
		protection.NotEnforced = append(protection.NotEnforced, guard.Name)
		if mode == SandboxRequire {
			lacks = append(lacks, model.FieldErrorf("Sandbox",
				"the sandbox is required, but guarding %s needs %s, which this system does not offer", guard.Name, guard.Needs))
		}
	}
	return features, protection, errors.Join(lacks...)
}

// CeilingWarnings names the hard limits of this process that could fail a solution which may use some memory.
func CeilingWarnings(memory int64) (warnings []string) {
	for _, ceiling := range sandbox.Ceilings() {
		switch isStack := ceiling.Flag == "-s"; {
		case isStack && ceiling.Value >= memory:
		case isStack && runtime.GOOS == "darwin" && ceiling.Value > 63*model.MB:
			warnings = append(warnings, "macOS allows no stack above 64 MB, so a deeper recursion fails here even within the memory limit")
		default:
			warnings = append(warnings, fmt.Sprintf(
				"a hard `ulimit %s` holds solutions' %s below their own limits, and may make them fail; run from a shell without it",
				ceiling.Flag, ceiling.What))
		}
	}
	return warnings
}
