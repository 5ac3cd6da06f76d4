package archive

import (
	"path"
	"strings"
	"unicode"
)

// A role is the part that a file plays in a case.
type role int

const (
	other role = iota
	input
	output // the answer, unless there is a file of the next role: then it is some program's output
	answer
)

// roleOfWord reads an extension, a folder's name, or a word in a file's name.
func roleOfWord(word string) role {
	switch strings.ToLower(word) {
	case "in", "input", "inputs":
		return input
	case "out", "output", "outputs":
		return output
	case "ans", "answer", "answers", "expected", "expected_output":
		return answer
	}
	return other
}

// A mark is the part of a file's name that gives its role. The name without it,
// and without .txt, is that of the case.
type mark struct {
	role     role
	from, to int
	end      int // of the name without .txt
}

func (m mark) isExtension(name string) bool {
	return m.from > 0 && name[m.from-1] == '.' && m.to == m.end
}

func (m mark) caseName(name string) string {
	const separators = "_-. "
	before, after := name[:m.from], name[m.to:m.end]
	switch {
	case m.isExtension(name):
		return before[:len(before)-1]
	case after == "":
		return strings.TrimRight(before, separators)
	case strings.TrimRight(before, separators) != before || before == "":
		after = strings.TrimLeft(after, separators)
	}
	return before + after
}

// markOf finds the mark of 1.in, 1.in.txt, 01.a, input1.txt or 1_input.txt.
func markOf(name string) mark {
	bare := name
	if hasExtension(name, ".txt") {
		bare = stem(name)
	}
	if extension := path.Ext(bare); extension != "" {
		m := mark{roleOfWord(extension[1:]), len(bare) - len(extension) + 1, len(bare), len(bare)}
		if strings.EqualFold(extension, ".a") && bare == name {
			m.role = answer
		}
		isRealExtension := bare == name && !isNumber(extension[1:])
		if m.role != other || isRealExtension {
			return m
		}
	}
	return markedWord(bare)
}

func markedWord(name string) mark {
	for from := 0; from < len(name); from++ {
		to := from
		for to < len(name) && isLetter(name[to]) {
			to++
		}
		m := mark{roleOfWord(name[from:to]), from, to, len(name)}
		if rest := name[to:]; m.role == answer && len(rest) > len("output") && strings.EqualFold(rest[1:1+len("output")], "output") {
			m.to += 1 + len("output")
		}
		// "In" and "out" are too common in prose to count without a number.
		mayBeProse := m.isShort() && to-from != len(name) && !strings.ContainsAny(name, decimalDigits)
		if m.role != other && !mayBeProse {
			return m
		}
		from = to
	}
	return mark{}
}

func (m mark) isShort() bool { return m.to-m.from <= len("out") }

// nameInRoleFolder is the name of the case for a file in a folder such as in/.
func nameInRoleFolder(name string) string {
	m := markOf(name)
	isClearMark := m.isExtension(name) || !m.isShort() || isNumber(m.caseName(name)) || m.caseName(name) == ""
	if m.role != other && isClearMark {
		// in/input1.in has two marks.
		name = m.caseName(name)
		if markedWord(name).role != other {
			return nameInRoleFolder(name + ".txt")
		}
		return name
	}
	if hasNoExtension(name) {
		return name
	}
	return stem(name)
}

// counterpart is the name that the other file of a marked file's case would have.
func counterpart(name string, m mark) string {
	word := oppositeWord(name[m.from:m.to])
	if m.isExtension(name) && strings.EqualFold(name[m.from:m.to], "a") {
		return m.caseName(name)
	}
	if m.isExtension(name) && m.role == input && m.end == len(name) {
		return name[:m.from] + "ans or " + name[:m.from] + "out"
	}
	if m.isExtension(name) && m.role != input {
		word = "in"
	}
	return name[:m.from] + word + name[m.to:]
}

func oppositeWord(word string) string {
	switch lower := strings.ToLower(word); {
	case roleOfWord(word) == input:
		return "out" + lower[len("in"):]
	case roleOfWord(word) == output:
		return "in" + lower[len("out"):]
	case lower == "ans":
		return "in"
	}
	return "input"
}

// isNeverACase recognises the files that may lie among cases whose own names
// say nothing.
func isNeverACase(name string) bool {
	switch strings.ToLower(stem(name)) {
	case "readme", "license", "makefile":
		return true
	}
	return hasExtension(name, ".md") || hasExtension(name, ".jsonl")
}

const decimalDigits = "0123456789"

func isNumber(s string) bool { return s != "" && strings.TrimLeft(s, decimalDigits) == "" }

// isLetter counts all that is not ASCII, so that no mark is found inside a word.
func isLetter(c byte) bool { return c > unicode.MaxASCII || unicode.IsLetter(rune(c)) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func hasExtension(name, extension string) bool { return strings.EqualFold(path.Ext(name), extension) }

// hasNoExtension takes the 2 of 1.2 as part of the name.
func hasNoExtension(name string) bool { return path.Ext(name) == "" || isNumber(path.Ext(name)[1:]) }
