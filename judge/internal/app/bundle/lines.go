package bundle

import (
	"errors"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// A line is a logical line of a source. Backslashes, comments and raw strings may spread it over several lines of the file.
type line struct {
	number int    // of its first line in the file
	text   string // as it was written, without the last newline
	code   string // with a space for each comment, and continued lines joined
	// directive is a word such as "include" if the line is for the preprocessor, and argument is what follows it.
	directive, argument string
}

const splice = `\\[ \t]*\n`

// token matches the next piece of a source. A number is taken whole, since it may hold a ' that opens no character.
// A quote that is never closed, as in the text of an #error, ends with its line.
var token = `\A(?s:` + strings.Join([]string{
	splice,
	`//(?:` + splice + `|[^\n])*`,
	`/\*`,
	`(?:u8|[uUL])?R"[^\s()\\]{0,16}\(`,
	`(?:include|__has_include[ \t]*\()[ \t]*<[^>\n]*>`,
	`\d(?:'?\w|\.)*`,
	`[\w$]+`,
	`"(?:` + splice + `|\\.|[^"\\\n])*"?`,
	`'(?:` + splice + `|\\.|[^'\\\n])*'?`,
	`[ \t]+`,
	`.`,
}, "|") + `)`

const directive = `(?s)\A\s*(?:#|%:)\s*(\w+)(.*)`

// splitLines divides a source into logical lines. After an error, the last line is the one at fault.
func splitLines(source string) ([]line, error) {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	if !strings.HasSuffix(source, "\n") {
		source += "\n"
	}
	var lines []line
	for number := 1; source != ""; {
		l, err := firstLine(source)
		l.number = number
		lines = append(lines, l)
		if err != nil {
			return lines, err
		}
		number += strings.Count(l.text, "\n") + 1
		source = strings.TrimPrefix(source[len(l.text):], "\n")
	}
	return lines, nil
}

func firstLine(source string) (line, error) {
	var code strings.Builder
	rest := source
	for rest != "" && rest[0] != '\n' {
		piece := text.Pattern(token).FindString(rest)
		rest = rest[len(piece):]
		closed := true
		switch {
		case piece == "/*":
			_, rest, closed = strings.Cut(rest, "*/")
			code.WriteByte(' ')
		case strings.HasPrefix(piece, "//"), piece[0] == '\\' && len(piece) > 1:
		case strings.HasSuffix(piece, "(") && piece[0] != '"' && piece[0] != '\'' && len(piece) > 1:
			_, delimiter, _ := strings.Cut(piece[:len(piece)-1], `"`)
			end := ")" + delimiter + `"`
			var body string
			body, rest, closed = strings.Cut(rest, end)
			code.WriteString(piece + body + end)
		default:
			code.WriteString(piece)
		}
		if !closed {
			return line{}, errors.New("a comment or a raw string that starts here never ends; close it")
		}
	}
	l := line{text: source[:len(source)-len(rest)], code: strings.TrimRight(code.String(), " \t")}
	if match := text.Pattern(directive).FindStringSubmatch(l.code); match != nil {
		l.directive = match[1]
		l.argument = strings.TrimSpace(match[2])
	}
	return l, nil
}
