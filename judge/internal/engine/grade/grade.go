// Package grade judges one case: it runs the program, checks what comes out,
// and decides the verdict.
package grade

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An Outcome is a case's result, and how far it can be relied on.
type Outcome struct {
	result.CaseResult
	// Uncacheable says that another run might well end otherwise.
	Uncacheable bool
	// Doubtful says that other work on the machine may have caused the verdict.
	Doubtful bool
	// StoppedForCPU says that the program was killed, well over its limit of CPU time.
	StoppedForCPU bool
	// Answer is the output in the form of a case's answer, if the job keeps it. It is
	// nil for a class solution that returned no value.
	Answer []byte
	// MissingPackage names the package for want of which the program failed, or is "".
	MissingPackage string
	// Reason is set for some errors of the judge.
	Reason result.Reason
	// Unproven has the excuses under which a pass that has proved nothing would count.
	Unproven []string
	// NotForked says why the program was started afresh, if its language's usually are not.
	NotForked string
}

// DescribeFailure is the most telling thing that is known of a failure.
func (o Outcome) DescribeFailure() string {
	if o.Detail.Crash != nil {
		return model.DescribeCrash(o.Detail.Crash)
	}
	words := strings.Join(strings.Fields(o.Detail.Stderr), " ")
	if o.Verdict == result.RE && words != "" {
		return o.Message + ": " + text.Clip(words, 300)
	}
	return o.Message
}

// Case judges one case. An error is the judge's own failure, never the solution's.
func Case(ctx context.Context, slots Slots, job *Job, c model.Case) (Outcome, error) {
	c = job.grading().ForRun(c)
	e, err := job.runCase(ctx, slots, c)
	if err == nil && job.needsFreshStart(e.usage) {
		job.startsAfresh.Store(true)
		e, err = job.runCase(ctx, slots, c)
	}
	if err != nil {
		return Outcome{}, err
	}
	unproven := job.settleObjections(&e)
	outcome := job.decide(e)
	if outcome.Verdict == result.WA && unproven != nil {
		job.ruleOnUnproven(&outcome, unproven)
	}
	if outcome.Verdict == result.JE {
		return outcome, nil
	}
	if outcome.Verdict != result.AC {
		job.addDenial(ctx, slots, c, e, &outcome)
		job.addPromptHint(ctx, slots, c, &outcome)
	}
	outcome.NotForked = cmp.Or(job.Program.NotForked, e.notForked)
	if outcome.Verdict == result.RE {
		err = job.Program.Intact()
	}
	outcome.Uncacheable = outcome.Uncacheable || job.MayChange()
	if job.valgrind != "" && outcome.Verdict == result.AC {
		outcome.Instructions = instructionsIn(e.log)
	}
	outcome.Files = e.files
	outcome.Unanswered = job.cannotJudge(c) && outcome.Verdict == result.AC
	if outcome.Unanswered {
		outcome.Message = "it ran, but there is no answer to compare with"
	}
	if job.KeepsOutput {
		job.keepOutput(&outcome, e)
	}
	needsDetail := outcome.Verdict != result.AC || job.KeepsOutput || outcome.Unanswered
	if needsDetail && err == nil {
		err = job.explain(&outcome.CaseResult, c, e)
	}
	return outcome, err
}

func (j *Job) runCase(ctx context.Context, slots Slots, c model.Case) (evidence, error) {
	// Python looks in its home folder as it starts, which a fork server did before these files were there.
	slots.Solution.StartAfresh(j.startsAfresh.Load() || j.Problem.Folder != nil)
	defer slots.Solution.StartAfresh(false)
	if j.Player != nil {
		return j.play(ctx, slots.Solution)
	}
	if kind.HasTestRunner(j.Problem.Kind) {
		return j.runTests(ctx, slots, c)
	}
	if c.OutputFile != "" {
		return j.run(ctx, slots.Solution, attempt{open: c.Input.Open, args: c.Args, consume: saveAs(c.OutputFile), isLarge: true})
	}
	if j.cannotJudge(c) {
		return j.runUnanswered(ctx, slots.Solution, c)
	}
	if j.Checker != nil || j.Interactor != nil {
		return runWithJury(ctx, slots, j, c)
	}
	compare := func(output io.Reader) (*check.Difference, error) { return j.compare(output, c.Answer) }
	return j.run(ctx, slots.Solution, attempt{open: c.Input.Open, args: c.Args, consume: compare})
}

// cannotJudge reports whether a case lacks an answer that it needs. A checker may read the answer, so only an interactor does without.
func (j *Job) cannotJudge(c model.Case) bool { return c.Unanswered && j.Interactor == nil }

// runUnanswered keeps the beginning of the output, to be shown.
func (j *Job) runUnanswered(ctx context.Context, slot *sandbox.Slot, c model.Case) (evidence, error) {
	const most = 16_000
	var head []byte
	keep := func(output io.Reader) (_ *check.Difference, err error) {
		head, err = io.ReadAll(io.LimitReader(output, most+1))
		return nil, err
	}
	e, err := j.run(ctx, slot, attempt{open: c.Input.Open, args: c.Args, consume: keep})
	e.unchecked = text.Valid(text.Clip(string(head), most))
	return e, err
}

