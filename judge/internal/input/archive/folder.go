package archive

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// maxFolderDepth ends a walk through a loop of symbolic links.
const maxFolderDepth = 16

// walk appends the files in a folder, at any depth.
func (l *loader) walk(files []string, from *origin, dir string, depth int) []string {
	entries, err := fs.ReadDir(from.fsys, dir)
	if err != nil {
		l.failf(from.prefix+dir, 0, "cannot read the folder: %v", disk.Reason(err))
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == model.OutputMark }) {
		return files
	}
	files = slices.Grow(files, len(entries))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		var brokenLink error
		if entry.Type()&fs.ModeSymlink != 0 {
			_, brokenLink = fs.Stat(from.fsys, name)
		}
		switch {
		case disk.IsJunkFile(entry.Name()):
		case errors.Is(brokenLink, fs.ErrNotExist):
			l.failf(from.prefix+name, 0, "this link leads nowhere, so cases may be missing; mend it, or remove it")
		case brokenLink != nil:
			l.failf(from.prefix+name, 0, "cannot read it: %v", disk.Reason(brokenLink))
		case hasExtension(name, ".gz") || hasExtension(name, ".xz") || hasExtension(name, ".bz2") || hasExtension(name, ".zst"):
			l.failf(from.prefix+name, 0, "a compressed file cannot be judged; unpack it, or move it out of the cases")
		case !isFolder(from.fsys, name, entry):
			files = append(files, name)
		case isAttachment(from.fsys, name):
		case depth < maxFolderDepth && len(l.faults) < 1000:
			files = l.walk(files, from, name, depth+1)
		default:
			l.failf(from.prefix+name, 0, "folders nest more than %d deep; look for a link that leads back up", maxFolderDepth)
		}
	}
	return files
}

func isFolder(fsys fs.FS, name string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}

// isAttachment recognises the 1.files beside 1.in of an ICPC package, whose
// files may be called anything.
func isAttachment(fsys fs.FS, dir string) bool {
	owner, ok := strings.CutSuffix(dir, ".files")
	if !ok {
		return false
	}
	_, err := fs.Stat(fsys, owner+".in")
	return err == nil
}

// listFolder returns the paths of what lies in dir itself, without junk files.
func listFolder(fsys fs.FS, dir string) (files, folders []string) {
	entries, _ := fs.ReadDir(fsys, dir)
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); isFolder(fsys, name, entry) {
			folders = append(folders, name)
		} else if !disk.IsJunkFile(entry.Name()) {
			files = append(files, name)
		}
	}
	return files, folders
}

// isBundle recognises a file that holds many cases.
func isBundle(name string) bool { return hasExtension(name, ".jsonl") || hasExtension(name, ".zip") }

func bundlesAmong(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !isBundle(name) })
}

// loadFolder takes the pairs, .jsonl files and zips in a folder, at any depth. The
// folders beside it are read only if it lacks answers.
func (l *loader) loadFolder(from *origin, dir, holder string, beside []string) {
	files := l.walk(nil, from, dir, 0)
	bundles := bundlesAmong(files)
	paired := pairFiles(files, dir, nil)
	if len(beside) > 0 && paired.lacksAnswers() {
		for _, answers := range beside {
			files = l.walk(files, from, answers, 0)
		}
		paired = pairFiles(files, dir, nil)
	}
	l.addPairs(from, paired, holder)
	slices.SortFunc(bundles, text.CompareNaturally)
	for _, name := range bundles {
		switch {
		case !hasExtension(name, ".zip"):
			l.loadLines(from, name)
		case from == l.project:
			l.loadZip(name)
		default:
			l.failf(from.prefix+name, 0, "a zip inside a zip cannot be judged; unpack the outer one")
		}
	}
}

// IsInputFolder reports whether a folder's name is one such as in or input.
func IsInputFolder(name string) bool { return roleOfWord(name) == input }

// InputsIn lists the inputs that lie in dir itself, with an answer or without.
func InputsIn(fsys fs.FS, dir string) (inputs []string) {
	files, _ := listFolder(fsys, dir)
	for _, c := range pairFiles(files, dir, nil).pairs {
		if c.input != "" {
			inputs = append(inputs, c.input)
		}
	}
	return inputs
}

// AnswerFolders finds the out/ and the like beside an in/.
func AnswerFolders(fsys fs.FS, dir string) (folders []string) {
	if roleOfWord(path.Base(dir)) != input {
		return nil
	}
	entries, _ := fs.ReadDir(fsys, path.Dir(dir))
	for _, entry := range entries {
		name := path.Join(path.Dir(dir), entry.Name())
		role := roleOfWord(entry.Name())
		if role != other && role != input && isFolder(fsys, name, entry) {
			folders = append(folders, name)
		}
	}
	return folders
}

// holdsAnswersFor reports whether dir is the out/ of an in/ among paths, which
// will fetch its answers itself.
func holdsAnswersFor(fsys fs.FS, dir string, paths []string) bool {
	return roleOfWord(path.Base(dir)) != other && slices.ContainsFunc(paths, func(inputs string) bool {
		return path.Dir(inputs) == path.Dir(dir) && slices.Contains(AnswerFolders(fsys, inputs), dir) &&
			!holdsWholeCases(fsys, dir)
	})
}

func holdsWholeCases(fsys fs.FS, dir string) bool {
	files := new(loader).walk(nil, &origin{fsys: fsys}, dir, 0)
	return slices.ContainsFunc(files, func(name string) bool { return hasExtension(name, ".jsonl") }) ||
		slices.ContainsFunc(pairFiles(files, dir, nil).pairs, func(p pair) bool { return p.input != "" && p.output+p.answer != "" })
}

func (l *loader) loadZip(name string) {
	archive, err := OpenZip(l.project.fsys, name)
	if err != nil {
		l.failf(name, 0, "cannot read the zip: %v", err)
		return
	}
	l.loadFolder(&origin{archive, name + "/"}, ".", stem(name), nil)
}

// loadLoose takes inputs that were named one by one or by a glob, and finds
// their answers where the layout puts them.
func (l *loader) loadLoose(source Source, names []string) {
	listed := make(map[string]bool, len(names))
	dirs := map[string]bool{}
	for _, name := range names {
		dir, _ := path.Split(name)
		listed[name] = true
		dirs[dir] = true
	}
	if len(source.Answers) == len(names) {
		paired := pairFiles(slices.Concat(names, source.Answers), source.Base, listed)
		if len(paired.pairs) == len(names) && !paired.lacksAnswers() {
			l.addPairs(l.project, paired, source.Base)
			return
		}
	}
	for _, dir := range slices.Collect(maps.Keys(dirs)) {
		if f := newFolder(dir, path.Dir(source.Base)); f.role == input {
			for _, answers := range AnswerFolders(l.project.fsys, f.above+f.word) {
				dirs[answers+f.below] = true
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		entries, _ := fs.ReadDir(l.project.fsys, path.Clean(dir))
		for _, entry := range entries {
			if name := dir + entry.Name(); !listed[name] && !entry.IsDir() && !disk.IsJunkFile(entry.Name()) {
				names = append(names, name)
			}
		}
	}
	paired := pairFiles(names, source.Base, listed)
	if len(source.Paths) == 1 && len(listed) == 1 && len(paired.pairs) == 0 {
		l.failf(source.File, source.Line, "%s is not a file of cases; name a folder, a .zip, a .jsonl or a .in file", names[0])
	}
	l.addPairs(l.project, paired, source.Base)
}
