package topcoder

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

const maxFileSize = 64 * model.MB

// A line is text, and where it begins in its file.
type line struct {
	text   string
	number int
}

func (l line) trimmed() string { return strings.TrimSpace(l.text) }

// A document is a paste, or the text of a page, without its blank lines.
type document struct {
	file  string
	lines []line
}

// mayBeDocument checks only a file's beginning for TopCoder's words, so that the large inputs of other formats
// are neither read whole nor reported as faulty.
func mayBeDocument(fsys fs.FS, name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".in", ".ans", ".out", ".a", ".expected", ".jsonl":
		return false
	}
	head := disk.Head(fsys, name, model.MB)
	// Without its NULs, the ASCII in UTF-16 can be searched too.
	head = bytes.ToLower(bytes.ReplaceAll(head, []byte{0}, nil))
	return slices.ContainsFunc([]string{"example", "method", "passed", "expected", "added"}, func(word string) bool {
		return bytes.Contains(head, []byte(word))
	})
}

func readDocument(fsys fs.FS, name string) (*document, error) {
	content, err := readText(fsys, name)
	if err != nil {
		return nil, err
	}
	if isPage(content) {
		return &document{name, pageLines(content)}, nil
	}
	d := &document{file: name}
	for _, l := range splitLines(content) {
		if l.trimmed() != "" {
			d.lines = append(d.lines, l)
		}
	}
	return d, nil
}

// readText gives a file as UTF-8, with plain spaces and line ends.
func readText(fsys fs.FS, name string) (string, error) {
	data, err := draft.ReadText(fsys, name, maxFileSize, "split it")
	if err != nil {
		return "", err
	}
	content := string(data)
	if !utf8.Valid(data) {
		content = fromWindows1252(data)
	}
	// Windows line ends that were converted twice have two CRs.
	return plainSpaces(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(content)), nil
}

// fromWindows1252 decodes the site's own encoding, which is also Notepad's ANSI.
func fromWindows1252(data []byte) string {
	decoded, _ := charmap.Windows1252.NewDecoder().Bytes(data)
	return strings.ReplaceAll(string(decoded), "\ufffd", "?") // five bytes have no character in this encoding
}

func plainSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf && r != '\x1a':
			return r
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '\u200b', r == '\ufeff', r == '\x1a':
			return -1
		}
		return r
	}, s)
}

func splitLines(content string) []line {
	var lines []line
	for l := range strings.Lines(content) {
		lines = append(lines, line{strings.TrimSuffix(l, "\n"), len(lines) + 1})
	}
	return lines
}

func join(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.text)
		b.WriteByte('\n')
	}
	return b.String()
}

// find returns the first line that matches, as its submatches and its index.
func find(lines []line, re *regexp.Regexp) (match []string, index int) {
	for i, l := range lines {
		if match := re.FindStringSubmatch(l.trimmed()); match != nil {
			return match, i
		}
	}
	return nil, -1
}

// valueFault adds the file, the line and a cure to an error from reading the values in join(lines).
func valueFault(file string, lines []line, what string, err error) error {
	number := 0
	cure := "take this case out, and add it to the manifest as JSON"
	if i := slices.IndexFunc(lines, func(l line) bool { return l.trimmed() != "" }); i >= 0 {
		number = lines[i].number
	}
	if m, ok := errors.AsType[*syntaxError](err); ok && len(lines) > 0 {
		number = lines[min(strings.Count(join(lines)[:m.offset], "\n"), len(lines)-1)].number
		cure = "correct it, or copy it from its source again"
	}
	return model.Faultf(file, number, "%s: %w; %s", what, err, cure)
}
