package manifest

import "github.com/gavel/gavel/judge/internal/archive"

// CasePlaces lists real paths that between them hold all of CaseFiles, and perhaps more. It reads no case.
func (p *Problem) CasePlaces() []string {
	dir, onDisk := p.fsys.(archive.Dir)
	if !onDisk {
		return archive.Places(p.savedIn, p.savedSources())
	}
	return append(archive.Places(dir, p.sources), archive.Places(dir, []archive.Source{{GivenIn: p.JoinedFiles()}})...)
}
