package importer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/text"
)

// caseFolders returns the folders that the import writes to and that the manifest will search for cases.
func caseFolders(p *draft.Problem) (folders []string) {
	for _, c := range p.Cases {
		folder := c.Path
		if start, rest, isGlob := strings.Cut(c.Path, "{"); isGlob {
			top, _, _ := strings.Cut(rest, "}")
			folder = start + top
		}
		fills := slices.ContainsFunc(p.Files, func(f draft.File) bool { return strings.HasPrefix(f.Path, folder+"/") })
		if fills && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// checkLeftovers refuses existing files that would be read as cases of a new problem, or in place of its
// answers.
func (im *importer) checkLeftovers(p *draft.Problem) error {
	// This matches the name of a case file in any layout: by a word such as "input", by its extension, or by being a
	// number.
	fitsLayout := text.Pattern(`(?i)(^|[^a-z])(in|input|out|output|ans|answer|expected)([^a-z]|$)|\.(a|jsonl|zip)$|(^|/)\d+$`)
	imported := map[string]bool{}
	for _, f := range p.Files {
		imported[f.Path] = true
	}
	var old []string
	for _, folder := range caseFolders(p) {
		// A folder that cannot be read fails the checks that follow.
		names, _ := draft.Walk(im.after.below, folder)
		for _, name := range names {
			if file := path.Join(folder, name); !imported[file] && path.Base(name) != "a.out" && fitsLayout.MatchString(name) {
				old = append(old, file)
			}
		}
	}
	if len(old) == 0 {
		return nil
	}
	const most = 8
	if len(old) > most {
		old = append(old[:most:most], fmt.Sprintf("and %d more", len(old)-most))
	}
	return fmt.Errorf("%s: older files would be mixed with its cases: %s; move them away, or import into another folder",
		nameAndPath(p), strings.Join(old, ", "))
}
