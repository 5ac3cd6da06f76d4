package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// maxInlineValues bounds the memory of a parsed problem, which is far larger than its text.
const maxInlineValues = 500_000

// A shape says what part of an inline problem may hold. The zero shape is plain data: anything but an object.
type shape struct {
	keys     map[string]shape
	anyKey   *shape // for an object whose keys are the user's names
	isObject bool   // because a manifest would take a text in its place for a path
	isSource bool   // a program's text, where a manifest has its path
}

func shapeWith(plainKeys string, others map[string]shape) shape {
	s := shape{keys: map[string]shape{}}
	for key := range strings.FieldsSeq(plainKeys) {
		s.keys[key] = shape{}
	}
	maps.Copy(s.keys, others)
	return s
}

// inlineShape is an allow-list, so a key that manifests gain is refused until it is added here.
// No key that names a path, a command or a grant belongs in it.
func inlineShape() shape {
	source := shape{isSource: true}
	juries := map[string]shape{string(result.Testlib): source, string(result.ICPC): source, string(result.CMS): source}
	const jury = "language args full_score accepts_empty"
	const comparison = "compare ignore_case ignore_spacing ignore_blank_lines numeric " +
		"tolerance absolute_tolerance relative_tolerance any_order"
	group := shapeWith("cases points rule needs", nil)
	cases := shapeWith("name input output args expected origin checker_args", nil)
	cases.isObject = true
	return shapeWith("signature class prelude passes objective shared_process", map[string]shape{
		"cases":      cases,
		"limits":     shapeWith("time wall memory output source processes compile_time checker_time", nil),
		"checker":    shapeWith(jury+" "+comparison, juries),
		"interactor": shapeWith(jury, juries),
		"groups":     {anyKey: &group},
		"tests":      source,
		"prefix":     source,
	})
}

// An inlineReader turns JSON into the nodes that the parser reads. A node's line is its index in fields.
type inlineReader struct {
	decoder   *json.Decoder
	fields    []string
	languages *Languages
	language  *model.Language
	files     fstest.MapFS
}

// Inline reads a problem, with its cases, from a JSON object that a stranger may have written. The parser sees no file
// system but the programs whose text the object gives. Those are in language, unless they name their own. The problem's
// limits start from defaults. The error is a *model.FieldError, whose field starts with "problem".
func Inline(object []byte, languages *Languages, language *model.Language, defaults model.Limits) (*model.Problem, error) {
	r := &inlineReader{decoder: json.NewDecoder(bytes.NewReader(object)), languages: languages, language: language, files: fstest.MapFS{}}
	r.decoder.UseNumber()
	root, err := r.read("problem", inlineShape(), 0)
	if err != nil {
		return nil, err
	}
	name := &yaml.Node{Kind: yaml.ScalarNode, Value: "inline"}
	if valueOf(root, "signature") != nil {
		name.Value = "Solution" // A problem's name is the default for its class.
	}
	p := &parser{reader: reader{file: "problem"}, Manifest: &Manifest{FS: r.files, Languages: languages, limits: defaults}}
	p.readProblem(name, root)
	if err := cmp.Or(p.tooDeep, errors.Join(p.faults...)); err != nil {
		return nil, r.inField(err)
	}
	problem, err := p.Problems[0].WithCases()
	if err != nil {
		return nil, r.inField(err)
	}
	return problem, nil
}

