package build

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// readSources reads a solution's file or folder, its grader and its includes into the plan. size is the total of the
// solution's own files; if that is over the limit, nothing is read.
func (b *Builder) readSources(p *plan, src *model.Source) (size int64, withheld []string, err error) {
	src = b.WithLibraries(src)
	main := path.Join(src.Path, src.Entry)
	own, err := ownFiles(src)
	if err != nil {
		return 0, nil, err
	}
	for _, name := range own {
		info, err := fs.Stat(src.FS, name)
		if err != nil {
			return 0, nil, err
		}
		size += info.Size()
	}
	if size > p.limits.Source {
		return size, nil, nil
	}

	support := p.support()
	extensions := p.language.Extensions
	isSource := func(name string) bool { return slices.Contains(extensions, path.Ext(name)) }
	p.extension = path.Ext(main)
	isImportable := isSource(main) && !slices.Contains(support.Unimportable, p.extension)
	if len(extensions) > 0 && !isImportable {
		p.extension = extensions[0]
	}
	files := map[string][]byte{}
	add := func(name string, from model.File) (err error) {
		if isSource(name) || name == main {
			files[name], err = readSource(from.FS, from.Path)
		} else {
			files[name], err = fs.ReadFile(from.FS, from.Path)
		}
		return err
	}
	for _, name := range own {
		if err := add(name, model.File{FS: src.FS, Path: name}); err != nil {
			return 0, nil, err
		}
	}
	p.source = files[main]
	beside := func(name string) string { return path.Join(path.Dir(main), name) }
	var grader []string
	p.data = map[string][]byte{}
	for _, file := range src.Grader {
		name := beside(path.Base(file.Path))
		if err := add(name, file); err != nil {
			return 0, nil, fmt.Errorf("its grader's %s: %w", file.Path, disk.Reason(err))
		}
		if !isSource(name) {
			p.data[path.Base(name)] = files[name]
		}
		// A single-file solution is renamed for the build, so it cannot clash with a grader's file. In a folder, a grader's
		// file with the entry's name replaces the entry.
		if name == main && src.Entry != "" {
			p.source = files[main]
		} else {
			grader = append(grader, name)
		}
	}
	withheld = b.addIncludes(src, main, files)

	together := support.CompiledTogether
	mayBeImported := !together && len(own)+len(grader) != 1
	if !slices.Contains(grader, main) && !mayBeImported {
		delete(files, main)
	}
	if imported := beside("solution" + p.extension); len(grader) > 0 && !together && files[imported] == nil {
		files[imported] = p.source
	}
	names := slices.Collect(maps.Keys(files))
	libraries := librariesInUse(src.Libraries, names)
	home, within := layOut(main, append(names, libraries...))
	p.home = home
	for _, library := range libraries {
		p.libraries = append(p.libraries, within(library))
	}
	p.includes = map[string][]byte{}
	for name, content := range files {
		p.includes[within(name)] = content
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(own, grader)))) {
		content, kept := files[name]
		if kept && isSource(name) {
			staged := path.Join(sourceDir, within(name))
			support.AddCompanion(&p.parts, language.Companion{
				Path: staged, Content: content, OfGrader: slices.Contains(grader, name), Beside: path.Dir(staged) == p.staged(""),
			})
		}
	}
	p.hooks.Source = p.source
	p.hooks.Includes = p.includes
	return size, withheld, nil
}

// ownFiles lists a solution's file, or those of its folder.
func ownFiles(src *model.Source) ([]string, error) {
	if src.Entry == "" {
		return append([]string{src.Path}, src.Helpers...), nil
	}
	if len(src.Helpers) > 0 {
		return src.Helpers, nil
	}
	return FolderFiles(src.FS, src.Path)
}

const maxFolderFiles = 2000

// FolderFiles lists the files of a solution that is a folder. It follows no
// link, since one could lead to an answer.
func FolderFiles(fsys fs.FS, dir string) ([]string, error) {
	entries, err := fs.ReadDir(fsys, dir)
	var files []string
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case err != nil, strings.HasPrefix(entry.Name(), "."), entry.Name() == "__pycache__", entry.Name() == "__MACOSX":
		case entry.IsDir():
			var inner []string
			inner, err = FolderFiles(fsys, name)
			files = append(files, inner...)
		case entry.Type().IsRegular():
			files = append(files, name)
		default:
			err = fmt.Errorf("%s is a link or a device; put a copy of the file there", name)
		}
		if len(files) > maxFolderFiles {
			return nil, fmt.Errorf("it holds more than %d files; leave only the program's", maxFolderFiles)
		}
	}
	return files, err
}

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
		// A library's shared template may hold main, and is bundled before it is submitted.
		isHeader := strings.HasPrefix(path.Ext(name), ".h")
		if notes == nil && !isHeader {
			notes = []string{fmt.Sprintf("its %s comes from another file, %s", what, text.Valid(name))}
		}
	}
	return notes
}

// IsProgram reports whether head is the start of an executable or of a script with a #! line.
func IsProgram(head []byte) bool {
	return language.IsExecutable(head) || bytes.HasPrefix(head, []byte("#!"))
}

// declaredSize is the total size in memory of an ELF file's segments, including pages that the program never touches.
func declaredSize(content []byte) int64 {
	f, err := elf.NewFile(bytes.NewReader(content))
	if err != nil {
		return 0
	}
	var size int64
	for _, segment := range f.Progs {
		if segment.Type == elf.PT_LOAD {
			size += int64(segment.Memsz)
		}
	}
	return size
}
