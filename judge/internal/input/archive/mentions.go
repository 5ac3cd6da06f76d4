package archive

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/result"
)

// Mentions lists the paths that some source code may open. They are its strings; and where a string is only an extension,
// as in setIO(name) with name + ".out", each other string with that extension.
func Mentions(code string) []string {
	const longest, mostStems = 200, 100
	var paths, stems, extensions []string
	// Splitting at every quote needs no grammar, and cannot lose its place at an apostrophe in a comment.
	for rest := code; ; {
		end := strings.IndexAny(rest, "\"'`")
		if end < 0 {
			break
		}
		piece := rest[:end]
		isCharacter := len(piece) == 1 && rest[end] == '\''
		rest = rest[end+1:]
		if piece == "" || len(piece) > longest || isCharacter || strings.ContainsAny(piece, "\n\x00") {
			continue
		}
		lacksOwnStem := stem(piece) == "" || strings.ContainsAny(stem(piece), "{%")
		switch {
		case roleOfFile("1"+path.Ext(piece)) != other && !hasNoExtension(piece) && lacksOwnStem:
			extensions = append(extensions, path.Ext(piece))
		case path.Ext(piece) == "" && !strings.ContainsFunc(piece, isNotInNames):
			stems = appendNew(stems, piece, mostStems)
			paths = append(paths, piece)
		default:
			paths = append(paths, path.Clean(strings.ReplaceAll(piece, `\`, "/")))
		}
	}
	slices.Sort(extensions)
	for _, extension := range slices.Compact(extensions) {
		for _, name := range stems {
			paths = append(paths, name+extension)
		}
	}
	return paths
}

func isNotInNames(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

func appendNew[T comparable](list []T, item T, most int) []T {
	if len(list) >= most || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// roleOfFile also knows .inp, which some olympiads use for the file that a solution opens.
func roleOfFile(name string) role {
	if hasExtension(name, ".inp") {
		return input
	}
	if hasExtension(name, ".a") || strings.ContainsFunc(strings.ReplaceAll(name, ".", ""), isNotInNames) {
		return other
	}
	return markOf(name).role
}

// PossibleFiles picks, from what a source mentions, the names that look like its input and its output. Those that go
// together, as paint.in and paint.out do, are paired and come first.
func PossibleFiles(mentions []string) []result.Files {
	const most = 200
	var inputs, outputs []string
	for _, name := range mentions {
		switch role := roleOfFile(name); {
		case path.Ext(name) == "" || role == other:
		case role == input:
			inputs = appendNew(inputs, name, most)
		default:
			outputs = appendNew(outputs, name, most)
		}
	}
	caseOf := func(name string) string {
		if hasExtension(name, ".inp") {
			return stem(name)
		}
		return markOf(name).caseName(name)
	}
	var paired, alone []result.Files
	for _, out := range outputs {
		at := slices.IndexFunc(inputs, func(in string) bool { return strings.EqualFold(caseOf(in), caseOf(out)) })
		if at >= 0 {
			paired = append(paired, result.Files{Input: inputs[at], Output: out})
		} else {
			alone = append(alone, result.Files{Output: out})
		}
	}
	for _, in := range inputs {
		if !slices.ContainsFunc(paired, func(files result.Files) bool { return files.Input == in }) {
			alone = append(alone, result.Files{Input: in})
		}
	}
	return append(paired, alone...)
}

// SaferName is another name for an answer that pairs with the same input, and outranks a file such as 1.out or output.txt.
func SaferName(file string) string {
	dir, name := path.Split(file)
	m := markOf(name)
	switch {
	case m.role == other:
		return file + ".ans"
	case m.role == output && m.isExtension(name):
		return dir + name[:m.from] + "ans" + name[m.to:]
	}
	return dir + name[:m.from] + "expected" + name[m.to:]
}