// inField names the field of the first of some faults.
func (r *inlineReader) inField(err error) error {
	if fault, ok := errors.AsType[*model.Fault](err); ok && fault.Line < len(r.fields) {
		return model.InField(r.fields[fault.Line], fault.Err)
	}
	return model.InField("problem", err)
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func (r *inlineReader) read(field string, allowed shape, depth int) (*yaml.Node, error) {
	if depth > yamlfile.MaxNesting || len(r.fields) >= maxInlineValues {
		return nil, model.FieldErrorf("problem", "it nests more than %d deep, or has more than %d values; put so large a problem in the project",
			yamlfile.MaxNesting, maxInlineValues)
	}
	token, err := r.decoder.Token()
	if err != nil {
		return nil, model.InField(field, err)
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: len(r.fields)}
	r.fields = append(r.fields, field)
	written, isText := token.(string)
	switch {
	case allowed.isSource && !isText:
		return nil, model.FieldErrorf(field, "it is not a string; give the program's text")
	case token == json.Delim('{'):
		return n, r.readObject(n, field, allowed, depth)
	case token == json.Delim('['):
		return n, r.readList(n, field, allowed, depth)
	case allowed.isObject:
		return nil, model.FieldErrorf(field, `a request cannot name a path; write the case out, as in {"input": "1 2", "output": "3"}`)
	case isText:
		n.Style = yaml.DoubleQuotedStyle
		n.Value = written
	case token == nil:
		n.Tag = "!!null"
		n.Value = "null"
	default:
		n.Value = fmt.Sprint(token)
	}
	return n, nil
}

func (r *inlineReader) readList(n *yaml.Node, field string, allowed shape, depth int) error {
	n.Kind = yaml.SequenceNode
	for r.decoder.More() {
		// The items of plain data share its name, which saves a string for each number of a long array.
		itemField := field
		if allowed.keys != nil {
			itemField = fmt.Sprintf("%s[%d]", field, len(n.Content))
		}
		item, err := r.read(itemField, allowed, depth+1)
		if err != nil {
			return err
		}
		n.Content = append(n.Content, item)
	}
	_, err := r.decoder.Token()
	return model.InField(field, err)
}

func (r *inlineReader) readObject(n *yaml.Node, field string, allowed shape, depth int) error {
	if allowed.keys == nil && allowed.anyKey == nil {
		return model.FieldErrorf(field, "it cannot be an object; give a value, or a list of them")
	}
	n.Kind = yaml.MappingNode
	seen := map[string]bool{}
	var sources []string
	for r.decoder.More() {
		token, err := r.decoder.Token()
		if err != nil {
			return model.InField(field, err)
		}
		key, _ := token.(string)
		keyField := field + "." + text.Clip(key, 40)
		inner, known := allowed.keys[key]
		switch {
		case seen[key]:
			return model.FieldErrorf(keyField, "it appears twice; remove one")
		case allowed.anyKey != nil:
			inner = *allowed.anyKey
		case !known:
			return model.FieldErrorf(keyField, "a request cannot have this key, nor any that names a path, a command or a grant; %s",
				text.Suggest(text.Clip(key, 40), slices.Sorted(maps.Keys(allowed.keys))))
		}
		seen[key] = true
		value, err := r.read(keyField, inner, depth+1)
		if err != nil {
			return err
		}
		n.Content = append(n.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key, Line: value.Line}, value)
		if inner.isSource {
			sources = append(sources, key)
		}
	}
	for _, key := range sources {
		if err := r.moveToFile(valueOf(n, key), valueOf(n, "language")); err != nil {
			return err
		}
	}
	_, err := r.decoder.Token()
	return model.InField(field, err)
}

// moveToFile replaces a program's text with the name of a file in memory that holds it.
func (r *inlineReader) moveToFile(source, ownLanguage *yaml.Node) error {
	field := r.fields[source.Line]
	if len(source.Value) < 256 && text.Pattern(`^[\w~*-]*[./][\w~*./-]*$`).MatchString(source.Value) {
		return model.FieldErrorf(field, "a request cannot name a path; give the program's text")
	}
	language := r.language
	if ownLanguage != nil {
		var err error
		if language, err = r.languages.OfText(ownLanguage.Value); err != nil {
			return model.InField(r.fields[ownLanguage.Line], err)
		}
	}
	name := model.SourceOfText(strings.Split(field, ".")[1], language, "").Path
	r.files[name] = &fstest.MapFile{Data: []byte(source.Value)}
	source.Value = name
	return nil
}

// OfText is Named for a source that a stranger sends. It refuses ready-built programs, whose #! line names a command.
func (l *Languages) OfText(name string) (*model.Language, error) {
	language, err := l.Named(text.Clip(name, 100))
	if err == nil && language.Prebuilt() {
		return nil, fmt.Errorf("%s is for ready-built programs; send a source, and name its language", language.Name)
	}
	return language, err
}
