package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// These patterns match the label and the name before a value in one of LeetCode's examples.
const (
	exampleLabel = `\A[\s\p{Zs}]*(?:In|Out)put\b:?`
	exampleName  = `\A[\s\p{Zs},]*(?:(\w+)[\s\p{Zs}]*=[\s\p{Zs}]*)?`
)

// splitExample reads JSON values that follow each other, each with or without a name: `nums = [2,7], target = 9`.
func splitExample(data []byte) (names []string, values []any, err error) {
	if !utf8.Valid(data) {
		return nil, nil, errors.New("it is not UTF-8")
	}
	data = data[len(text.Pattern(exampleLabel).Find(data)):]
	for {
		m := text.Pattern(exampleName).FindSubmatch(data)
		data = data[len(m[0]):]
		if len(data) == 0 && len(m[1]) == 0 {
			return names, values, nil
		}
		value, length := exampleValue(data)
		if length == 0 {
			return nil, nil, fmt.Errorf("there is no JSON value at %q", text.Clip(string(data), 30))
		}
		names = append(names, string(m[1]))
		values = append(values, value)
		data = data[length:]
	}
}

// exampleValue reads the value at the start of data. Its length is 0 if there is none.
func exampleValue(data []byte) (value any, length int) {
	// A few examples have a string in single quotes.
	if rest, isQuoted := bytes.CutPrefix(data, []byte("'")); isQuoted {
		if inside, _, isClosed := bytes.Cut(rest, []byte("'")); isClosed && !bytes.Contains(inside, []byte(`\`)) {
			return string(inside), len(inside) + 2
		}
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if d.Decode(&value) != nil {
		return nil, 0
	}
	return value, int(d.InputOffset())
}

// ParseExampleInput reads arguments as LeetCode shows them: with their names, or one on each line.
func ParseExampleInput(sig *model.Signature, data []byte) ([]byte, error) {
	if isBareText(sig, data) {
		return EncodeArgs(sig, []any{string(data)})
	}
	names, values, err := splitExample(data)
	if err != nil {
		return nil, fmt.Errorf("%w; write the arguments like `nums = [2,7], word = \"a\"`", err)
	}
	if len(values) != len(sig.Params) {
		given := text.Count(len(values), "value")
		if len(values) > 0 && !slices.Contains(names, "") {
			given += " (" + text.Clip(strings.Join(names, ", "), 100) + ")"
		}
		return nil, fmt.Errorf("the input has %s, but `%s` takes %d; write one for each parameter",
			given, Notation.Declaration(sig), len(sig.Params))
	}
	// LeetCode's examples do not always use the parameters' names, so a value with another name is matched by position.
	args := make([]any, len(values))
	taken := make([]bool, len(values))
	for i, name := range names {
		place := slices.IndexFunc(sig.Params, func(p model.Param) bool { return p.Name == name })
		if place < 0 {
			place = i
		}
		if taken[place] {
			return nil, fmt.Errorf("the input has two values for %s; use the names in `%s`", sig.Params[place].Name, Notation.Declaration(sig))
		}
		taken[place] = true
		args[place] = values[i]
	}
	return EncodeArgs(sig, args)
}

// isBareText reports whether data is a method's only argument, a string whose quotes YAML has read already.
func isBareText(sig *model.Signature, data []byte) bool {
	if len(sig.Params) != 1 || !isTextType(sig.Params[0].Type) {
		return false
	}
	return !text.Pattern(exampleLabel).Match(data) && !bytes.ContainsAny(data, "=\"'\n") && utf8.Valid(data)
}

func isTextType(t model.Type) bool {
	return t.Depth == 0 && slices.Contains([]model.Scalar{model.String, model.Char}, t.Scalar)
}

// ParseExampleOutput reads an answer as LeetCode shows it. YAML may have read its brackets or its quotes already.
func ParseExampleOutput(sig *model.Signature, output any) ([]byte, error) {
	written, isText := TextOf(output)
	if !isText {
		return EncodeExpected(sig, output)
	}
	_, values, err := splitExample([]byte(written))
	isOne := err == nil && len(values) == 1
	if isTextType(sig.Returns) {
		if !isOne || !strings.HasSuffix(strings.TrimSpace(written), `"`) {
			return EncodeExpected(sig, written)
		}
	}
	if !isOne && sig.Returns == (model.Type{Scalar: model.Bool}) {
		return EncodeExpected(sig, Plain(strings.TrimSpace(written))) // Some examples have Python's True.
	}
	if !isOne {
		return nil, fmt.Errorf("the output, %s, is not one value of type %s; write it as JSON", describe(written), Notation.TypeName(sig.Returns))
	}
	return EncodeExpected(sig, values[0])
}
