package cli

import (
	"context"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/project"
	"github.com/gavel/gavel/judge/internal/remote"
)

// openEngine makes the engine for a plan: on this machine, or with the server's workers.
func (o judgingOptions) openEngine(
	ctx context.Context, plan *model.Plan, tell func(string),
) (e *engine.Engine, closeAll func(), err error) {
	if o.server == nil || ctx.Err() != nil {
		if err := project.CheckInstalled(plan); err != nil {
			return nil, nil, err
		}
		e, err = engine.New(o.engine)
		return e, e.Close, err
	}
	cache, err := engine.OpenCache("")
	if err != nil {
		return nil, nil, err
	}
	confined := o.engine.Sandbox == engine.SandboxRequire
	coordinator, err := remote.Coordinate(ctx, remote.Config{Server: *o.server, Wait: o.wait, Confined: confined, Cache: cache, Tell: tell})
	if err != nil {
		return nil, nil, err
	}
	o.engine.Remote = coordinator
	if e, err = engine.New(o.engine); err != nil {
		coordinator.Close()
		return nil, nil, err
	}
	return e, func() {
		coordinator.Close()
		e.Close()
	}, nil
}
