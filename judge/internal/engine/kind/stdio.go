package kind

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing/iotest"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// stdio is the kind whose solutions are whole programs that read text and print text.
type stdio struct{ *model.Kind }

func (stdio) CheckLanguage(*model.Language) error { return nil }

func (k stdio) Skeleton(l *model.Language) (string, error) {
	if k.hasPrefix(l) {
		return "", nil // The usual one may not be able to follow the prefix.
	}
	return language.Of(l).Skeleton, nil
}

func (k stdio) hasPrefix(l *model.Language) bool {
	return k.Prefix != "" && language.CanJoin(*k.Kind, l)
}

func (k stdio) Wrap(l *model.Language, source []byte, extension string) language.Unit {
	if k.hasPrefix(l) {
		return language.Of(l).Join(k.joined(source, extension))
	}
	return language.Of(l).Unit(source, extension)
}

func (k stdio) joined(source []byte, extension string) language.Joined {
	return language.Joined{
		Prefix: k.Prefix, PrefixName: k.PrefixName, Solution: string(source), Extension: extension, InFunction: k.InFunction,
	}
}

func (k stdio) Compile(source Source, compile func(language.Unit) (Compilation, error)) (Compilation, error) {
	result, err := compile(k.Wrap(source.Language, source.Text, source.Extension))
	if err != nil || result.Failure == "" || !k.InFunction {
		return result, err
	}
	// Not all that a module may hold can stand in a function.
	asWritten := *k.Kind
	asWritten.InFunction = false
	return stdio{&asWritten}.Compile(source, compile)
}

func (stdio) ToDebug(_ *model.Language, source []byte) []byte { return source }

func (stdio) Entry(rule *language.EntryRule) (what, pattern string) { return "main", rule.Entry }

func (stdio) StartPattern() string { return `\bmain\s*\(|__main__` }

func (stdio) Declarations() []string { return nil }

func (stdio) ReadRecord(record map[string]any, answerOptional bool) (input, answer []byte, err error) {
	if err := textKeys.check(record, valueKeys, "has no signature", answerOptional); err != nil {
		return nil, nil, err
	}
	var texts [2]string
	for i, key := range textKeys {
		value, given := record[key]
		written, isText := harness.TextOf(value)
		if given && !isText {
			return nil, nil, fmt.Errorf("the %s is not text; write it in quotes", key)
		}
		texts[i] = written
	}
	return []byte(texts[0]), []byte(texts[1]), nil
}

func (stdio) CheckPairs() error { return nil }

func (stdio) ReadInput(written string) (model.Blob, error) { return model.Text(written), nil }

func (stdio) ReadAnswer(written string) (model.Blob, error) { return model.Text(written), nil }

func (stdio) ParseInput(typed []byte) ([]byte, error) { return typed, nil }

func (stdio) Files(name string, input, answer []byte) ([]File, error) {
	return []File{{name + ".ans", answer}, {name + ".in", input}}, nil
}

func (stdio) ForRun(c model.Case) model.Case { return c }

func (stdio) OutputDescriptor() int { return 1 }

func (k stdio) Compare(rule result.Checker, output, answer io.Reader) (*check.Difference, error) {
	if answer == nil {
		return nil, nil
	}
	return check.Text(rule, k.overlook(output), k.overlook(answer))
}

// overlook takes out of a text what the kind overlooks. Only then is the text held whole.
func (k stdio) overlook(r io.Reader) io.Reader {
	if k.Overlooks == "" {
		return r
	}
	whole, err := io.ReadAll(r)
	if err != nil {
		return iotest.ErrReader(err)
	}
	switch k.Overlooks {
	case model.FinalNewlines:
		whole = bytes.TrimRight(whole, "\n")
	case model.Indentation:
		whole = text.LinePattern(`\A\s+|^[ \t]+`).ReplaceAll(whole, nil)
	case model.CaseOfYesAndNo:
		for word := range bytes.FieldsSeq(whole) {
			if bytes.EqualFold(word, []byte("yes")) || bytes.EqualFold(word, []byte("no")) {
				copy(word, bytes.ToUpper(word))
			}
		}
	}
	return bytes.NewReader(whole)
}

func (stdio) KeepOutput(output []byte) (answer []byte, printed string) { return output, string(output) }

func (stdio) WriteInput(w io.Writer, input io.Reader) error {
	_, err := io.Copy(w, input)
	return err
}

func (k stdio) WriteAnswer(w io.Writer, answer io.Reader) error { return k.WriteInput(w, answer) }

func (k stdio) WriteOutput(w io.Writer, output io.Reader) (*check.Difference, error) {
	return nil, k.WriteInput(w, output)
}

func (stdio) Describe(files result.Files) string {
	return cmp.Or(files.Input, "stdin") + " and " + cmp.Or(files.Output, "stdout")
}

func (stdio) Declaration() string { return "" }

func (stdio) ReturnsValue() bool { return false }

func (stdio) HasFractions() bool { return true }

func (stdio) InputFields() int { return 1 }

func (stdio) DescribeInput(input io.Reader) ([]result.Field, error) {
	field, err := describeText("input", input)
	return []result.Field{field}, err
}

func (stdio) DescribeAnswer(answer io.Reader) (result.Field, error) {
	return describeText("output", answer)
}

func describeText(name string, content io.Reader) (result.Field, error) {
	const limit = 1000
	head, err := io.ReadAll(io.LimitReader(content, limit+1))
	return result.Field{Name: name, Value: text.Valid(text.Clip(string(head), limit))}, err
}

func (stdio) InputNote(input []result.Field) string {
	if strings.Contains(input[0].Value, "\r\n") {
		return "note that the input's lines end in CRLF"
	}
	return ""
}

func (stdio) FormatAnswer(answer []byte) string { return text.Valid(string(answer)) }
