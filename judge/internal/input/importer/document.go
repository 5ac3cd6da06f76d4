package importer

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/text"
)

// A document is a manifest's text, to be edited without re-encoding it.
type document struct {
	text   string
	mark   string     // the byte-order mark that it was saved with
	root   *yaml.Node // nil if there are only comments
	starts []int      // the offset of each line, and then that of the end of the text
}

const (
	markUTF8    = "\ufeff"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

func parseDocument(saved []byte) (*document, error) {
	data, err := text.Decode(saved)
	if err != nil {
		return nil, err
	}
	d := &document{}
	for _, mark := range []string{markUTF8, markUTF16LE, markUTF16BE} {
		if bytes.HasPrefix(saved, []byte(mark)) {
			d.mark = mark
		}
	}
	root, err := parseTree(string(data))
	d.set(string(data), root)
	return d, err
}

// parseTree parses a manifest's text. The root is nil if the text has no value.
func parseTree(content string) (*yaml.Node, error) {
	root, err := yamlfile.Parse([]byte(content), manifest.FileName)
	if err != nil && !yamlfile.SaysEmpty(err) {
		return nil, err
	}
	if isNull(root) {
		return nil, nil
	}
	return root, nil
}

// set stores new text and its tree, and indexes its lines. It knows the same line breaks as YAML does.
func (d *document) set(content string, root *yaml.Node) {
	d.text = content
	d.root = root
	d.starts = []int{0}
	for i, r := range content {
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !strings.HasPrefix(content[i:], "\r\n") {
			d.starts = append(d.starts, i+utf8.RuneLen(r))
		}
	}
	if d.starts[len(d.starts)-1] < len(content) {
		d.starts = append(d.starts, len(content))
	}
}

func (d *document) lineCount() int { return len(d.starts) - 1 }

// start returns the offset in the text at which a line begins. Lines count from 1.
func (d *document) start(line int) int { return d.starts[min(line-1, d.lineCount())] }

func (d *document) line(number int) string { return d.text[d.start(number):d.start(number+1)] }

func (d *document) offset(n *yaml.Node) int {
	line := []rune(d.line(n.Line))
	return min(len(d.text), d.start(n.Line)+len(string(line[:min(len(line), n.Column-1)])))
}

func (d *document) layout() layout {
	l := layout{step: "  ", newline: "\n"}
	if strings.HasSuffix(d.line(1), "\r\n") {
		l.newline = "\r\n"
	}
	if key, problems := directEntry(d.root, "problems"); problems != nil && isBlock(problems) && problems.Line > 0 {
		l.step = strings.Repeat(" ", max(1, problems.Content[0].Column-key.Column))
	}
	return l
}

func (d *document) encode() ([]byte, error) {
	switch d.mark {
	case markUTF16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(d.text))
	case markUTF16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(d.text))
	}
	return []byte(d.mark + d.text), nil
}
