package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/model"
)

// The files in the jury's scratch folder.
const (
	inputFile   = "input"
	outputFile  = "output"
	answerFile  = "answer"
	feedbackDir = "feedback/"
	nextFile    = feedbackDir + "nextpass.in"
)

// A juryCase is the judging of one case of a problem that has a checker or an interactor.
type juryCase struct {
	*Job
	ctx      context.Context
	slots    Slots
	c        model.Case
	dir      string
	feedback map[string]string // the feedback files, as the last pass left them
	// printed is the start of the checker's stdout, where its convention keeps that apart from its log.
	printed string
	// ahcLog is all that an AtCoder tool logged. A clipped log would not do, since its score may come anywhere.
	ahcLog boundedBuffer
}

func (jc *juryCase) path(name string) string { return filepath.Join(jc.dir, name) }

func runWithJury(ctx context.Context, slots Slots, job *Job, c model.Case) (e evidence, err error) {
	jc := &juryCase{Job: job, ctx: ctx, slots: slots, c: c, feedback: map[string]string{}}
	if jc.dir, err = slots.Jury.Scratch(); err != nil {
		return e, err
	}
	defer slots.Jury.ClearScratch()
	if err := jc.writeCaseFiles(); err != nil {
		return e, err
	}
	input := c.Input.Open
	most := max(1, job.Problem.Passes)
	for pass := 1; ; pass++ {
		earlier := e.usage
		if e, err = jc.pass(input); err != nil {
			return e, err
		}
		e.usage.CPU = max(e.usage.CPU, earlier.CPU)
		e.usage.Wall = max(e.usage.Wall, earlier.Wall)
		e.usage.Memory = max(e.usage.Memory, earlier.Memory)
		if most > 1 {
			e.pass = pass
		}
		if pass > 1 && jc.decide(e).Verdict != result.AC {
			e.passInput = jc.readText(inputFile, 1000)
		}
		_, noNext := os.Lstat(jc.path(nextFile))
		switch {
		case noNext != nil, !e.usage.Succeeded() && !e.rejectedEarly, job.decide(e).Verdict == result.TLE:
			return e, nil
		case e.difference != nil:
			return e, errors.New("the checker both refused the output and asked for another pass")
		case pass == most:
			return e, fmt.Errorf("the checker asked for pass %d, but the problem has at most %d; see `passes`", pass+1, most)
		}
		if err := os.Rename(jc.path(nextFile), jc.path(inputFile)); err != nil {
			return e, err
		}
		input = func() (io.ReadCloser, error) { return openRegular(jc.path(inputFile)) }
	}
}

// writeCaseFiles gives the jury the case, in the form that the kind of problem chooses.
func (jc *juryCase) writeCaseFiles() error {
	for name, blob := range map[string]model.Blob{inputFile: jc.c.Input, answerFile: jc.c.Answer} {
		if blob == nil {
			blob = model.Bytes(nil)
		}
		content, err := blob.Open()
		if err != nil {
			return err
		}
		write := jc.grading().WriteAnswer
		if name == inputFile {
			write = jc.grading().WriteInput
		}
		err = jc.save(name, func(w io.Writer) error { return write(w, content) })
		content.Close()
		if err != nil {
			return err
		}
	}
	return os.Mkdir(jc.path(feedbackDir), 0o700)
}

func (jc *juryCase) save(name string, fill func(io.Writer) error) error {
	os.Remove(jc.path(name))
	f, err := os.OpenFile(jc.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(fill(f), f.Close())
}

func (jc *juryCase) pass(input func() (io.ReadCloser, error)) (e evidence, err error) {
	switch {
	case jc.c.EmptyOutput:
	case jc.Interactor != nil:
		e, err = jc.interact()
	default:
		e, err = jc.run(jc.ctx, jc.slots.Solution, attempt{open: input, args: jc.c.Args, consume: jc.saveOutput})
	}
	if err != nil || jc.Checker == nil || jc.decide(e).Verdict != result.AC {
		return e, err
	}
	r, err := jc.check()
	e.accept(r)
	if err == nil && r.refused {
		e.difference.Detail.Output = jc.readText(outputFile, 1000)
	}
	return e, err
}

func (jc *juryCase) saveOutput(output io.Reader) (difference *check.Difference, err error) {
	err = jc.save(outputFile, func(w io.Writer) error {
		difference, err = jc.grading().WriteOutput(w, output)
		return err
	})
	return difference, err
}

func (jc *juryCase) check() (juryResult, error) {
	jury := jc.Problem.CustomChecker
	var stdin io.Reader
	// An interactor need not have written its result.
	if _, err := os.Lstat(jc.path(outputFile)); err != nil {
		if err := os.WriteFile(jc.path(outputFile), nil, 0o600); err != nil {
			return juryResult{}, err
		}
	}
	if jury.Convention == result.ICPC {
		output, err := openRegular(jc.path(outputFile))
		if err != nil {
			return juryResult{}, err
		}
		defer output.Close()
		stdin = output
	}
	spec, err := jc.jurySpec(checkerRole)
	if err != nil {
		return juryResult{}, err
	}
	process, err := jc.slots.Jury.Start(jc.ctx, spec, stdin)
	if err != nil {
		return juryResult{}, err
	}
	if jury.Convention == result.AHC {
		jc.keepAHCLog(process)
	}
	if spec.Output != 0 {
		// A failure to read is one of the run, which Wait reports.
		printed, _ := io.ReadAll(io.LimitReader(process, messageLimit))
		jc.printed = string(printed)
	}
	usage, err := process.Wait()
	if err != nil {
		return juryResult{}, err
	}
	return jc.readResult(checkerRole, usage, process.Log())
}
