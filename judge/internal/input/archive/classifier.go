package archive

import (
	"path"
	"strings"
)

// A classifier tells whether each of a set of files is an input or an answer, where that
// depends on its folder or its neighbours.
type classifier struct {
	folders map[string]*folder // by path, with the slash that path.Split leaves
}

type folder struct {
	hasDotA bool // so files without an extension are inputs
	// For a folder such as in/ or out/, and for those inside it:
	role     role
	above    string // the path up to that folder's name,
	word     string // the name,
	below    string // and the rest, with a slash at each end
	opposite string // the name of the folder beside it that has the other role, or ""
}

// newClassifier looks for folders such as in/ only in what follows root.
func newClassifier(files []string, root string) classifier {
	c := classifier{map[string]*folder{}}
	inputs := map[string]bool{}
	answers := []string{}
	for _, file := range files {
		dir, name := path.Split(file)
		f := c.folders[dir]
		if f == nil {
			f = newFolder(dir, root)
			c.folders[dir] = f
		}
		isDotA := hasExtension(name, ".a") && !isCompilerOutput(name)
		f.hasDotA = f.hasDotA || isDotA
		if f.role == other {
			continue
		}
		if m := markOf(name); m.role == input {
			inputs[dir+m.caseName(name)] = true
		} else if m.role != other {
			answers = append(answers, dir+m.caseName(name))
		} else if hasNoExtension(name) {
			inputs[file] = true
		}
	}
	// A folder that holds both halves of a case is ordinary, whatever it is called.
	for _, key := range answers {
		if dir, _ := path.Split(key); inputs[key] {
			c.folders[dir].role = other
		}
	}
	c.matchOppositeFolders()
	return c
}

func newFolder(dir, root string) *folder {
	start := len(dir) - len(inside(dir, root))
	for end := len(dir) - 1; end > start; {
		from := strings.LastIndexByte(dir[:end], '/') + 1
		if role := roleOfWord(dir[from:end]); role != other {
			return &folder{role: role, above: dir[:from], word: dir[from:end], below: dir[end:]}
		}
		end = from - 1
	}
	return &folder{}
}

func (c classifier) matchOppositeFolders() {
	type side struct {
		above   string
		isInput bool
	}
	words := map[side]string{}
	for _, f := range c.folders {
		if at := (side{f.above, f.role == input}); f.role != other {
			words[at] = max(words[at], f.word)
		}
	}
	for _, f := range c.folders {
		f.opposite = words[side{f.above, f.role != input}]
	}
}

// classify gives a file's role, and the key that it shares with the other file
// of its case: a path, from which the case is named.
func (c classifier) classify(file string) (key string, r role) {
	dir, name := path.Split(file)
	f := c.folders[dir]
	m := markOf(name)
	switch {
	case f.decides(name, m):
		r = f.role
		if r == output && m.role == answer {
			r = answer
		}
		return f.above + f.below[1:] + nameInRoleFolder(name), r
	case m.role != other && m.isExtension(name):
		return file[:len(dir)+m.from-1], m.role
	case isNumber(name), f.hasDotA && hasNoExtension(name) && !isNeverACase(name):
		return file, input
	case m.role != other:
		return dir + m.caseName(name), m.role
	}
	return "", other
}

// decides reports whether a file takes its role from the folder. On its own,
// an out/ may be a compiler's, so only what looks like a case counts in it.
func (f *folder) decides(name string, m mark) bool {
	switch {
	case f.role == other, m.role == other && isNeverACase(name):
		return false
	case f.opposite != "":
		return true
	}
	isBareInput := f.role == input && hasNoExtension(name)
	looksLikeCase := hasExtension(name, ".txt") || isNumber(name) || isBareInput
	return m.role == other && looksLikeCase
}

// missing says what to add to complete the case of a file, and gives its path.
func (c classifier) missing(file string) (advice, lacking string) {
	dir, name := path.Split(file)
	f := c.folders[dir]
	m := markOf(name)
	switch key, _ := c.classify(file); {
	case f.decides(name, m):
		word := f.opposite
		if word == "" {
			word = oppositeWord(f.word)
		}
		if m.role != other && (m.role == input) == (f.role == input) {
			name = counterpart(name, m)
		}
		return name + " to " + word + f.below, f.above + word + f.below + firstChoice(name)
	case key == file:
		return name + ".a beside it", file + ".a"
	}
	return counterpart(name, m) + " beside it", dir + firstChoice(counterpart(name, m))
}

// firstChoice makes 1.ans of "1.ans or 1.out".
func firstChoice(names string) string {
	if first, _, several := strings.Cut(names, ".ans or "); several {
		return first + ".ans"
	}
	return names
}

func isCompilerOutput(name string) bool {
	isLibrary := strings.HasPrefix(name, "lib") && strings.HasSuffix(name, ".a")
	return name == "a.out" || isLibrary
}

// inside returns name relative to dir, or unchanged if it is not in dir.
func inside(name, dir string) string {
	if rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/")); ok && strings.HasPrefix(rest, "/") {
		return rest[1:]
	}
	return name
}
