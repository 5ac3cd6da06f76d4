package loose

import (
	"io"
	"io/fs"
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

// A finder looks for the cases of loose files. It remembers what it has read, since a folder may hold hundreds.
type finder struct {
	Target
	hasFolder bool                // among the names that the user gave
	isOwned   func(Found) bool    // by a manifest's problem
	names     map[string][]string // of each folder's entries
	mentions  map[string][]string // by each file
}

func (f *finder) namesIn(dir string) []string {
	if _, known := f.names[dir]; !known {
		entries, _ := fs.ReadDir(f.FS, dir)
		for _, entry := range entries {
			f.names[dir] = append(f.names[dir], entry.Name())
		}
	}
	return f.names[dir]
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
	dir := path.Dir(file)
	stems := []string{stemOf(file)}
	for _, name := range f.namesIn(dir) {
		if f.Languages.OfFile(name) != nil {
			stems = append(stems, stemOf(name))
		}
	}
	folders := stems
	if isLetter(stems[0]) {
		folders = slices.Concat(stems, strings.Split("abcdefghijklmnopqrstuvwxyz", ""))
	}
	cases := archive.Beside(f.FS, dir, folders)
	suite, fault := manifest.ReadCPH(disk.Dir(f.Dir), file)
	if suite == nil {
		suite, fault = manifest.ReadCompete(disk.Dir(f.Dir), file)
	}
	found := f.withoutRivals(casesOfFile(file, stems, cases))
	found.Suite = suite
	found.Fault = fault
	hasRivals := slices.ContainsFunc(stems, func(stem string) bool { return stem != stems[0] })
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
	f.setScratchAside(&found, cases)
	return found
}

// setScratchAside takes away the cases whose answer may be only what some program printed last, as output.txt is under a
// template that redirects stdout. Those, and an input.txt without an answer, may hold any problem's input, so they are
// run only if the file has no other case.
func (f *finder) setScratchAside(found *Found, cases []archive.Loose) {
	var scratch []archive.Loose
	for _, c := range cases {
		at := slices.Index(found.Inputs, c.Path)
		if slices.Contains(found.Scratch, c.Path) {
			scratch = append(scratch, c)
		}
		if at < 0 || c.Answer == "" {
			continue
		}
		writer := f.writerOf(c, found)
		info, err := fs.Stat(f.FS, c.Answer)
		switch {
		case writer != "":
			found.Written = append(found.Written, Written{Answer: c.Answer, By: writer, Safe: archive.SaferName(c.Answer)})
		case err == nil && info.Size() == 0 && c.Name == "input":
		default:
			continue
		}
		found.Inputs = slices.Delete(found.Inputs, at, at+1)
		found.Scratch = append(found.Scratch, c.Path)
		scratch = append(scratch, c)
	}
	if !found.HasCases() {
		found.unanswered = scratch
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
		for _, name := range append(slices.Clone(f.namesIn(dir)), ".vscode/tasks.json") {
			mayShareCase := c.Name == "input" || !isHelper(name)
			if f.Languages.OfFile(name) != nil && mayShareCase {
				suspects = append(suspects, path.Join(dir, name))
			} else if slices.Contains(scriptEndings, strings.ToLower(path.Ext(name))) || slices.Contains(scriptEndings, strings.ToLower(name)) {
				scripts = append(scripts, path.Join(dir, name))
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
