package statement

import "strings"

// mostFormulaBytes bounds the search for a formula's end.
const mostFormulaBytes = 5000

// A formula is TeX source without its delimiters.
type formula struct {
	source  string
	display bool // it has a line of its own
}

// formulaAt reads the formula that s begins with. length is 0 if there is none.
func formulaAt(s string) (f formula, length int) {
	if !strings.HasPrefix(s, "$") && !strings.HasPrefix(s, `\`) {
		return f, 0
	}
	s = s[:min(len(s), mostFormulaBytes)]
	for _, delimiters := range []struct {
		open, close string
		display     bool
	}{
		{"$$$$$$", "$$$$$$", true}, {"$$$", "$$$", false}, // as on Codeforces
		{"$$", "$$", true}, {"$", "$", false}, {`\(`, `\)`, false}, {`\[`, `\]`, true},
	} {
		rest, opens := strings.CutPrefix(s, delimiters.open)
		if !opens {
			continue
		}
		depth := 0 // a formula may hold another, inside \text{…}
		for i := 0; i < len(rest) && !strings.HasPrefix(rest[i:], "\n\n"); i++ {
			switch {
			case depth <= 0 && strings.HasPrefix(rest[i:], delimiters.close):
				if i == 0 {
					return f, 0
				}
				return formula{rest[:i], delimiters.display}, len(delimiters.open) + i + len(delimiters.close)
			case rest[i] == '\\':
				i++
			case rest[i] == '{':
				depth++
			case rest[i] == '}':
				depth--
			}
		}
		break
	}
	return f, 0
}

// formulaInProse is formulaAt for Markdown, where a dollar sign may also be money or a character in code.
// There, $…$ has no digit after it, and a space just inside it only if it looks like TeX or is one word.
func formulaInProse(s string) (f formula, length int) {
	f, length = formulaAt(s)
	if length == 0 || length-len(f.source) > len("$$") {
		return f, length
	}
	first, last := isSpace(f.source[0]), isSpace(f.source[len(f.source)-1])
	isOneWord := first && last && len(strings.Fields(f.source)) == 1 && !strings.Contains(f.source, "|")
	isPadded := first || last
	isProse := isPadded && !isOneWord && !strings.ContainsAny(f.source, `\^_=<>`)
	isMoney := length < len(s) && isDigit(s[length])
	if isProse || isMoney || strings.Contains(f.source, "`") {
		return formula{}, 0
	}
	return f, length
}
