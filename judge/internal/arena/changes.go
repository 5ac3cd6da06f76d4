package arena

import (
	"context"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
)

// problemChanges are the reasons why an old submission's verdicts may no longer hold.
type problemChanges struct {
	// Cases were edited or removed.
	Cases []string `json:"cases"`
	Added int      `json:"added"`
	// Terms says that the limits or the way of checking are different.
	Terms bool `json:"terms"`
}

// changesSince compares a problem with what a submission's report says of it.
func (s *Server) changesSince(served Project, stored *model.ProblemInfo) problemChanges {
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
			(now.CustomChecker == nil) != (stored.CustomChecker == nil) || (now.Interactor == nil) != (stored.Interactor == nil)
	}
	for _, c := range stored.Cases {
		// The report of a cancelled run has no hashes.
		if hash, exists := hashes[c.Name]; !exists || c.Hash != "" && c.Hash != hash {
			changes.Cases = append(changes.Cases, c.Name)
		}
		delete(hashes, c.Name)
	}
	changes.Added = len(hashes)
	return changes
}
