package suite

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/machine"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/remote"
)

// Work serves remote runs until ctx ends. manifestPath may be ""; of a manifest,
// only the languages and the grants are read.
func Work(ctx context.Context, manifestPath, name, version string, o Options) error {
	if err := o.normalize(); err != nil {
		return err
	}
	s := &Suite{Manifest: manifest.Empty(nil)}
	languages := s.Languages.All
	var err error
	if manifestPath == "" {
		s.Dir, err = realDir("")
	} else if s, err = open(manifestPath, manifest.LoadTerms); err == nil {
		languages = append(languages, s.Languages.All...)
	}
	if err != nil {
		return err
	}
	cache, err := OpenCache(o.CacheDir)
	if err != nil {
		return err
	}
	n, err := s.openSession(&o, cache)
	if err != nil {
		return fmt.Errorf("%w\na worker runs other people's code; to do without the sandbox, pass --sandbox auto", err)
	}
	defer n.close()
	host := remote.Host{Languages: languages, NewBuilder: n.builder.Afresh, Log: o.OnRemark, Info: model.Worker{
		Name: name, Version: version, Slots: cmp.Or(o.Jobs, machine.Jobs(model.DefaultLimits.Memory)), Machine: n.builder.Machine, Sandbox: n.protection,
		Warnings: ceilingWarnings(2 * model.GB),
	}}
	for range host.Info.Slots {
		host.Slots = append(host.Slots, grade.Slots{Solution: n.slot(), Jury: n.slot()})
	}
	return remote.Work(ctx, *o.Server, host)
}
