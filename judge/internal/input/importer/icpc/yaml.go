package icpc

import (
	"errors"
	"io/fs"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// The most that is read into memory of a source or statement, and of a file of settings.
const (
	maxSource   = 64 * model.MB
	maxSettings = model.MB
)

func (r *reader) bytes(name string) []byte { return r.bytesUpTo(name, maxSource) }

func (r *reader) bytesUpTo(name string, most int64) []byte {
	info, err := fs.Stat(r.fsys, r.path(name))
	var data []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > most:
		err = errors.New("it is larger than " + model.FormatSize(most))
	default:
		data, err = fs.ReadFile(r.fsys, r.path(name))
	}
	if err != nil {
		r.failf(name, 0, "cannot read it: %v", disk.Reason(err))
	}
	return data
}

// settings returns a file's text, or "" if it is missing.
func (r *reader) settings(name string) string {
	if !r.exists(name) {
		return ""
	}
	data, err := text.Decode(r.bytesUpTo(name, maxSettings))
	if err != nil {
		r.failf(name, 0, "cannot read it: %v", err)
	}
	return strings.ReplaceAll(string(data), "\u00a0", " ")
}

// decode parses a YAML file into a value, which stays unchanged if the file is missing or empty.
func (r *reader) decode(name string, into any) {
	content := r.settings(name)
	if r.constants != nil {
		content = r.constants.Replace(content)
	}
	r.faults = append(r.faults, yamlfile.Decode([]byte(content), r.path(name), into)...)
}

func (r *reader) badYAML(name string, err error) {
	r.faults = append(r.faults, yamlfile.Faults(r.path(name), err)...)
}

// words is a list, or one string of words. It is nil only if it was not given.
type words []string

func (w *words) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*w = append(words{}, strings.Fields(n.Value)...)
		return nil
	}
	*w = words{}
	return n.Decode((*[]string)(w))
}
