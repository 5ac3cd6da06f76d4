package build

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
)

// noteHiddenInclude returns a note if the compiler could not find a file that does exist outside the sandbox.
func (b *Builder) noteHiddenInclude(p *plan, src *model.Source, log string) []string {
	rule := p.support().Includes
	dir, onDisk := src.FS.(disk.Dir)
	if rule == nil || rule.Missing == "" || !onDisk {
		return nil
	}
	groups := regexp.MustCompile(rule.Missing).FindStringSubmatch(log)
	if groups == nil {
		return nil
	}
	name := groups[1]
	isFile := func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && info.Mode().IsRegular()
	}
	isSolution := func(file string) bool {
		return b.Project.IsSolution != nil && b.Project.IsSolution(disk.RealPath(file))
	}
	const hidden = "%s exists, but the sandbox hides it; "
	grant := func(file string) []string {
		return []string{fmt.Sprintf(hidden+"add this to judge.yaml: sandbox: {read: [%q]}", b.shown(file), b.shown(file))}
	}
	if path.IsAbs(name) && isFile(name) {
		return grant(name)
	}
	home := filepath.Dir(dir.Path(path.Join(src.Path, src.Entry)))
	for _, folder := range append([]string{home}, LibraryFolders(b.Project, p.language)...) {
		file := filepath.Join(folder, name)
		if isFile(file) && !isSolution(file) {
			return []string{fmt.Sprintf(hidden+"only headers are copied, and this could be a case; give it an extension such as %s",
				b.shown(file), strings.Fields(rule.Extensions)[0])}
		}
	}
	for _, folder := range append(searchVariableFolders(rule), likelyLibraries(home)...) {
		if file := filepath.Join(folder, name); isFile(file) && filepath.Clean(folder) != home {
			return []string{fmt.Sprintf(hidden+"add this to judge.yaml: include: [%q]", b.shown(file), b.shown(folder))}
		}
	}
	return nil
}

// likelyLibraries lists the folders above a source's, and the folders in those, nearest first.
func likelyLibraries(home string) (folders []string) {
	const levels = 4
	for range levels {
		folders = append(folders, home)
		entries, _ := os.ReadDir(home)
		for _, entry := range entries {
			folders = append(folders, filepath.Join(home, entry.Name()))
		}
		home = filepath.Dir(home)
	}
	return folders
}

// shown formats an absolute path for a manifest: relative to the project's folder, if it is inside that.
func (b *Builder) shown(name string) string {
	if relative, err := filepath.Rel(b.Project.Dir, name); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return name
}

// Reports, results and kept outputs hold answers. No command line names those of earlier runs, so they are known by their content.

// outputMarks match the start of each kind of file that Gavel writes, by its extension.
var outputMarks = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		".json":  text.Pattern(`\A\s*\{\s*"version":\s*\d+,\s*"ok":`),
		".jsonl": text.Pattern(`\A\{.*"task_id":.*"(?:completion|solution|verdict)":`),
		".md":    text.Pattern(`\A<!-- gavel `),
		".xml":   text.Pattern(`<testsuites name="gavel"`),
		".html":  text.Pattern(`<meta name="generator" content="gavel">`),
	}
})

// earlierOutputs lists the real paths of Gavel's own outputs in some folders. It does not open the files that are known to be hidden.
func earlierOutputs(folders, hidden []string) (outputs []string) {
	known := newMask(hidden)
	for _, folder := range folders {
		filepath.WalkDir(disk.RealPath(folder), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil, known.hidden[path]:
			case entry.Name() == model.OutputMark:
				outputs = append(outputs, filepath.Dir(path))
			case entry.Type().IsRegular() && isOutput(path):
				outputs = append(outputs, path)
			}
			return nil
		})
	}
	return outputs
}

func isOutput(path string) bool {
	mark := outputMarks()[filepath.Ext(path)]
	if mark == nil {
		return false
	}
	const enough = 16 << 10
	head := disk.Head(disk.Dir("."), path, enough)
	return mark.Match(bytes.TrimPrefix(head, []byte("\ufeff")))
}
