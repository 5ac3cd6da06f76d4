package build

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A solution may include a source file. If its entry point is in that file, the solution would not compile when
// submitted alone, so the user is told.

// borrowedEntry returns a note if a solution's main, or the class of a class problem, is in a file that it includes.
func (p *plan) borrowedEntry(src *model.Source) []string {
	rule := p.support().Entry
	if rule == nil || len(p.includes) == 0 || len(src.Grader) > 0 {
		return nil
	}
	what, pattern := p.kind().Entry(rule)
	ignored := regexp.MustCompile(rule.Ignored)
	entry := regexp.MustCompile(pattern)
	hasEntry := func(source []byte) bool { return entry.Match(ignored.ReplaceAll(source, []byte(" "))) }
	if hasEntry(p.source) {
		return nil
	}
	var notes []string
	for _, staged := range slices.Sorted(maps.Keys(p.includes)) {
		if !hasEntry(p.includes[staged]) {
			continue
		}
		name := path.Clean(p.userRoot() + staged)
		if disk.Contains(path.Clean(cmp.Or(src.FileName, src.Name)), name) {
			return nil // The file is part of a solution that is a folder.
		}
		if notes == nil {
			notes = []string{fmt.Sprintf("its %s comes from another file, %s", what, text.Valid(name))}
		}
	}
	return notes
}
