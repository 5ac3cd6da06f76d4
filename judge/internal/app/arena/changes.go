package arena

import (
	"context"
	"io/fs"
	"reflect"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
)

// problemChanges are the reasons why an old submission's verdicts may no longer hold.
type problemChanges struct {
	// Cases were edited or removed, or the report has no hash to tell by.
	Cases []string `json:"cases"`
	Added int      `json:"added"`
	// Terms says that the limits or the way of checking may be different.
	Terms bool `json:"terms"`
}

// changesSince compares a problem with what a submission's report says of it.
func (s *Server) changesSince(served Project, stored *result.ProblemInfo, since time.Time) problemChanges {
	changes := problemChanges{Cases: []string{}}
	hashes := map[string]string{}
	// If the problem cannot be read, none of its cases is known to be the same.
	if p, err := served.load(stored.Name); err == nil && s.Engine.Generate(context.Background(), p, p.Cases...) == nil {
		for _, c := range p.Cases {
			hashes[c.Name] = engine.CaseHash(c)
		}
		s.Selection.ReplaceLimits(&p.Limits)
		now := engine.Describe(p)
		changes.Terms = now.Limits != stored.Limits || now.Checker != stored.Checker ||
			!reflect.DeepEqual(now.CustomChecker, stored.CustomChecker) || !reflect.DeepEqual(now.Interactor, stored.Interactor) ||
			slices.ContainsFunc(p.JurySources(), func(jury model.Source) bool { return wasEdited(jury, since) })
	}
	for _, c := range stored.Cases {
		if hash, exists := hashes[c.Name]; !exists || c.Hash != hash {
			changes.Cases = append(changes.Cases, c.Name)
		}
		delete(hashes, c.Name)
	}
	changes.Added = len(hashes)
	return changes
}

// wasEdited goes by the files' times, since a program's hash is known only once it is built.
func wasEdited(program model.Source, since time.Time) (edited bool) {
	fs.WalkDir(program.FS, program.Path, func(name string, _ fs.DirEntry, _ error) error {
		info, err := fs.Stat(program.FS, name)
		edited = edited || err != nil || info.ModTime().After(since)
		return nil
	})
	return edited
}
