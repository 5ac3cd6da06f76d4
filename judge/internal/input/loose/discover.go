package loose

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/language/cargo"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A finder looks for the cases of loose files. It remembers what it has read, since a folder may hold thousands.
type finder struct {
	Target
	hasFolder bool             // among the names that the user gave
	isOwned   func(Found) bool // by a manifest's problem
	// judged holds the stems of the files that the run may judge, by folder.
	judged   map[string]map[string]bool
	titles   map[string]bool // of the problems so far
	listings map[string]*listing
	mentions map[string][]string // by each file
}

// A listing is what one folder holds.
type listing struct {
	sources, scripts []string // paths
	stems            map[string]bool
	sidecars         map[string]string // by stem
	cph              []string          // the names in .cph
	indexes          map[indexKey]*ownerIndex
	mentioners       map[string][]string // the sources that name a file, by its name in lower case; nil until it is needed
}

type indexKey struct {
	// isSource is false for an executable, say. The other files that are judged then count as sources too.
	isSource  bool
	inContest bool
}

func (f *finder) namesIn(dir string) (names []string) {
	entries, _ := fs.ReadDir(f.FS, dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (f *finder) listingOf(dir string) *listing {
	if known := f.listings[dir]; known != nil {
		return known
	}
	l := &listing{stems: map[string]bool{}, sidecars: map[string]string{}, indexes: map[indexKey]*ownerIndex{}}
	l.cph = f.namesIn(path.Join(dir, ".cph"))
	for _, name := range append(f.namesIn(dir), ".vscode/tasks.json") {
		lower := strings.ToLower(name)
		stem, isSidecar := strings.CutSuffix(lower, model.SidecarSuffix)
		switch {
		case isSidecar:
			l.sidecars[stem] = cmp.Or(l.sidecars[stem], path.Join(dir, name))
		case f.Languages.OfFile(name) != nil:
			l.sources = append(l.sources, path.Join(dir, name))
			l.stems[stemOf(name)] = true
		case slices.Contains(scriptEndings, path.Ext(lower)), slices.Contains(scriptEndings, lower):
			l.scripts = append(l.scripts, path.Join(dir, name))
		}
	}
	f.listings[dir] = l
	return l
}

func (f *finder) indexFor(file string) *ownerIndex {
	dir, stem := path.Dir(file), stemOf(file)
	l := f.listingOf(dir)
	key := indexKey{isSource: l.stems[stem], inContest: isLetter(stem)}
	if l.indexes[key] == nil {
		stems := maps.Clone(l.stems)
		if !key.isSource {
			maps.Copy(stems, f.judged[dir])
		}
		namesFolder := func(name string) bool {
			isProblemLetter := key.inContest && len(name) == 1 && isLetter(name)
			return stems[name] || isProblemLetter
		}
		isJudged := func(stem string) bool { return f.judged[dir][stem] }
		l.indexes[key] = newOwnerIndex(archive.Beside(f.FS, dir, namesFolder), stems, key.inContest, isJudged)
	}
	return l.indexes[key]
}

// willJudge notes files whose cases are not left out, whichever other file they lie beside.
func (f *finder) willJudge(files []string) {
	for _, file := range files {
		inProject, err := f.PathOf(file)
		if err != nil || disk.IsFolder(file) {
			continue
		}
		dir := path.Dir(inProject)
		if f.judged[dir] == nil {
			f.judged[dir] = map[string]bool{}
		}
		f.judged[dir][stemOf(inProject)] = true
	}
}

func (f *finder) readText(file string) string {
	opened, err := f.FS.Open(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	content, _ := io.ReadAll(io.LimitReader(opened, model.MB))
	if decoded, err := text.Decode(content); err == nil {
		content = decoded
	}
	return string(content)
}

func (f *finder) mentionsOf(file string) []string {
	if _, known := f.mentions[file]; !known {
		f.mentions[file] = archive.Mentions(f.readText(file))
	}
	return f.mentions[file]
}

func (f *finder) find(source model.Source) Found {
	file := source.Path
	index := f.indexFor(file)
	suite, fault := manifest.ReadCPH(disk.Dir(f.Dir), file, f.listingOf(path.Dir(file)).cph)
	if suite == nil {
		suite, fault = manifest.ReadCompete(disk.Dir(f.Dir), file)
	}
	found := index.casesOf(file)
	found.Sidecar = f.sidecarOf(found)
	f.dropRivals(&found)
	found.Suite = suite
	found.Fault = fault
	hasRivals := len(index.stems) > 1
	if suite != nil && hasRivals && found.owner == "" {
		// Cases that are named for no solution may be for any of the others.
		found.Others = append(found.Others, found.Inputs...)
		found.Inputs = nil
	}

	builder := build.Builder{Project: &model.Project{Dir: f.Dir, Grants: f.Grants}}
	found.parts, _, _ = builder.Files(&source)
	var mentions []string
	for _, part := range found.parts {
		mentions = append(mentions, f.mentionsOf(part)...)
	}
	found.files = archive.PossibleFiles(mentions)
	f.setScratchAside(&found, index)
	for _, input := range found.Inputs {
		if c := index.cases[index.byPath[input]]; c.IsPlain && c.Answer != "" {
			found.answers = append(found.answers, c.Answer)
		}
	}
	return found
}

// setScratchAside takes away the cases whose answer may be only what some program printed last, as output.txt is under a
// template that redirects stdout. Those, and an input.txt without an answer, may hold any problem's input, so they are
// run only if the file has no other case.
func (f *finder) setScratchAside(found *Found, index *ownerIndex) {
	found.Inputs = slices.DeleteFunc(found.Inputs, func(input string) bool {
		c := index.cases[index.byPath[input]]
		if c.Answer == "" {
			return false
		}
		writer := f.writerOf(c, found)
		info, err := fs.Stat(f.FS, c.Answer)
		switch {
		case writer != "":
			found.Written = append(found.Written, Written{Answer: c.Answer, By: writer, Safe: archive.SaferName(c.Answer)})
		case err == nil && info.Size() == 0 && c.Name == "input":
		default:
			return false
		}
		found.Scratch = append(found.Scratch, c.Path)
		return true
	})
	if found.HasCases() {
		return
	}
	for _, input := range found.Scratch {
		found.unanswered = append(found.unanswered, index.cases[index.byPath[input]])
	}
}

// writerOf names a file that may have written a case's answer, or is "". A solution is not the only suspect: so is another
// that shares the case, and a script that redirects the output.
func (f *finder) writerOf(c archive.Loose, found *Found) string {
	dir := path.Dir(found.File)
	answer := strings.ToLower(strings.TrimPrefix(c.Answer, dir+"/"))
	isAnswer := func(mention string) bool { return strings.HasSuffix("/"+strings.ToLower(mention), "/"+answer) }
	suspects := slices.Clone(found.parts)
	var scripts []string
	if c.Name == "input" || strings.EqualFold(c.Name, found.owner) {
		scripts = f.listingOf(dir).scripts
		for _, source := range f.mentionersOf(dir, path.Base(answer)) {
			if c.Name == "input" || !isHelper(source) {
				suspects = append(suspects, source)
			}
		}
	}
	for _, suspect := range suspects {
		if slices.ContainsFunc(f.mentionsOf(suspect), isAnswer) {
			return suspect
		}
	}
	for _, script := range scripts {
		redirection := regexp.MustCompile(`(?i)>\s*(\S*[/\\"'])?` + regexp.QuoteMeta(text.Valid(answer)) + `\b`)
		if redirection.MatchString(f.readText(script)) {
			return script
		}
	}
	return ""
}

func (f *finder) mentionersOf(dir, name string) []string {
	l := f.listingOf(dir)
	if l.mentioners == nil {
		l.mentioners = map[string][]string{}
		for _, source := range l.sources {
			for _, mention := range f.mentionsOf(source) {
				base := strings.ToLower(path.Base(mention))
				l.mentioners[base] = append(l.mentioners[base], source)
			}
		}
	}
	return l.mentioners[name]
}

var scriptEndings = strings.Fields(".sh .bat .ps1 .sublime-build makefile justfile .vscode/tasks.json")

// builtFrom finds the source of an executable that Cargo built, or is nil. The program's own name does not tell:
// cargo-compete builds abc100-a from src/bin/a.rs.
func (f *finder) builtFrom(executable model.Source) *model.Source {
	isNoMain := func(name string) bool { return !text.Pattern(`/src/(?:main|bin/[^/]+)\.rs\z`).MatchString(name) }
	mains := slices.DeleteFunc(cargo.SourcesOf(disk.Dir(f.Dir).Path(executable.Path)), isNoMain)
	if len(mains) != 1 {
		return nil
	}
	file, err := f.PathOf(mains[0])
	if err != nil {
		return nil
	}
	source := model.Source{Name: file, FS: f.FS, Path: file, Language: f.Languages.OfFile(file)}
	if source.Language == nil {
		return nil
	}
	return &source
}
