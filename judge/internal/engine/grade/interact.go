package grade

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
)

const (
	// An interactor that refuses a move often says so and exits, and the solution
	// fails on reading that. Which of the two processes is gone first is then a
	// race, so a failed solution's end is kept from the interactor this long.
	exitGracePeriod = 100 * time.Millisecond
	// More unread bytes than backlog mean that the solution outran the interactor.
	backlog = 1024
)

// interact runs the solution against the interactor, with a transcript if the
// conversation is short enough for that not to slow it.
func (jc *juryCase) interact() (evidence, error) {
	// Between passes the interactor keeps notes, so it cannot be started again.
	// Nor is a tester, whose solutions usually take all their time, or a run whose whole conversation is kept.
	record := newTranscript(jc.Problem.Passes <= 1 && !jc.hasTester() && !jc.KeepsStreams)
	e, err := jc.runInteraction(record)
	if record.overflowed() && jc.ctx.Err() == nil {
		os.Remove(jc.path(outputFile))
		if err := errors.Join(sandbox.RemoveAll(jc.path(feedbackDir)), os.Mkdir(jc.path(feedbackDir), 0o700)); err != nil {
			return e, err
		}
		e, err = jc.runInteraction(nil)
	}
	e.transcript = record.String()
	return e, err
}

// A child is the running solution or the running interactor.
type child struct {
	*sandbox.Process
	done  chan struct{}
	usage sandbox.Usage
	err   error
}

func follow(process *sandbox.Process) *child {
	p := &child{Process: process, done: make(chan struct{})}
	go func() {
		p.usage, p.err = process.Wait()
		close(p.done)
	}()
	return p
}

func (p *child) endsWithin(period time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-time.After(period):
		return false
	}
}

func (p *child) end() {
	p.Stop()
	<-p.done
}

// openChannels connects the two programs. Unless record is nil, what the solution sends is also copied to sent.
func (jc *juryCase) openChannels(record *transcript, sent io.Writer) (toSolution, toInteractor *channel, err error) {
	var fromInteractor, fromSolution io.Writer
	if record != nil {
		fromInteractor = speaker{record, "< "}
		fromSolution = io.MultiWriter(speaker{record, "> "}, sent)
	}
	interactorWrites, interactorReads := os.Pipe, os.Pipe
	if jc.hasTester() {
		if err := jc.writeProxy(); err != nil {
			return nil, nil, err
		}
		interactorWrites = func() (*os.File, *os.File, error) { return namedPipe(jc.path(toSolutionPipe)) }
		interactorReads = func() (*os.File, *os.File, error) { return namedPipe(jc.path(fromSolutionPipe)) }
	}
	if toSolution, err = newChannel(fromInteractor, os.Pipe, interactorWrites); err != nil {
		return nil, nil, err
	}
	if toInteractor, err = newChannel(fromSolution, interactorReads, os.Pipe); err != nil {
		toSolution.close()
		return nil, nil, err
	}
	return toSolution, toInteractor, nil
}

func (jc *juryCase) startInteractor(toSolution, toInteractor *channel) (*child, error) {
	spec, err := jc.jurySpec(interactorRole)
	if err != nil {
		return nil, err
	}
	if jc.hasTester() {
		return jc.startTester(spec)
	}
	process, err := jc.slots.Jury.Connect(jc.ctx, spec, toInteractor.read, toSolution.write)
	if err != nil {
		return nil, err
	}
	return follow(process), nil
}

func (jc *juryCase) start(toSolution, toInteractor *channel, kept *streams) (solution, interactor *child, err error) {
	solutionSpec, err := jc.solutionSpec()
	if err != nil {
		return nil, nil, err
	}
	if interactor, err = jc.startInteractor(toSolution, toInteractor); err != nil {
		return nil, nil, err
	}
	toSolution.passOnClose()
	var process *sandbox.Process
	if err = jc.linkData(jc.slots.Solution); err == nil {
		process, err = jc.slots.Solution.Connect(jc.ctx, solutionSpec, toSolution.read, toInteractor.write)
	}
	if err != nil {
		interactor.end()
		return nil, nil, err
	}
	process.CopyLog(&kept.log)
	return follow(process), interactor, nil
}

// runInteraction runs both programs once. It holds each pipe's writing end until it knows how its writer ended.
// So neither program can learn of the other's end before the judge does.
func (jc *juryCase) runInteraction(record *transcript) (e evidence, err error) {
	e.streams = jc.newStreams()
	toSolution, toInteractor, err := jc.openChannels(record, &e.streams.sent)
	if err != nil {
		return e, err
	}
	defer toSolution.close()
	defer toInteractor.close()
	solution, interactor, err := jc.start(toSolution, toInteractor, e.streams)
	if err != nil {
		return e, err
	}
	defer interactor.end()
	defer solution.end()

	var r juryResult
	var resultErr error
	readInteractor := func() {
		resultErr = interactor.err
		if resultErr == nil {
			r, resultErr = jc.readResult(interactorRole, interactor.usage, interactor.Log())
		}
	}
	select {
	case <-record.overflow():
		return e, nil
	case <-interactor.done:
		readInteractor()
		if resultErr != nil || r.refused {
			e.rejectedEarly = true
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
			if interactor.endsWithin(exitGracePeriod) && solution.usage.Ending <= sandbox.Signaled {
				readInteractor()
				e.rejectedEarly = resultErr != nil || r.refused
			}
			behind := toInteractor.unread() > backlog
			interactor.end()
			if u := solution.usage; u.Ending == sandbox.WallLimit && !behind && isIdle(u) && interactor.usage.CPU > u.Wall/2 {
				readInteractor()
			}
			e.inputBacklog = behind
			break
		}
		toInteractor.end()
		if !interactor.endsWithin(jc.Limits.Wall-solution.usage.Wall) && toInteractor.unread() > backlog {
			solution.usage.Ending = sandbox.WallLimit
			solution.usage.Wall = jc.Limits.Wall
			e.inputBacklog = true
			break
		}
		interactor.endsWithin(jc.Limits.Jury)
		interactor.end()
		readInteractor()
	}
	e.usage = solution.usage
	e.readEnded(solution.Process)
	e.interactive = true
	e.accept(r)
	return e, errors.Join(solution.err, resultErr)
}
