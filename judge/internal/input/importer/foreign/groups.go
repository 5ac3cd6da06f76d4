package foreign

import (
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// maxTests bounds a count in the settings, before any of its files is looked for.
const maxTests = 100_000

// A test names the files of one case. Either may be "", for an empty one.
type test struct{ input, answer string }

// A group is a subtask, or a run of its tests that are worth the same.
type group struct {
	name   string // the runs of one subtask share it
	rule   string
	points float64 // under the rule sum, those of each test
	needs  []string
	tests  []test
}

// add adds a group. A manifest divides a group's points evenly, so only neighbours that are worth the same are joined.
func (r *reader) add(g group) {
	if len(g.tests) == 0 {
		return
	}
	if len(r.groups) > 0 && g.rule == "sum" {
		last := &r.groups[len(r.groups)-1]
		if last.name == g.name && last.rule == g.rule && last.points == g.points {
			last.tests = append(last.tests, g.tests...)
			return
		}
	}
	r.groups = append(r.groups, g)
}

func subtask(number int) string { return fmt.Sprint("subtask", number) }

func subtasks(numbers []int) (names []string) {
	for _, number := range numbers {
		names = append(names, subtask(number))
	}
	return names
}

// takeGroups copies the tests of each group into a folder of its name. A test that is in two groups becomes two cases.
func (r *reader) takeGroups() error {
	folder := path.Join("cases", r.Name)
	parts := map[string][]draft.Group{}
	count := 0
	for _, g := range r.groups {
		taken := draft.Group{Name: g.name, Rule: g.rule, Points: &g.points, Needs: r.needed(g, parts)}
		if earlier := len(parts[g.name]); earlier > 0 {
			taken.Name = fmt.Sprint(g.name, "-", earlier+1)
		}
		if g.rule == "sum" {
			taken.Points = new(math.Round(g.points*float64(len(g.tests))*1e9) / 1e9)
		}
		taken.Cases = []string{taken.Name + "/*"}
		for _, t := range g.tests {
			count++
			stem := path.Join(folder, taken.Name, fmt.Sprint(count))
			for _, file := range [][2]string{{t.input, ".in"}, {t.answer, ".ans"}} {
				if err := r.takeFile(file[0], stem+file[1]); err != nil {
					return err
				}
			}
		}
		parts[g.name] = append(parts[g.name], taken)
		r.Groups = append(r.Groups, taken)
	}
	if count > 0 {
		r.Cases = []draft.Cases{{Path: folder}}
	}
	return nil
}

// needed names the parts of the subtasks on which g depends.
func (r *reader) needed(g group, parts map[string][]draft.Group) (names []string) {
	for _, need := range g.needs {
		if parts[need] == nil {
			r.Unresolvedf("%s depends on %s, which is no earlier group; set the order and the `needs` of `groups`", g.name, need)
		}
		for _, part := range parts[need] {
			names = append(names, part.Name)
			if part.Rule != "all" && r.Checker.FullScore+r.Interactor.FullScore > 0 {
				r.Unresolvedf("%s earns in full after a partial score in %s; if the checker gives any, change `groups`", g.name, need)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *reader) takeFile(name, target string) error {
	file := draft.File{Path: target}
	switch {
	case name == "":
	case r.has(name):
		file.FS = r.fsys
		file.From = r.path(name)
	case r.isZipped(name):
		file.FS = r.zip
		file.From = name
	default:
		return model.Faultf(r.file, 0, "the problem needs %s, which is missing; add it, or generate it first", name)
	}
	r.Files = append(r.Files, file)
	return nil
}

func (r *reader) isZipped(name string) bool {
	if r.zip == nil {
		return false
	}
	_, err := fs.Stat(r.zip, name)
	return err == nil
}
