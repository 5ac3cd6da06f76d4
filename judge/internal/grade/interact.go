package grade

import (
	"errors"
	"os"
	"time"

	"github.com/gavel/gavel/judge/internal/sandbox"
)

const (
	// An interactor that refuses a move often says so and exits, and the solution
	// fails on hearing it. Which of the two processes is gone first is then a
	// race, so a failed solution's end is kept from the interactor this long.
	lastWordPeriod = 100 * time.Millisecond
	// More unread bytes than backlog mean that the solution outran the interactor.
	backlog = 1024
)

// interact runs the solution against the interactor, with a transcript if the
// conversation is short enough for that not to slow it.
func (h *hearing) interact() (evidence, error) {
	// Between passes the interactor keeps notes, so it cannot be started again.
	record := newTranscript(h.Problem.Passes <= 1)
	e, err := h.converse(record)
	if record.overflowed() && h.ctx.Err() == nil {
		os.Remove(h.path(outputFile))
		if err := errors.Join(sandbox.RemoveAll(h.path(feedbackDir)), os.Mkdir(h.path(feedbackDir), 0o700)); err != nil {
			return e, err
		}
		e, err = h.converse(nil)
	}
	e.transcript = record.String()
	return e, err
}

// A party is one of the two running programs.
type party struct {
	*sandbox.Process
	done  chan struct{}
	usage sandbox.Usage
	err   error
}

func follow(process *sandbox.Process) *party {
	p := &party{Process: process, done: make(chan struct{})}
	go func() {
		p.usage, p.err = process.Wait()
		close(p.done)
	}()
	return p
}

func (p *party) endsWithin(period time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-time.After(period):
		return false
	}
}

func (p *party) end() {
	p.Stop()
	<-p.done
}

func (h *hearing) start(toSolution, toInteractor *channel) (solution, interactor *party, err error) {
	interactorSpec, err := h.jurySpec(interactorRole, juryArgs(h.Problem.Interactor.Convention))
	if err != nil {
		return nil, nil, err
	}
	solutionSpec, err := h.solutionSpec()
	if err != nil {
		return nil, nil, err
	}
	process, err := h.slots.Jury.Connect(h.ctx, interactorSpec, toInteractor.read, toSolution.write)
	if err != nil {
		return nil, nil, err
	}
	interactor = follow(process)
	toSolution.passOnClose()
	if err = h.linkData(h.slots.Solution); err == nil {
		process, err = h.slots.Solution.Connect(h.ctx, solutionSpec, toSolution.read, toInteractor.write)
	}
	if err != nil {
		interactor.end()
		return nil, nil, err
	}
	return follow(process), interactor, nil
}

// converse holds each pipe's writing end until it knows how its writer ended.
// So neither program can learn of the other's end before the judge does.
func (h *hearing) converse(record *transcript) (e evidence, err error) {
	toSolution, err := newChannel(record, "< ")
	if err != nil {
		return e, err
	}
	defer toSolution.close()
	toInteractor, err := newChannel(record, "> ")
	if err != nil {
		return e, err
	}
	defer toInteractor.close()
	solution, interactor, err := h.start(toSolution, toInteractor)
	if err != nil {
		return e, err
	}
	defer interactor.end()
	defer solution.end()

	var r ruling
	var ruleErr error
	rule := func() {
		if ruleErr = interactor.err; ruleErr == nil {
			r, ruleErr = h.readRuling(interactorRole, interactor.usage, interactor.Log())
		}
	}
	select {
	case <-record.overflow():
		return e, nil
	case <-interactor.done:
		if rule(); ruleErr != nil || r.refused {
			e.overruled = true
			solution.end()
		}
		toSolution.end()
		toInteractor.drain()
		<-solution.done
	case <-solution.done:
		if solution.err != nil {
			return e, solution.err
		}
		toSolution.drain()
		if !solution.usage.Succeeded() {
			if interactor.endsWithin(lastWordPeriod) && solution.usage.Ending <= sandbox.Signaled {
				rule()
				e.overruled = ruleErr != nil || r.refused
			}
			behind := toInteractor.unread() > backlog
			interactor.end()
			if u := solution.usage; u.Ending == sandbox.WallLimit && !behind && isIdle(u) && interactor.usage.CPU > u.Wall/2 {
				rule()
			}
			e.flooded = behind
			break
		}
		toInteractor.end()
		if !interactor.endsWithin(h.Limits.Wall-solution.usage.Wall) && toInteractor.unread() > backlog {
			solution.usage.Ending, solution.usage.Wall, e.flooded = sandbox.WallLimit, h.Limits.Wall, true
			break
		}
		interactor.endsWithin(h.Limits.Jury)
		interactor.end()
		rule()
	}
	e.usage, e.log, e.interactive = solution.usage, solution.Log(), true
	e.accept(r)
	return e, errors.Join(solution.err, ruleErr)
}
