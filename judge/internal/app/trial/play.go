package trial

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Game is a person's side of a conversation with a solution, and the way to tell of the outcome.
type Game struct {
	Moves       io.Reader
	Output, Log io.Writer
	TimeFactor  float64
	// OnStart is called once the solution is built. Show and OnEvent are as for an Input.
	OnStart func()
	Show    func(*model.Trial)
	OnEvent func(result.Event)
}

// Play runs a problem's first solution with a person in the interactor's place. Nothing checks what it prints.
func Play(ctx context.Context, e *engine.Engine, problem model.Problem, game Game) (*model.Trial, error) {
	if kind.GradingOf(problem.Kind).OutputDescriptor() != 1 || problem.Files != (result.Files{}) {
		return nil, fmt.Errorf("a solution of %s does not use stdin and stdout, so it cannot be played; try --input FILE", problem.Name)
	}
	problem = model.Problem{
		Project: problem.Project, Name: problem.Name, Kind: problem.Kind, Limits: problem.Limits, Checker: problem.Checker,
		Solutions: problem.Solutions,
	}
	r, err := Build(ctx, e, &problem, game.TimeFactor)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if t := r.CompileError(); t != nil {
		game.Show(t)
		return t, nil
	}
	var moves recording
	job := r.jobs[solution]
	job.Limits.Wall = grade.PlayingTime
	job.Player = &grade.Player{Moves: io.TeeReader(game.Moves, &moves), Output: game.Output, Log: game.Log}
	game.OnStart()
	t, err := r.Judge(ctx, nil)
	if err != nil {
		return nil, err
	}
	t.Played = true
	// A crash is looked into on the same moves.
	t.Case.Input = moves.content()
	game.Show(t)
	r.Finish(ctx, t, nil, game.OnEvent)
	return t, nil
}

// A recording keeps what is written to it, and may be read meanwhile.
type recording struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (r *recording) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.buffer.Write(data)
}

func (r *recording) content() model.Bytes {
	r.mu.Lock()
	defer r.mu.Unlock()
	return bytes.Clone(r.buffer.Bytes())
}
