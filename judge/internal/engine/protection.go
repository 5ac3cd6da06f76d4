package engine

import (
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
)

// The sandbox modes.
const (
	SandboxAuto    = "auto"
	SandboxRequire = "require"
	SandboxOff     = "off"
)

// Mode is the sandbox's mode. Unless one was asked for, other people's code runs only with every guard.
func (c Config) Mode() string {
	switch {
	case c.Sandbox != "":
		return c.Sandbox
	case c.OthersCode:
		return SandboxRequire
	}
	return SandboxAuto
}

// A GuardError says that the whole sandbox is required, and that this system lacks part of it. The caller adds the cure.
type GuardError struct{ missing []sandbox.Guard }

func (e *GuardError) Error() string {
	var guards []string
	for _, guard := range e.missing {
		guards = append(guards, fmt.Sprintf("%s (needs %s)", guard.Name, guard.Needs))
	}
	return "the sandbox is required, but this system cannot guard " + strings.Join(guards, ", ")
}

// protect finds the features that a mode uses.
func protect(mode string) (sandbox.Features, result.Protection, error) {
	var features sandbox.Features
	protection := result.Protection{Mode: mode, Enforced: []string{}, NotEnforced: []string{}}
	switch mode {
	case SandboxAuto, SandboxRequire:
		features = sandbox.Detect()
	case SandboxOff:
	default:
		return features, protection, model.FieldErrorf("Sandbox", "%q is not a sandbox mode; use auto, require or off", mode)
	}
	var missing []sandbox.Guard
	for _, guard := range features.Guards() {
		if guard.Enforced {
			protection.Enforced = append(protection.Enforced, guard.Name)
			continue
		}
		protection.NotEnforced = append(protection.NotEnforced, guard.Name)
		missing = append(missing, guard)
	}
	if mode == SandboxRequire && len(missing) > 0 {
		return features, protection, model.InField("Sandbox", &GuardError{missing})
	}
	return features, protection, nil
}