// An attempt is what one run of the solution reads, and what takes its output.
type attempt struct {
	open    func() (io.ReadCloser, error)
	args    []string
	consume func(io.Reader) (*check.Difference, error)
	// withFiles also puts the input under each name in the problem's PossibleFiles.
	withFiles bool
	// isLarge keeps the output out of memory, even if the job keeps outputs.
	isLarge bool
}

// runOnce runs the solution on an input, and has its output consumed as it comes.
func (j *Job) runOnce(ctx context.Context, slot *sandbox.Slot, a attempt) (e evidence, err error) {
	spec, err := j.solutionSpec()
	if err != nil {
		return e, err
	}
	dir, err := slot.Scratch()
	if err != nil {
		return e, err
	}
	files := j.Problem.Files
	if spec.KeepScratch {
		defer slot.ClearScratch()
	}
	folder := j.Problem.Folder
	if folder != nil {
		if err := folder.Fill(dir); err != nil {
			return e, err
		}
	}
	if err := j.linkInput(dir, a.withFiles); err != nil {
		return e, err
	}
	input, err := a.open()
	if err != nil {
		return e, err
	}
	if err := j.linkData(slot); err != nil {
		input.Close()
		return e, err
	}
	process, err := slot.Start(ctx, spec, input, a.args...)
	input.Close()
	if err != nil {
		return e, err
	}
	e.streams = j.newStreams()
	process.CopyLog(&e.streams.log)
	var consumeErr error
	take := func(output io.Reader) {
		if j.KeepsOutput && !a.isLarge {
			if e.output, consumeErr = io.ReadAll(output); consumeErr != nil {
				return
			}
			output = bytes.NewReader(e.output)
		}
		e.difference, consumeErr = a.consume(output)
	}
	if j.mayUseFiles() {
		stdout := io.TeeReader(process, &e.stdout)
		take(stdout)
		io.Copy(io.Discard, stdout) // A failure to read is one of the run, which Wait reports.
	} else if files.Output == "" {
		take(process)
	}
	if e.usage, err = process.Wait(); err != nil {
		return e, err
	}
	if folder != nil {
		if err := folder.Collect(dir); err != nil {
			return e, err
		}
	}
	if j.mayUseFiles() {
		e.readStdin = process.ReadStdin()
		e.files = j.usedFiles(dir, a.withFiles, e.stdout.size > 0)
		files.Output = e.files.Output
	}
	if files.Output != "" && e.usage.Succeeded() {
		output, err := openRegular(filepath.Join(dir, files.Output))
		switch {
		case sandbox.IsShortage(err):
			return e, err
		case err != nil:
			e.difference = &check.Difference{Message: fmt.Sprintf("it left no file called %s", files.Output)}
		default:
			defer output.Close()
			take(output)
		}
	}
	e.readEnded(process)
	e.noValue = errors.Is(consumeErr, check.ErrNoValue)
	e.unfinished = errors.Is(consumeErr, check.ErrUnfinished)
	if e.noValue || e.unfinished {
		return e, nil
	}
	return e, consumeErr
}

// openRegular opens a file that a confined program made. The judge is not
// confined, so it must not follow the program's link to, say, the answer.
func openRegular(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		f.Close()
		return nil, fmt.Errorf("%s is not a regular file", filepath.Base(path))
	}
	return f, nil
}

func (j *Job) compare(output io.Reader, answer model.Blob) (*check.Difference, error) {
	if answer == nil {
		return j.grading().Compare(j.Problem.Checker, output, nil)
	}
	want, err := answer.Open()
	if err != nil {
		return nil, err
	}
	defer want.Close()
	return j.grading().Compare(j.Problem.Checker, output, want)
}

// explain adds a failure's evidence to its result.
func (j *Job) explain(judged *result.CaseResult, c model.Case, e evidence) error {
	detail := &result.Detail{Output: e.unchecked}
	if judged.Verdict == result.WA {
		*detail = e.difference.Detail
	}
	log := j.Program.InUserTerms(e.log)
	// Elsewhere, a trace may be one that the program caught and printed.
	read := language.ReadThreadCrash
	diedForMemory := judged.Verdict == result.MLE && e.usage.Ending <= sandbox.Signaled && !e.usage.Succeeded()
	if judged.Verdict == result.RE || diedForMemory {
		read = language.ReadCrash
	}
	detail.Crash, log = read(j.Language, log, j.Program.Frame)
	if e.exception != "" {
		detail.Crash = &result.Crash{Cause: text.Valid(strings.Join(strings.Fields(e.exception), " "))}
	}
	detail.Stderr = bothEnds(log)
	detail.Transcript = e.transcript
	input, err := c.Input.Open()
	if err != nil {
		return err
	}
	defer input.Close()
	judged.Detail = detail
	if detail.Input, err = j.display().DescribeInput(input); err != nil {
		return err
	}
	if e.pass > 1 {
		detail.Input = append(detail.Input, result.Field{Name: fmt.Sprintf("pass %d", e.pass), Value: e.passInput})
	}
	if note := j.display().InputNote(detail.Input); note != "" && judged.Verdict != result.AC && j.Interactor == nil {
		judged.Message += "; " + note
	}
	return nil
}

func bothEnds(log string) string {
	const head, tail = 1200, 800
	if len(log) > head+tail {
		log = text.Clip(log, head) + "\n…" + log[len(log)-tail:]
	}
	return text.Valid(log)
}
