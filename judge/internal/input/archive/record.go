package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/jsonscan"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Record is a case that is written out, in a manifest or a .jsonl file. Its
// values are as encoding/json gives them with UseNumber, or harness.Plain.
type Record map[string]any

// RecordKeys are the keys that a Record may have.
var RecordKeys = []string{"name", "args", "expected", "input", "output"}

// The limits on a .jsonl file, which docs/manifest.md states.
const (
	maxLinesFile = model.GB
	maxLine      = 128 * model.MB
	maxNesting   = 64
)

// readLines returns the text of a .jsonl file.
func readLines(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	now, err := versionOf(f)
	if err != nil {
		return nil, err
	}
	if now.size > maxLinesFile {
		return nil, fmt.Errorf("it is larger than %s; split it, or put its cases in a folder", model.FormatSize(maxLinesFile))
	}
	r, err := text.NewReader(f)
	if err != nil {
		return nil, err
	}
	content := bytes.NewBuffer(make([]byte, 0, now.size+bytes.MinRead))
	_, err = content.ReadFrom(r)
	return content.Bytes(), err
}

func (l *loader) loadLines(from *origin, name string) {
	file := from.prefix + name
	data, err := readLines(from.fsys, name)
	if err != nil {
		l.failf(file, 0, "cannot read it: %v", disk.Reason(err))
		return
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) && json.Valid(data) {
		l.failf(file, 1, "the file is one JSON array; write each case as one {...} on a line of its own, as `jq -c '.[]'` does")
		return
	}
	if !bytes.ContainsRune(bytes.TrimSpace(data), '\n') {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	number := 0
	position := 0
	for line := range bytes.Lines(data) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if record, err := parseRecord(line); err != nil {
			l.failf(file, number, "%v", err)
		} else {
			l.addRecord(record, fmt.Sprintf("%s/%d", stem(path.Base(name)), position), path.Dir(file), file, number)
		}
		position++
	}
}

// parseRecord goes key by key, since encoding/json would let a repeated or a
// misspelt key pass.
func parseRecord(line []byte) (Record, error) {
	if len(line) > maxLine {
		return nil, fmt.Errorf("the line is longer than %s; put so large a case in files of its own", model.FormatSize(maxLine))
	}
	var scanner jsonscan.Scanner
	scanner.Scan(bytes.TrimSpace(line))
	if scanner.Deepest > maxNesting {
		return nil, fmt.Errorf("brackets nest more than %d deep; look for ones that are not closed", maxNesting)
	}
	if !utf8.Valid(line) {
		return nil, errors.New("the line is not UTF-8; save the file as UTF-8")
	}
	if hasLoneSurrogate(line) {
		return nil, errors.New(`a \u escape is half of a surrogate pair; write both halves, or the character itself`)
	}
	malformed := func(err error) (Record, error) {
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			err = errors.New("the line ends inside the case")
		}
		cure := "write each case as one {...} on a line of its own"
		switch {
		case regexp.MustCompile("^\\s*(//|#|```)").Match(line):
			cure = "remove this line: JSON has no comments or Markdown"
		case text.Pattern(`,\s*[\]}]|\}\s*,\s*$`).Match(line):
			cure = "remove the comma that nothing follows"
		}
		return nil, fmt.Errorf("bad JSON: %v; %s", err, cure)
	}
	d := json.NewDecoder(bytes.NewReader(line))
	d.UseNumber()
	if open, err := d.Token(); err != nil {
		return malformed(err)
	} else if open != json.Delim('{') {
		return malformed(errors.New("the line is not an object"))
	}
	record := Record{}
	for d.More() {
		token, err := d.Token()
		var value any
		if err == nil {
			err = d.Decode(&value)
		}
		if err != nil {
			return malformed(err)
		}
		key, _ := token.(string)
		if !slices.Contains(RecordKeys, key) {
			return nil, fmt.Errorf("unknown key %q; %s", key, text.Suggest(key, RecordKeys))
		}
		if _, repeated := record[key]; repeated {
			return nil, fmt.Errorf("the key %q is repeated; keep one", key)
		}
		record[key] = value
	}
	if _, err := d.Token(); err != nil {
		return malformed(err)
	}
	if _, err := d.Token(); err != io.EOF {
		return malformed(errors.New("something follows the case"))
	}
	return record, nil
}

// hasLoneSurrogate finds the escapes that encoding/json silently replaces.
func hasLoneSurrogate(line []byte) bool {
	half := func(at int, second string) bool {
		return at+5 < len(line) && line[at] == '\\' && line[at+1] == 'u' && line[at+2]|0x20 == 'd' &&
			strings.IndexByte(second, line[at+3]|0x20) >= 0
	}
	for at := 0; at < len(line); at++ {
		switch {
		case line[at] != '\\':
		case half(at, "89ab") && half(at+6, "cdef"):
			at += 11
		case half(at, "89abcdef"):
			return true
		default:
			at++
		}
	}
	return false
}

// addRecord adds a case, under its own name or else the one given.
func (l *loader) addRecord(r Record, name, holder, file string, line int) {
	input, answer, err := l.kind.ReadRecord(r, l.answerOptional)
	if own, named := r["name"]; named && err == nil {
		name, _ = harness.TextOf(own)
		if strings.TrimSpace(name) == "" {
			err = errors.New("the name is empty or not text; write one in quotes, or leave it out")
		}
		holder = ""
	}
	if err != nil {
		l.failf(file, line, "%v", err)
		return
	}
	l.cases = append(l.cases, found{model.Case{Name: name, Input: model.Bytes(input), Answer: model.Bytes(answer)}, holder, file, line})
}
