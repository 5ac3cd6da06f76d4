package companion

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Place is where a problem goes. Problems are told apart by their address, so one that is sent again gets the same place.
type Place struct {
	// Name is the problem's in a manifest, or else its title.
	Name string
	// Stem is the solution's path without its extension.
	Stem string
	// Known says that the problem is there already.
	Known bool
}

// InContestFolder finds a place beside the other problems of the contest. If another problem has
// that name there, it is of another contest with the same title, which gets the next folder.
func (p *Problem) InContestFolder(fsys fs.FS) Place {
	for n := 1; ; n++ {
		stem := path.Join(numbered(p.contest(), n), p.stem())
		known := p.hasSidecar(fsys, stem)
		isTaken := exists(fsys, stem+model.SidecarSuffix) || exists(fsys, stem+"-1.in") || exists(fsys, stem+"-1.ans")
		if known || !isTaken {
			return Place{Name: p.Title, Stem: stem, Known: known}
		}
	}
}

// InProject finds a name in a project whose manifest lists some. If another problem has the usual one, the contest's is put before it.
func (p *Problem) InProject(fsys fs.FS, listed []string) Place {
	place := func(name string, known bool) Place {
		return Place{Name: name, Stem: path.Join("solutions", name, name), Known: known}
	}
	// The extension's own name may be in use from before, whatever it has lost.
	if name := draft.SafeName(p.taskClass); p.hasStatement(fsys, name) {
		return place(name, true)
	}
	name := p.name()
	for n := 1; ; n++ {
		sidecar := place(name, false).Stem
		if p.hasStatement(fsys, name) || p.hasSidecar(fsys, sidecar) {
			return place(name, true)
		}
		isListed := slices.ContainsFunc(listed, func(other string) bool { return strings.EqualFold(other, name) })
		if !isListed && !exists(fsys, path.Join("cases", name)) && !exists(fsys, sidecar+model.SidecarSuffix) {
			return place(name, false)
		}
		name = numbered(p.contest()+"-"+p.name(), n)
	}
}

func exists(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return err == nil
}

func (p *Problem) hasSidecar(fsys fs.FS, stem string) bool {
	content, _ := fs.ReadFile(fsys, stem+model.SidecarSuffix)
	mark := "url: " + strconv.Quote(p.URL)
	if p.URL == "" {
		mark = "title: " + strconv.Quote(p.Title)
	}
	return strings.Contains(string(content), mark)
}

// hasStatement looks at the title too, since one page may hold all the problems of a contest.
func (p *Problem) hasStatement(fsys fs.FS, name string) bool {
	content, _ := fs.ReadFile(fsys, statementPath(name))
	words := strings.Join(strings.Fields(string(content)), " ") + " "
	return strings.HasPrefix(words, "# "+p.Title+" ") && strings.Contains(words, strings.TrimSpace(addressLead+p.URL)+" ")
}

const addressLead = "The statement is at "

func statementPath(name string) string { return path.Join("cases", name, "statement.md") }

// Listed is the problem as an entry of a manifest.
func (p *Problem) Listed(name string) draft.Problem {
	examples := path.Join("cases", name, "examples")
	statement := fmt.Appendf(nil, "# %s\n\n%s\n\n%s%s\n", p.Title, p.Group, addressLead, p.URL)
	return draft.Problem{
		Name: name, Format: Format, Given: p.Title, Statement: statementPath(name), Limits: p.Limits,
		InputFile: p.Files.Input, OutputFile: p.Files.Output, Unhonoured: p.Unhonoured, Unresolved: p.Unresolved,
		Cases: []draft.Cases{{Path: examples, Origin: "statement"}},
		Files: append(p.exampleFiles(examples+"/"), draft.File{Path: statementPath(name), Data: statement}),
	}
}

// Beside lists the files that give the problem to a solution that no manifest lists: its examples, and its terms.
func (p *Problem) Beside(stem string) []draft.File {
	var terms strings.Builder
	section := ""
	// Go's quoted strings are YAML's too.
	fmt.Fprintf(&terms, "title: %q\nurl: %q\n", p.Title, p.URL)
	add := func(given bool, under, key, value string) {
		if !given {
			return
		}
		if under != section {
			fmt.Fprintf(&terms, "%s:\n", under)
		}
		section = under
		fmt.Fprintf(&terms, "  %s: %s\n", key, value)
	}
	add(p.Limits.Time != 0, "limits", "time", fmt.Sprintf("%dms", p.Limits.Time.Milliseconds()))
	add(p.Limits.Memory != 0, "limits", "memory", fmt.Sprintf("%dMB", p.Limits.Memory/model.MB))
	add(p.Files.Input != "", "files", "input", strconv.Quote(p.Files.Input))
	add(p.Files.Output != "", "files", "output", strconv.Quote(p.Files.Output))
	if len(p.Unresolved) > 0 {
		terms.WriteString("unresolved:\n")
	}
	for _, sentence := range p.Unresolved {
		fmt.Fprintf(&terms, "  - %q\n", sentence)
	}
	if p.Interactive {
		terms.WriteString("# It is interactive. Use --play, or name a program here:\n# interactor: {testlib: interactor.cpp}\n")
	}
	return append(p.exampleFiles(stem+"-"), draft.File{Path: stem + model.SidecarSuffix, Data: []byte(terms.String())})
}

func (p *Problem) exampleFiles(prefix string) []draft.File {
	var files []draft.File
	for i, example := range p.Examples {
		stem := prefix + strconv.Itoa(i+1)
		files = append(files,
			draft.File{Path: stem + ".ans", Data: []byte(example.Answer)},
			draft.File{Path: stem + ".in", Data: []byte(example.Input)})
	}
	return files
}

// joinWords makes a name of a text's words, in any script. It is short enough for a file's name.
func joinWords(s, separator string) string {
	const mostBytes = 100
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	name := strings.Join(strings.FieldsFunc(strings.ReplaceAll(s, "'", ""), isGap), separator)
	return strings.TrimRight(strings.ToValidUTF8(name[:min(len(name), mostBytes)], ""), separator)
}

// name is the extension's own name for the problem, unless that has lost a part of the title.
func (p *Problem) name() string {
	if p.taskClass != "" && strings.EqualFold(p.taskClass, joinWords(p.Title, "")) {
		return p.taskClass
	}
	return cmp.Or(joinWords(p.Title, "_"), "problem")
}

// label matches the letter in "A. Sum", "C1 - Sum" and "Problem B: Sum"; but not in "A + B" or "K-based Numbers".
var label = text.Pattern(`^(?:Problem )?([A-Z]\d?|Ex)(?:[.:] | - |：)`)

// stem names the problem's files in a contest's folder: by its letter, if it has one.
func (p *Problem) stem() string {
	if found := label.FindStringSubmatch(p.Title); found != nil {
		return strings.ToLower(found[1])
	}
	return p.name()
}

// contest names the folder of the problem's group, which is "JUDGE" or "JUDGE - CONTEST".
func (p *Problem) contest() string {
	group := strings.ToLower(p.Group)
	if judge, contest, _ := strings.Cut(group, " - "); strings.Contains(contest, judge) {
		group = contest
	}
	return cmp.Or(joinWords(group, "-"), "contest")
}

// numbered gives the nth name to try: name, then name-2, and so on.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return name + "-" + strconv.Itoa(n)
}
