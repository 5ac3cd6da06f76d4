package grade

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
)

// A fact is one thing that was observed of a run.
type fact func(*evidence)

func ended(how sandbox.Ending) fact { return func(e *evidence) { e.usage.Ending = how } }
func cpuMS(ms time.Duration) fact   { return func(e *evidence) { e.usage.CPU = ms * time.Millisecond } }
func wallMS(ms time.Duration) fact  { return func(e *evidence) { e.usage.Wall = ms * time.Millisecond } }
func memory(bytes int64) fact       { return func(e *evidence) { e.usage.Memory = bytes } }
func exchanged(lines string) fact {
	return func(e *evidence) {
		e.interactive = true
		e.transcript = lines
	}
}

func differs(e *evidence)             { e.difference = &check.Difference{Message: "100% wrong"} }
func returnsNothing(e *evidence)      { e.noValue = true }
func exitsWith3(e *evidence)          { e.usage.Code = 3 }
func logsNoMemory(e *evidence)        { e.log = "Traceback\nMemoryError\n" }
func memoryIsBound(e *evidence)       { e.usage.MemoryIsBound = true }
func floods(e *evidence)              { e.inputBacklog = true }
func forkRefused(e *evidence)         { e.usage.Refused = 1 }
func inPass2(e *evidence)             { e.pass = 2 }
func acceptedWithMessage(e *evidence) { e.acceptMessage = "well done" }

func aborts(e *evidence) {
	e.usage.Ending = sandbox.Signaled
	e.usage.Code = int32(syscall.SIGABRT)
	e.usage.BySignal = true
}

func interactorRefuses(e *evidence) {
	e.rejectedEarly = true
	e.difference = &check.Difference{Message: "bad move"}
}

// decideOn decides a run with these facts, under limits of 1 s of CPU time, 3 s of wall time and 100 MB.
func decideOn(facts ...fact) Outcome {
	job := &Job{
		Language: &model.Language{OutOfMemory: []string{"MemoryError"}},
		Limits:   model.Limits{Time: time.Second, Wall: 3 * time.Second, Memory: 100 * model.MB, Output: 8 * model.MB},
	}
	var e evidence
	for _, apply := range facts {
		apply(&e)
	}
	return job.decide(e)
}

func flagsOf(o Outcome) string {
	var names []string
	for i, set := range []bool{o.NearMiss, o.Borderline, o.Doubtful, o.Uncacheable} {
		if set {
			names = append(names, []string{"near-miss", "borderline", "doubtful", "uncacheable"}[i])
		}
	}
	return strings.Join(names, " ")
}

