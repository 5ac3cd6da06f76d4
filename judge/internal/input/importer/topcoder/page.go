package topcoder

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"github.com/gavel/gavel/judge/internal/text"
)

const markup = `(?is)\A\s*<(!doctype|!--|\?xml|(html|head|meta|body|table|div|h[1-6]|p)[\s>])`

func isPage(content string) bool {
	return text.Pattern(markup).MatchString(content[:min(len(content), 4096)])
}

// A textExtractor lays a page out as a paste of it would be: a line for each block
// or row, and tabs between cells.
type textExtractor struct {
	lines   []line
	current []byte
	begins  int // the line of the file where current begins
	number  int // the line of the file that is being read
	pre     bool
	hidden  bool
	// inTests is set from the heading of the system tests to the end of their
	// table. Their strings are not in <pre>, yet every space in them counts.
	inTests bool
}

// pageLines works from tokens, since a parsed tree has lost the line numbers.
func pageLines(content string) []line {
	t := &textExtractor{number: 1}
	for tokens := html.NewTokenizer(strings.NewReader(content)); ; {
		kind := tokens.Next()
		next := t.number + bytes.Count(tokens.Raw(), []byte("\n"))
		switch kind {
		case html.ErrorToken:
			t.breakLine()
			return t.lines
		case html.TextToken:
			if !t.hidden {
				t.write(string(tokens.Text()))
			}
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			name, _ := tokens.TagName()
			t.tag(string(name), kind != html.EndTagToken)
		}
		t.number = next
	}
}

func (t *textExtractor) tag(name string, opens bool) {
	switch name {
	case "script", "style", "title", "noscript", "iframe", "textarea":
		t.hidden = opens
	case "pre":
		t.breakLine()
		t.pre = opens
	case "td", "th":
		t.current = bytes.TrimRight(t.current, " ")
		if opens && len(t.current) > 0 {
			t.current = append(t.current, '\t')
		}
	case "sup":
		if opens {
			t.write("^")
		}
	case "li":
		t.breakLine()
		if opens {
			t.write("- ")
		}
	case "table":
		t.breakLine()
		t.inTests = t.inTests && opens
	case "br", "p", "div", "tr", "ul", "ol", "hr", "blockquote", "center", "h1", "h2", "h3", "h4", "h5", "h6":
		t.breakLine()
	}
}

func (t *textExtractor) write(s string) {
	verbatim := t.pre || t.inTests
	for _, c := range []byte(plainSpaces(s)) {
		isBlank := c == ' ' || c == '\t' || c == '\n'
		switch {
		case verbatim && c == '\n':
			t.breakLine()
		case verbatim || !isBlank:
			if t.begins == 0 && !isBlank {
				t.begins = t.number
			}
			t.current = append(t.current, c)
		case len(t.current) > 0 && t.current[len(t.current)-1] > ' ':
			t.current = append(t.current, ' ')
		}
		if c == '\n' {
			t.number++
		}
	}
}

func (t *textExtractor) breakLine() {
	if t.begins > 0 {
		l := line{strings.TrimRight(string(t.current), blanks), t.begins}
		t.lines = append(t.lines, l)
		t.inTests = t.inTests || text.Pattern(tableHeading).MatchString(l.trimmed())
	}
	t.current = t.current[:0]
	t.begins = 0
}
