package archive

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// maxFolderDepth ends a walk through a loop of symbolic links.
const maxFolderDepth = 16

// loadFolder takes the pairs and .jsonl files in a folder, at any depth.
func (l *loader) loadFolder(from *origin, dir, holder string) {
	var files []string
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		entries, err := fs.ReadDir(from.fsys, dir)
		if err != nil {
			l.failf(from.prefix+dir, 0, "cannot read the folder: %v", Reason(err))
		}
		for _, entry := range entries {
			name, isDir := path.Join(dir, entry.Name()), entry.IsDir()
			if entry.Type()&fs.ModeSymlink != 0 {
				info, err := fs.Stat(from.fsys, name)
				isDir = err == nil && info.IsDir()
			}
			switch {
			case isLitter(entry.Name()):
			case !isDir:
				files = append(files, name)
			case depth < maxFolderDepth && len(l.faults) < 1000:
				walk(name, depth+1)
			default:
				l.failf(from.prefix+name, 0, "folders nest more than %d deep; look for a link that leads back up", maxFolderDepth)
			}
		}
	}
	walk(dir, 0)
	l.pair(from, files, dir, holder)
	slices.SortFunc(files, compareNaturally)
	for _, name := range files {
		if strings.EqualFold(path.Ext(name), ".jsonl") {
			l.loadLines(from, name)
		}
	}
}

func (l *loader) loadZip(name string) {
	archive, err := OpenZip(l.project.fsys, name)
	if err != nil {
		l.failf(name, 0, "cannot read the zip: %v", err)
		return
	}
	l.loadFolder(&origin{archive, name + "/"}, ".", stem(name))
}

// loadLoose takes inputs that were named one by one or by a glob, and finds
// their answers beside them.
func (l *loader) loadLoose(source Source, names []string) {
	listed := map[string]bool{}
	for _, name := range names {
		if listed[name] = true; roleOf(name) == other && len(source.Paths) == 1 {
			l.failf(source.File, source.Line, "%s is not a file of cases; name a folder, a .zip, a .jsonl or a .in file", name)
		}
	}
	inputs, dirs := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		if roleOf(name) == input {
			inputs[stem(name)], dirs[path.Dir(name)] = true, true
		}
	}
	for dir := range dirs {
		entries, _ := fs.ReadDir(l.project.fsys, dir)
		for _, entry := range entries {
			if name := path.Join(dir, entry.Name()); roleOf(name) == answer && inputs[stem(name)] && !listed[name] {
				names = append(names, name)
			}
		}
	}
	l.pair(l.project, names, source.Base, source.Base)
}

type role int

const (
	other role = iota
	input
	answer
)

func roleOf(name string) role {
	switch strings.ToLower(path.Ext(name)) {
	case ".in":
		return input
	case ".ans", ".out":
		return answer
	}
	return other
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// pair makes a case of each input and its answer, named by its path from base.
func (l *loader) pair(from *origin, files []string, base, holder string) {
	type pair struct{ input, answer string }
	pairs := map[string]*pair{}
	var stems []string
	for _, name := range files {
		role := roleOf(name)
		if role == other {
			// Windows editors add this extension, and Explorer hides it.
			if strings.EqualFold(path.Ext(name), ".txt") && roleOf(stem(name)) == input {
				l.failf(from.prefix+name, 0, "this looks like an input, but would not be judged; rename it to %s", path.Base(stem(name)))
			}
			continue
		}
		p := pairs[stem(name)]
		if p == nil {
			p = &pair{}
			pairs[stem(name)], stems = p, append(stems, stem(name))
		}
		slot := &p.answer
		if role == input {
			slot = &p.input
		}
		switch {
		case strings.EqualFold(path.Ext(*slot), path.Ext(name)):
			l.failf(from.prefix+name, 0, "%s is there too; remove one", path.Base(*slot))
		case !strings.EqualFold(path.Ext(*slot), ".ans"): // beside a .ans, a .out is some program's output
			*slot = name
		}
	}
	if l.sig != nil && len(stems) > 0 {
		l.failf(from.prefix+base, 0, "it holds stdin/stdout cases, but the problem has a signature; "+
			`write the cases in a .jsonl file as {"args": [...], "expected": ...}, or remove the signature`)
		return
	}
	slices.SortFunc(stems, compareNaturally)
	for _, s := range stems {
		switch p := pairs[s]; {
		case p.answer == "" && !l.answerOptional:
			l.failf(from.prefix+p.input, 0, "this input has no answer; add %[1]s.ans or %[1]s.out beside it", path.Base(s))
		case p.input == "" && path.Base(p.answer) == "a.out": // a compiler's
		case p.input == "":
			l.failf(from.prefix+p.answer, 0, "this answer has no input; add %s.in beside it, or remove it", path.Base(s))
		default:
			name := text.Valid(strings.TrimPrefix(s, strings.TrimSuffix(base, "/")+"/"))
			c := model.Case{Name: name, Input: &fileBlob{from: from, path: p.input}, Answer: memoryBlob(nil)}
			if p.answer != "" {
				c.Answer = &fileBlob{from: from, path: p.answer}
			}
			l.cases = append(l.cases, found{c, holder, from.prefix + p.input, 0})
		}
	}
}
