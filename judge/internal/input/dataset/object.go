package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// An object is a JSON object whose fields are decoded only when they are asked for, since most of a record is never needed.
// Its methods keep the first mistake that they find in err, and then return zero values.
type object struct {
	names  []string // in the order of the text
	values map[string][]byte
	err    error
}

// parseObject finds the fields of an object. They are parts of data, not copies.
func parseObject(data []byte) (*object, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8; save the file as UTF-8")
	}
	parts, ok := split(data, '{', '}', ":,")
	if !ok {
		return nil, whyNoObject(data)
	}
	o := &object{values: make(map[string][]byte, len(parts)/2)}
	for i := 0; i < len(parts); i += 2 {
		var name string
		if parts[i][0] != '"' || json.Unmarshal(parts[i], &name) != nil {
			return nil, whyNoObject(data)
		}
		if o.values[name] != nil {
			return nil, fmt.Errorf("it has the field %q twice; remove one", name)
		}
		o.names = append(o.names, name)
		o.values[name] = parts[i+1]
	}
	return o, nil
}

// whyNoObject explains why data is not a valid JSON object.
func whyNoObject(data []byte) error {
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return errors.New("it is a Git LFS pointer, not the data; run git lfs pull")
	}
	if bytes.Contains(data, []byte("}\r{")) {
		return errors.New("its lines end in CR alone; save it with LF or CRLF")
	}
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(data, new(struct{})), &syntax) {
		return fmt.Errorf("it is not valid JSON (%v, at byte %d); mend it or remove it", syntax, syntax.Offset)
	}
	return errors.New("it is not a JSON object; write one object for each record")
}

// has reports whether a field is there and is not null.
func (o *object) has(name string) bool { return o.values[name] != nil && !isNull(o.values[name]) }

// isNull also holds for NaN, which pandas has in place of a missing value.
func isNull(value []byte) bool { return string(value) == "null" || string(value) == "NaN" }

func (o *object) fail(format string, args ...any) {
	if o.err == nil {
		o.err = fmt.Errorf(format, args...)
	}
}

// get decodes a field, unless it is missing. shape says in words what it must be.
func (o *object) get(name, shape string, into any) {
	if o.has(name) && json.Unmarshal(o.values[name], into) != nil {
		o.fail("the field %s is not %s; make it one", name, shape)
	}
}

func (o *object) optionalText(name string) (value string) {
	o.get(name, "a string", &value)
	return value
}

func (o *object) text(name string) string {
	if !o.has(name) {
		o.fail("the field %s is missing; add it", name)
	}
	return o.optionalText(name)
}

// id reads the first of some fields that is there, or gives "". It may be a string or a whole number, which pandas may write as 11.0.
func (o *object) id(names ...string) string {
	for _, name := range names {
		if !o.has(name) {
			continue
		}
		id := strings.TrimSuffix(string(o.values[name]), ".0")
		if strings.Trim(id, "0123456789") != "" {
			id = ""
			o.get(name, "a string or a whole number", &id)
		}
		if id == "" {
			o.fail("the field %s is empty; name the problem there", name)
		}
		return id
	}
	return ""
}

// list returns the text of each item of a list, so that numbers of any size, and Python's NaN and Infinity, stay as they are.
func (o *object) list(name string) [][]byte {
	if !o.has(name) {
		return nil
	}
	items, ok := split(o.values[name], '[', ']', ",")
	if !ok {
		o.fail("the field %s is not a list; make it one", name)
	}
	return items
}

// embedded returns the content of a string that holds JSON. If a tool has already decoded that string, it returns the field's text.
func (o *object) embedded(name string) []byte {
	value := o.values[name]
	switch {
	case !o.has(name):
		return nil
	case value[0] != '"':
		return value
	case bytes.IndexByte(value, '\\') < 0:
		return bytes.TrimSpace(value[1 : len(value)-1])
	}
	return bytes.TrimSpace([]byte(o.text(name)))
}

// embeddedObject reads a string that holds a JSON object. An empty string is an empty object.
func (o *object) embeddedObject(name string) *object {
	content := o.embedded(name)
	if len(content) == 0 {
		return &object{}
	}
	inner, err := parseObject(content)
	if err != nil {
		return &object{err: fmt.Errorf("%s: %w", name, err)}
	}
	return inner
}
