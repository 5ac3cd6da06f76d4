// Package yamlfile parses YAML within bounds, and says where a file is wrong and how to mend it.
package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// MaxSize bounds a file that is read whole.
const MaxSize = 16 * model.MB

// An emptyFault says that a file has nothing but comments, which is no fault in a file of settings.
type emptyFault struct{ error }

func (e emptyFault) Unwrap() error { return e.error }

// SaysEmpty reports whether an error says only that the file has nothing but comments.
func SaysEmpty(err error) bool { return errors.As(err, &emptyFault{}) }

// Read returns the root of a file of one document. Its faults call the file shown.
func Read(fsys fs.FS, name, shown string) (*yaml.Node, error) {
	if info, err := fs.Stat(fsys, name); err == nil && info.Size() > MaxSize {
		return nil, model.Faultf(shown, 0, "it is larger than %s; move its cases to .jsonl files", model.FormatSize(MaxSize))
	}
	data, err := disk.ReadText(fsys, name)
	if err != nil {
		return nil, model.Faultf(shown, 0, "cannot read the manifest: %v", disk.Reason(err))
	}
	return Parse(data, shown)
}

// Parse is Read for text that is at hand.
func Parse(data []byte, file string) (*yaml.Node, error) {
	documents, err := parseDocuments(data, file, 2)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, emptyFault{model.Faultf(file, 1, "the manifest is empty; `gavel init` in a new folder writes one to start from")}
	case len(documents) > 1 && documents[1].Content[0].Tag != "!!null":
		return nil, model.Faultf(file, documents[1].Line, "a second YAML document begins here; remove the `---`")
	}
	root := documents[0].Content[0]
	return root, checkExpandedSize(root, file)
}

// parseDocuments parses up to most documents, and leaves the rest of the text unread.
func parseDocuments(data []byte, file string, most int) (documents []*yaml.Node, err error) {
	data, err = normalize(data, file)
	if err != nil {
		return nil, err
	}
	if err := checkWrittenSize(data, file); err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for range most {
		document := &yaml.Node{}
		err := decoder.Decode(document)
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, syntaxFault(file, bytes.Split(data, []byte("\n")), err)
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// normalize demands UTF-8, and turns no-break spaces that indent a line into
// spaces. Text pasted from a web page often has them.
func normalize(data []byte, file string) ([]byte, error) {
	normal := make([]byte, 0, len(data))
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			return nil, model.Faultf(file, number, "the line is not UTF-8; save the file as UTF-8")
		}
		rest := bytes.TrimLeft(line, " \u00a0")
		for range utf8.RuneCount(line[:len(line)-len(rest)]) {
			normal = append(normal, ' ')
		}
		normal = append(normal, rest...)
	}
	return normal, nil
}

// cutLine takes a message of yaml.v3 apart. The line is 0 if it names none.
func cutLine(message string) (line int, cause string) {
	message = strings.TrimPrefix(message, "yaml: ")
	place, cause, _ := strings.Cut(message, ": ")
	line, err := strconv.Atoi(strings.TrimPrefix(place, "line "))
	if err != nil {
		return 0, message
	}
	return line, cause
}

// syntaxFault finds the line and the cure where yaml.v3 gives neither.
func syntaxFault(file string, lines [][]byte, err error) error {
	line, cause := cutLine(err.Error())
	line = max(1, line)
	cure := "check the indentation and brackets here and just below, and put quotes round text that holds `: `, `#`, `*`, `[` or `{`"
	locateCause := func(from, to int, pattern, remedy string) {
		to = min(to, len(lines))
		from = min(max(0, from), to)
		if i := slices.IndexFunc(lines[from:to], regexp.MustCompile(pattern).Match); i >= 0 {
			line = from + i + 1
			cure = remedy
		}
	}
	switch anchor := text.Pattern(`^unknown anchor '(.*)'`).FindStringSubmatch(cause); {
	case anchor != nil:
		locateCause(0, len(lines), `(^|[\s\[{,])\*`+regexp.QuoteMeta(anchor[1]),
			"define it earlier with &"+anchor[1]+", or put quotes round a glob that begins with *")
	case strings.HasPrefix(cause, "control characters"):
		locateCause(0, len(lines), `[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]`,
			`remove it, or write it as an escape in double quotes, like "\x1b"`)
	default:
		near := line
		locateCause(near-2, near+1, `:\x{a0}`, "the space after the colon is a no-break space; type it again")
		locateCause(near-1, near+1, "^```", "remove the Markdown fence")
		locateCause(near-1, near+1, `^ *\t`, "indent with spaces, not tabs")
	}
	return model.Faultf(file, line, "bad YAML: %s; %s", cause, cure)
}

// Decode fills in a value from a file of another judge's package. As those judges do, it reads only the first document.
// The value stays as it is if the file is empty.
func Decode(data []byte, file string, into any) (faults []error) {
	documents, err := parseDocuments(data, file, 1)
	if err != nil {
		return []error{err}
	}
	if len(documents) == 0 {
		return nil
	}
	return Faults(file, documents[0].Decode(into))
}

// Faults restates an error from decoding a node of such a file. The error may be nil.
func Faults(file string, err error) (faults []error) {
	if err == nil {
		return nil
	}
	messages := []string{err.Error()}
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = several.Errors
	}
	for _, message := range messages {
		line, cause := cutLine(message)
		if found, ok := strings.CutPrefix(cause, "cannot unmarshal !!"); ok {
			found, _, _ = strings.Cut(found, " into ")
			cause = "this key cannot be the " + found
		}
		faults = append(faults, model.Faultf(file, line, "bad YAML: %s; correct it in the package", cause))
	}
	return faults
}
