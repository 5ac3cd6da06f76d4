package grade

import (
	"context"
	"fmt"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// addDenial says so in a failure that followed a call which the sandbox denied. To see the call, it runs the case
// again with tracing. That run is too slow to count, so the verdict stays as it is.
func (j *Job) addDenial(ctx context.Context, slots Slots, c model.Case, e evidence, o *Outcome) {
	endedByItself := o.Verdict == result.RE || o.Verdict == result.WA
	// A player would have to play again, and a folder would collect the second run's files.
	isRepeatable := j.Player == nil && j.Problem.Folder == nil
	if !e.mayBeDenied || !endedByItself || !isRepeatable || o.SandboxDenied != "" {
		return
	}
	slots.Solution.TraceCalls(true)
	defer slots.Solution.TraceCalls(false)
	traced, _ := j.runCase(ctx, slots, c)
	path := text.Valid(text.Clip(traced.denial.Grant, 200))
	if traced.denial.Kind == sandbox.DeniedRead && j.Program.IsHidden(traced.denial.Grant) {
		o.Message += fmt.Sprintf("; it tried to read %s, which is hidden from solutions", path)
		return
	}
	switch traced.denial.Kind {
	case sandbox.DeniedRead:
		o.SandboxDenied = model.DeniedRead
		o.Message += fmt.Sprintf("; it tried to read %s, which sandbox.read does not grant", path)
	case sandbox.DeniedWrite:
		o.SandboxDenied = model.DeniedWrite
		o.Message += fmt.Sprintf("; it tried to write to %s, which sandbox.write does not grant", path)
	case sandbox.DeniedSocket:
		o.SandboxDenied = model.DeniedSocket
		o.Message += "; it tried to open a socket, which only --sandbox off allows"
	}
}
