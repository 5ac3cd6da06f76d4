package importer

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

// withSource records that problems were found in p, unless a place inside it is recorded already.
func withSource(problems []draft.Problem, p place) []draft.Problem {
	for i := range problems {
		if problems[i].Source == "" {
			problems[i].Source = p.source()
		}
	}
	return problems
}

// qualifyNames renames different problems of one name after their folders: d1/A becomes d1-A.
func qualifyNames(problems []draft.Problem) error {
	for _, group := range nameClashes(problems) {
		for i, folders := range distinctFolders(group) {
			if len(folders) > 0 {
				rename(group[i], draft.SafeName(strings.Join(append(folders, group[i].Name), "-")))
			}
		}
	}
	for _, group := range nameClashes(problems) {
		group = slices.DeleteFunc(group, func(p *draft.Problem) bool { return p.LeftOut != "" })
		if len(group) > 1 {
			return fmt.Errorf("two different problems are called %s, in %s and %s; rename one, or import them into separate folders",
				group[0].Name, group[0].Source, group[1].Source)
		}
	}
	return nil
}

// nameClashes groups the problems that share a name and are not all copies of each other.
// A class problem is left alone, since its statement and its system tests are meant to be joined.
func nameClashes(problems []draft.Problem) (groups [][]*draft.Problem) {
	indexOf := map[string]int{}
	for i := range problems {
		p := &problems[i]
		if p.CasesOnly || p.Signature != "" {
			continue
		}
		if _, seen := indexOf[p.Name]; !seen {
			indexOf[p.Name] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexOf[p.Name]] = append(groups[indexOf[p.Name]], p)
	}
	return slices.DeleteFunc(groups, func(group []*draft.Problem) bool {
		return !slices.ContainsFunc(group[1:], func(p *draft.Problem) bool { return !isCopy(group[0], p) })
	})
}

func isCopy(a, b *draft.Problem) bool {
	if a.LeftOut != "" || b.LeftOut != "" {
		return a.Source == b.Source
	}
	return sameTree(entry(a), entry(b)) && slices.EqualFunc(a.Files, b.Files, func(x, y draft.File) bool {
		return x.Path == y.Path && bytes.Equal(draftContent(x), draftContent(y))
	})
}

// draftContent ignores a failure to read, which is reported when the file is copied.
func draftContent(f draft.File) []byte {
	var content bytes.Buffer
	copyFile(&content, f)
	return content.Bytes()
}

// distinctFolders splits each problem's source into folders, without the first and last ones that all of them share.
func distinctFolders(group []*draft.Problem) [][]string {
	paths := make([][]string, len(group))
	for i, p := range group {
		paths[i] = strings.Split(p.Source, "/")
	}
	startsOtherwise := func(folders []string) bool { return len(folders) == 0 || folders[0] != paths[0][0] }
	// The second pass works on the reversed paths, and restores their order.
	for range 2 {
		for !slices.ContainsFunc(paths, startsOtherwise) {
			for i := range paths {
				paths[i] = paths[i][1:]
			}
		}
		for _, folders := range paths {
			slices.Reverse(folders)
		}
	}
	return paths
}

// isQualifiedName reports whether name is that of p after those of some folders above it, as d1-A is for d1/A.
func isQualifiedName(name string, p place) bool {
	folders, ok := strings.CutSuffix(name, "-"+path.Base(p.name))
	return ok && strings.Contains(strings.ReplaceAll(path.Dir(p.source())+"/", "/", "-"), "-"+folders+"-")
}

// rename gives a problem another name, and moves its files to the folders of that name.
func rename(p *draft.Problem, name string) {
	paths := []*string{&p.Statement, &p.Checker.Path, &p.Interactor.Path}
	for i := range p.Grader {
		paths = append(paths, &p.Grader[i])
	}
	for i := range p.Cases {
		paths = append(paths, &p.Cases[i].Path)
	}
	for i := range p.Solutions {
		paths = append(paths, &p.Solutions[i].Path)
	}
	// Cases that are in the project already have no files here, and stay where they are.
	moves := map[string]string{}
	for i := range p.Files {
		top, _, _ := strings.Cut(p.Files[i].Path, "/")
		moves[path.Join(top, p.Name)] = path.Join(top, name)
		paths = append(paths, &p.Files[i].Path)
	}
	for from, to := range moves {
		for _, file := range paths {
			rest, ok := strings.CutPrefix(*file, from)
			nameEnds := rest == "" || rest[0] == '/' || rest[0] == '.'
			if ok && nameEnds {
				*file = to + rest
			}
		}
		for i, note := range p.Unresolved {
			p.Unresolved[i] = strings.ReplaceAll(note, from+"/", to+"/")
		}
	}
	p.Name = name
}
