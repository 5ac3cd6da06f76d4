package companion

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/text"
)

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
