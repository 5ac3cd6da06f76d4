package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// evidence is all that is known of one run.
type evidence struct {
	usage      sandbox.Usage
	log        string
	notForked  string
	difference *check.Difference
	noValue    bool
	unfinished bool     // a test program gave no proof that its tests had ended
	raised     string   // the statement of the tests at which an exception ended them
	exception  string   // the one that was raised, if that was in the tests' own process
	calledBy   string   // the statement of the tests at which the solution's process ended
	output     []byte   // if the job keeps it
	streams    *streams // the same
	unchecked  string   // the beginning of an output that has no answer

	mayBeDenied bool           // the log complains of an error that the sandbox gives
	denial      sandbox.Denial // known only if the run's calls were traced

	// These are known only if the problem has PossibleFiles.
	readStdin bool
	stdout    fingerprint
	files     result.Files // those that it used

	// What a checker or an interactor adds.
	acceptMessage string // its message for a pass
	mark          result.Mark
	pass          int // of a multi-pass problem
	passInput     string
	interactive   bool
	rejectedEarly bool // the interactor ended first, and not by accepting
	inputBacklog  bool // the interactor had much left to read
	transcript    string
}

// readEnded takes what a solution's process has left, beside its usage and its output.
func (e *evidence) readEnded(process *sandbox.Process) {
	e.log = process.Log()
	e.notForked = process.NotForked()
	e.mayBeDenied = process.MayHaveBeenDenied()
	e.denial = process.Denial()
}

func (e *evidence) accept(r juryResult) {
	if r.refused {
		e.difference = &check.Difference{Message: cmp.Or(r.message, "refused, without a message")}
	} else {
		e.acceptMessage = r.message
		e.mark = cmp.Or(r.mark, e.mark)
	}
}

func isIdle(u sandbox.Usage) bool { return u.CPU < u.Wall/20 }

// decide is the one place that says which verdict outranks which.
func (j *Job) decide(e evidence) Outcome {
	u := e.usage
	limits := j.Limits
	o := Outcome{CaseResult: result.CaseResult{
		CPUMS: model.Milliseconds(u.CPU), WallMS: model.Milliseconds(u.Wall), MemoryKiB: u.Memory / model.KB, MemoryIsBound: u.MemoryIsBound,
	}}
	give := func(verdict result.Verdict, format string, args ...any) {
		o.Verdict = verdict
		o.Message = text.Valid(fmt.Sprintf(format, args...))
	}
	passed := u.Succeeded() && !e.noValue && !e.unfinished && e.raised == "" && e.difference == nil
	outOfMemory := func(sign string) bool { return strings.Contains(e.log, sign) }

	switch {
	case e.rejectedEarly:
		give(result.WA, "%s", e.difference.Message)
	case u.Ending == sandbox.MemoryLimit, u.Memory > limits.Memory && !u.MemoryIsBound:
		give(result.MLE, "used more than %s of memory", model.FormatSize(limits.Memory))
	case u.Ending == sandbox.OutputLimit:
		give(result.OLE, "printed more than %s", model.FormatSize(limits.Output))
	case u.Ending == sandbox.DiskLimit:
		give(result.OLE, "wrote more than %s of files", model.FormatSize(limits.Output))
	case u.Ending == sandbox.CPULimit:
		give(result.TLE, "stopped, over the limit of %s of CPU time", model.FormatDuration(limits.Time))
		o.StoppedForCPU = true
	case u.CPU > limits.Time:
		give(result.TLE, "needed %s of CPU time, just over the limit of %s", model.FormatDuration(u.CPU), model.FormatDuration(limits.Time))
		o.Borderline = true
		o.Uncacheable = true
		o.Doubtful = true
	case u.Ending == sandbox.WallLimit:
		give(result.TLE, "stopped at the wall limit of %s", model.FormatDuration(limits.Wall))
		idle := isIdle(u) && !e.inputBacklog
		if idle {
			o.Message += fmt.Sprintf("; it was idle, using only %s of CPU time", model.FormatDuration(u.CPU))
		}
		if idle && e.interactive {
			o.Message += "; flush the output after each line"
			if e.transcript == "" {
				o.Message += " (nothing came from the interactor either)"
			}
		} else if e.inputBacklog {
			o.Message += "; it wrote faster than the interactor read"
		}
		o.Uncacheable = true
		o.Doubtful = !idle
	case !passed && slices.ContainsFunc(j.Language.OutOfMemory, outOfMemory):
		give(result.MLE, "ran out of memory")
	case u.Ending == sandbox.ProcessLimit:
		give(result.RE, "kept starting processes")
	case e.raised != "":
		give(result.RE, "%s", e.raised)
	case u.Ending == sandbox.Signaled:
		give(result.RE, "%s (%v)", unix.SignalName(u.Signal()), u.Signal())
		o.Signal = unix.SignalName(u.Signal())
	case e.unfinished && u.Code != 0:
		give(result.RE, "exit code %d before the tests ran to their end", u.Code)
	case e.unfinished:
		give(result.RE, "%v", check.ErrUnfinished)
	case u.Code != 0:
		give(result.RE, "exit code %d", u.Code)
		o.ExitCode = int(u.Code)
	case e.noValue:
		give(result.RE, "%v", check.ErrNoValue)
	case e.difference != nil:
		give(result.WA, "%s", e.difference.Message)
		o.PassesWith = e.difference.PassesWith
	default:
		o.Verdict = result.AC
		o.Message = e.acceptMessage
		o.Mark = e.mark
	}

	near := j.isNearLimit(u)
	switch o.Verdict {
	case result.AC, result.WA, result.RE:
		o.NearMiss = near && o.Verdict == result.AC
		o.Uncacheable = o.Uncacheable || near
	case result.MLE:
		o.Uncacheable = u.Ending != sandbox.MemoryLimit && passed
	}
	// A quicker interactor might have refused what it was sent before the crash.
	crashedAfterSending := o.Verdict == result.RE && strings.Contains("\n"+e.transcript, "\n> ")
	o.Uncacheable = o.Uncacheable || crashedAfterSending
	if u.Refused > 0 && o.Verdict != result.AC {
		o.Message += "; it started a process that limits.processes does not allow"
		o.SandboxDenied = model.DeniedProcess
	}
	if e.calledBy != "" {
		o.Message += "; called by " + e.calledBy
	}
	if e.pass > 0 && o.Verdict != result.AC {
		o.Message = fmt.Sprintf("in pass %d: %s", e.pass, o.Message)
	}
	return o
}

// isNearLimit reports whether a run used most of a limit, or more.
func (j *Job) isNearLimit(u sandbox.Usage) bool {
	isSlow := float64(u.CPU) >= model.NearTime*float64(j.Limits.Time)
	isLong := float64(u.Wall-u.Queued) >= model.NearTime*float64(j.Limits.Wall)
	isLarge := float64(u.Memory) >= model.NearMemory*float64(j.Limits.Memory) && !u.MemoryIsBound
	return isSlow || isLong || isLarge
}

// needsFreshStart reports whether a forked run was too close a call to count. One that was stopped for its time is
// not: it passed the point of being killed without the interpreter's start, which a fresh run would have on top.
func (j *Job) needsFreshStart(u sandbox.Usage) bool {
	return u.Forked && u.Ending != sandbox.CPULimit && u.Ending != sandbox.WallLimit && j.isNearLimit(u)
}