func TestDecide(t *testing.T) {
	const (
		tooLarge = "used more than 100 MB of memory"
		stopped  = "stopped, over the limit of 1 s of CPU time"
		justOver = "needed 1.1 s of CPU time, just over the limit of 1 s"
		tooLong  = "stopped at the wall limit of 3 s"
		idle     = tooLong + "; it was idle, using only 10 ms of CPU time"
		flush    = idle + "; flush the output after each line"
		aborted  = "SIGABRT (aborted)"
	)
	wall := func(e *evidence) {
		e.usage = sandbox.Usage{Ending: sandbox.WallLimit, Wall: 3 * time.Second, CPU: 10 * time.Millisecond}
	}
	for _, c := range []struct {
		name           string
		facts          []fact
		verdict        result.Verdict
		message, flags string
	}{
		{"a pass", nil, result.AC, "", ""},
		{"a checker's message", []fact{acceptedWithMessage}, result.AC, "well done", ""},
		{"a difference", []fact{differs, acceptedWithMessage}, result.WA, "100% wrong", ""},

		// Each row here adds what ranks lower, which must not count.
		{"no value", []fact{returnsNothing, differs}, result.RE, "exited without returning a value", ""},
		{"an exit code", []fact{exitsWith3, returnsNothing, differs}, result.RE, "exit code 3", ""},
		{"a signal", []fact{aborts, returnsNothing, differs}, result.RE, aborted, ""},
		{"too many processes", []fact{aborts, ended(sandbox.ProcessLimit)}, result.RE, "kept starting processes", ""},
		{"a runtime out of memory", []fact{logsNoMemory, aborts, ended(sandbox.ProcessLimit)}, result.MLE, "ran out of memory", ""},
		{"the wall limit", []fact{wall, logsNoMemory, differs}, result.TLE, idle, "uncacheable"},
		{"just too much CPU time", []fact{wall, cpuMS(1100), differs}, result.TLE, justOver, "borderline doubtful uncacheable"},
		{"the CPU limit", []fact{ended(sandbox.CPULimit), cpuMS(1200), differs}, result.TLE, stopped, ""},
		{"the disk limit", []fact{ended(sandbox.DiskLimit), cpuMS(1100)}, result.OLE, "wrote more than 8 MB of files", ""},
		{"the output limit", []fact{ended(sandbox.OutputLimit), cpuMS(1100)}, result.OLE, "printed more than 8 MB", ""},
		{"a peak over the limit", []fact{memory(101 * model.MB), ended(sandbox.OutputLimit)}, result.MLE, tooLarge, ""},
		{"the memory limit", []fact{ended(sandbox.MemoryLimit), cpuMS(1100)}, result.MLE, tooLarge, ""},
		{"an interactor that refused first", []fact{interactorRefuses, ended(sandbox.MemoryLimit)}, result.WA, "bad move", ""},

		{"a pass that logs a lack of memory", []fact{logsNoMemory}, result.AC, "", ""},
		{"a wrong answer that logs it", []fact{logsNoMemory, differs}, result.MLE, "ran out of memory", ""},
		{"a peak that only the end showed", []fact{memory(100*model.MB + 1)}, result.MLE, tooLarge, "uncacheable"},
		{"a peak that is only a bound", []fact{memory(200 * model.MB), memoryIsBound}, result.AC, "", ""},

		{"all the memory", []fact{memory(100 * model.MB)}, result.AC, "", "near-miss uncacheable"},
		{"all the CPU time", []fact{cpuMS(1000)}, result.AC, "", "near-miss uncacheable"},
		{"near the CPU limit", []fact{cpuMS(800)}, result.AC, "", "near-miss uncacheable"},
		{"near the wall limit", []fact{wallMS(2400)}, result.AC, "", "near-miss uncacheable"},
		{"near the memory limit", []fact{memory(90 * model.MB)}, result.AC, "", "near-miss uncacheable"},
		{"not quite near", []fact{cpuMS(799), wallMS(2399), memory(90*model.MB - 1)}, result.AC, "", ""},
		{"a wrong answer near a limit", []fact{cpuMS(800), differs}, result.WA, "100% wrong", "uncacheable"},
		{"a crash near a limit", []fact{cpuMS(800), aborts}, result.RE, aborted, "uncacheable"},

		{"busy at the wall limit", []fact{wall, cpuMS(150)}, result.TLE, tooLong, "doubtful uncacheable"},
		{"idle in an interaction", []fact{wall, exchanged("< 1\n")}, result.TLE, flush, "uncacheable"},
		{"a silent interactor", []fact{wall, exchanged("")}, result.TLE, flush + " (nothing came from the interactor either)", "uncacheable"},
		{
			"a flooded interactor", []fact{wall, exchanged("> 1\n"), floods},
			result.TLE, tooLong + "; it wrote faster than the interactor read", "doubtful uncacheable",
		},
		{"a crash after a move", []fact{aborts, exchanged("< 1\n> 2\n")}, result.RE, aborted, "uncacheable"},
		{"a crash before any move", []fact{aborts, exchanged("< 1 > 2\n")}, result.RE, aborted, ""},

		{"a pass needs no remarks", []fact{forkRefused, inPass2}, result.AC, "", ""},
		{
			"a failure gets them", []fact{forkRefused, inPass2, exitsWith3},
			result.RE, "in pass 2: exit code 3; it started a process that limits.processes does not allow", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := decideOn(c.facts...)
			if got.Verdict != c.verdict || got.Message != c.message || flagsOf(got) != c.flags {
				t.Errorf("got %s %q [%s], want %s %q [%s]", got.Verdict, got.Message, flagsOf(got), c.verdict, c.message, c.flags)
			}
		})
	}
}

func TestDecideKeepsTheFigures(t *testing.T) {
	got := decideOn(cpuMS(20), wallMS(30), memory(2*model.MB), memoryIsBound, exitsWith3)
	if got.CPUMS != 20 || got.WallMS != 30 || got.MemoryKiB != 2048 || !got.MemoryIsBound || got.ExitCode != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestDecideGivesAMarkOnlyToAPass(t *testing.T) {
	marked := func(e *evidence) { e.mark.Value = 7 }
	if got := decideOn(marked).Mark.Value; got != 7 {
		t.Errorf("a pass has the mark %v, want 7", got)
	}
	if got := decideOn(marked, aborts).Mark.Value; got != 0 {
		t.Errorf("a crash has the mark %v", got)
	}
}
