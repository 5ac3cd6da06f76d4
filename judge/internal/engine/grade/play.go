package grade

import (
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
)

// A Player is a person who takes the interactor's place, for one run of a solution.
type Player struct {
	// Moves is read until it ends. A Read may still be under way when the run is over.
	Moves io.Reader
	// Output and Log get the solution's stdout and stderr as they come, from different goroutines.
	Output, Log io.Writer

	// A person cannot be asked to repeat a run, so a second attempt gets the evidence of the first.
	once     sync.Once
	evidence evidence
	err      error
}

// PlayingTime is the wall limit that leaves a Player time to think.
const PlayingTime = 12 * time.Hour

func (j *Job) play(ctx context.Context, slot *sandbox.Slot) (evidence, error) {
	p := j.Player
	p.once.Do(func() { p.evidence, p.err = j.runWithPlayer(ctx, slot) })
	return p.evidence, p.err
}

// runWithPlayer gives the solution pipes, never the terminal. So it stays confined, and must flush as it must for a judge.
func (j *Job) runWithPlayer(ctx context.Context, slot *sandbox.Slot) (e evidence, err error) {
	spec, err := j.solutionSpec()
	if err != nil {
		return e, err
	}
	input, moves, err := os.Pipe()
	if err != nil {
		return e, err
	}
	defer input.Close()
	defer moves.Close()
	printed, output, err := os.Pipe()
	if err != nil {
		return e, err
	}
	defer printed.Close()
	defer output.Close()
	if err := j.linkData(slot); err != nil {
		return e, err
	}
	process, err := slot.Connect(ctx, spec, input, output)
	if err != nil {
		return e, err
	}
	process.CopyLog(j.Player.Log)
	go func() {
		io.Copy(moves, j.Player.Moves)
		moves.Close()
	}()
	overLimit := make(chan bool, 1)
	go func() {
		size, _ := io.Copy(j.Player.Output, io.LimitReader(printed, j.Limits.Output+1))
		if size > j.Limits.Output {
			process.Stop()
		}
		overLimit <- size > j.Limits.Output
	}()
	e.usage, err = process.Wait()
	output.Close()
	// Without the sandbox, a process that the solution left behind may hold the pipe open.
	printed.SetReadDeadline(time.Now().Add(5 * time.Second))
	if <-overLimit {
		e.usage.Ending = sandbox.OutputLimit
	}
	e.log = process.Log()
	return e, err
}
