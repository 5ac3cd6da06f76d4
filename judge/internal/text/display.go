package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Inert escapes every character of s that a terminal or a CI log would act on or hide, newlines included.
func Inert(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case r == '\t':
			b.WriteString("    ")
		case r == '#' && BeginsLogCommand(s):
			b.WriteString(`\x23`)
		case r == ':' && strings.HasPrefix(s, "::") && strings.TrimSpace(b.String()) == "":
			// GitHub obeys "::" at the start of a line, however indented.
			b.WriteString(`\x3a`)
		case !unicode.IsPrint(r):
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		default:
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

// BeginsLogCommand recognises what CI runners obey anywhere in a line.
func BeginsLogCommand(s string) bool {
	return strings.HasPrefix(s, "##[") || strings.HasPrefix(s, "##vso[") || strings.HasPrefix(s, "##teamcity[")
}

// InertLines is Inert for text whose line breaks are to be kept.
func InertLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Inert(line)
	}
	return strings.Join(lines, "\n")
}

// Valid escapes the bytes of s that are not UTF-8, which JSON cannot carry.
func Valid(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], "\ufffd") {
			fmt.Fprintf(&b, `\x%02x`, s[i])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Clip shortens s to about limit bytes, between characters, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for back := 0; back < utf8.UTFMax && limit > 0 && !utf8.RuneStart(s[limit]); back++ {
		limit--
	}
	return s[:limit] + "…"
}

// Width is the number of terminal columns that inert text takes.
func Width(s string) int {
	total := 0
	for _, r := range s {
		total += runeWidth(r)
	}
	return total
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.Is(unicode.Mn, r) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Fit shortens inert text to a number of columns, and marks the cut.
func Fit(s string, columns int) string {
	if Width(s) <= columns {
		return s
	}
	head, _ := Split(s, columns-1)
	return head + "…"
}

// Split divides inert text after as much as fits in a number of columns.
func Split(s string, columns int) (head, rest string) {
	for i, r := range s {
		columns -= runeWidth(r)
		if columns < 0 {
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// Pad widens inert text to a number of columns.
func Pad(s string, columns int) string {
	return s + strings.Repeat(" ", max(0, columns-Width(s)))
}

// Count writes "1 case" or "2 cases".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// ShellWord quotes s for a command that the user may paste into a shell.
func ShellWord(s string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-+=./,:@%", r)
	}
	if s != "" && utf8.ValidString(s) && strings.TrimFunc(s, plain) == "" {
		return s
	}
	if Inert(s) == s {
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	var b strings.Builder
	for _, c := range []byte(s) {
		if c < utf8.RuneSelf && c != ':' && plain(rune(c)) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\x%02x`, c)
		}
	}
	return "$'" + b.String() + "'"
}

// ShellWords is ShellWord for a whole command.
func ShellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}

// MostListed is how many names List gives.
const MostListed = 3

// List formats names as "cases 17, 40, 212 and 5 more", or returns "" if there are none. The noun may be empty.
func List(noun string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	list := strings.Join(names[:min(MostListed, len(names))], ", ")
	if len(names) > MostListed {
		list += fmt.Sprintf(" and %d more", len(names)-MostListed)
	}
	switch {
	case noun == "":
		return list
	case len(names) == 1:
		return noun + " " + list
	}
	return noun + "s " + list
}
