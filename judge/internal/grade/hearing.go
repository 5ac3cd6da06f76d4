package grade

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/internal/check"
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

// A hearing is one case of a problem that has a checker or an interactor.
type hearing struct {
	*Job
	ctx   context.Context
	slots Slots
	c     model.Case
	dir   string
	heard map[string]string // the feedback files, as the last pass left them
	// printed is the start of the checker's stdout, where its convention keeps that apart from its log.
	printed string
}

func (h *hearing) path(name string) string { return filepath.Join(h.dir, name) }

func hear(ctx context.Context, slots Slots, job *Job, c model.Case) (e evidence, err error) {
	h := &hearing{Job: job, ctx: ctx, slots: slots, c: c, heard: map[string]string{}}
	if h.dir, err = slots.Jury.Scratch(); err != nil {
		return e, err
	}
	defer slots.Jury.ClearScratch()
	if err := h.layOut(); err != nil {
		return e, err
	}
	input, most := c.Input.Open, max(1, job.Problem.Passes)
	for pass := 1; ; pass++ {
		earlier := e.usage
		if e, err = h.pass(input); err != nil {
			return e, err
		}
		e.usage.CPU, e.usage.Wall, e.usage.Memory = max(e.usage.CPU, earlier.CPU), max(e.usage.Wall, earlier.Wall), max(e.usage.Memory, earlier.Memory)
		if most > 1 {
			e.pass = pass
		}
		if pass > 1 && h.decide(e).Verdict != model.AC {
			e.passInput = h.readText(inputFile, 1000)
		}
		_, noNext := os.Lstat(h.path(nextFile))
		switch {
		case noNext != nil, !e.usage.Succeeded() && !e.overruled, job.decide(e).Verdict == model.TLE:
			return e, nil
		case e.difference != nil:
			return e, errors.New("the checker both refused the output and asked for another pass")
		case pass == most:
			return e, fmt.Errorf("the checker asked for pass %d, but the problem has at most %d; see `passes`", pass+1, most)
		}
		if err := os.Rename(h.path(nextFile), h.path(inputFile)); err != nil {
			return e, err
		}
		input = func() (io.ReadCloser, error) { return openRegular(h.path(inputFile)) }
	}
}

// layOut gives the jury the case, in the form that the kind of problem chooses.
func (h *hearing) layOut() error {
	for name, blob := range map[string]model.Blob{inputFile: h.c.Input, answerFile: h.c.Answer} {
		if blob == nil {
			blob = model.Bytes(nil)
		}
		content, err := blob.Open()
		if err != nil {
			return err
		}
		write := h.kind().WriteAnswer
		if name == inputFile {
			write = h.kind().WriteInput
		}
		err = h.save(name, func(w io.Writer) error { return write(w, content) })
		if content.Close(); err != nil {
			return err
		}
	}
	return os.Mkdir(h.path(feedbackDir), 0o700)
}

func (h *hearing) save(name string, fill func(io.Writer) error) error {
	os.Remove(h.path(name))
	f, err := os.OpenFile(h.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := fill(f); err != nil {
		f.Close()
		return err
	}
	return f.Close()
}

func (h *hearing) pass(input func() (io.ReadCloser, error)) (e evidence, err error) {
	switch {
	case h.c.EmptyOutput:
	case h.Interactor != nil:
		e, err = h.interact()
	default:
		e, err = h.run(h.ctx, h.slots.Solution, input, h.c.Args, h.saveOutput)
	}
	if err != nil || h.Checker == nil || h.decide(e).Verdict != model.AC {
		return e, err
	}
	r, err := h.check()
	if e.accept(r); err == nil && r.refused {
		e.difference.Detail.Output = h.readText(outputFile, 1000)
	}
	return e, err
}

func (h *hearing) saveOutput(output io.Reader) (difference *check.Difference, err error) {
	err = h.save(outputFile, func(w io.Writer) error {
		difference, err = h.kind().WriteOutput(w, output)
		return err
	})
	return difference, err
}

func (h *hearing) check() (ruling, error) {
	jury := h.Problem.CustomChecker
	var stdin io.Reader
	// An interactor need not have written its result.
	if _, err := os.Lstat(h.path(outputFile)); err != nil {
		if err := os.WriteFile(h.path(outputFile), nil, 0o600); err != nil {
			return ruling{}, err
		}
	}
	if jury.Convention == model.ICPC {
		output, err := openRegular(h.path(outputFile))
		if err != nil {
			return ruling{}, err
		}
		defer output.Close()
		stdin = output
	}
	spec, err := h.jurySpec(checkerRole, juryArgs(jury.Convention))
	if err != nil {
		return ruling{}, err
	}
	process, err := h.slots.Jury.Start(h.ctx, spec, stdin)
	if err != nil {
		return ruling{}, err
	}
	if spec.Output != 0 {
		// A failure to read is one of the run, which Wait reports.
		printed, _ := io.ReadAll(io.LimitReader(process, messageLimit))
		h.printed = string(printed)
	}
	usage, err := process.Wait()
	if err != nil {
		return ruling{}, err
	}
	return h.readRuling(checkerRole, usage, process.Log())
}
