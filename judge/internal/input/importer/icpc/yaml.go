package icpc

import (
	"errors"
	"io/fs"
	"slices"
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

// A keySet is the keys that any version of the format allows in one mapping.
type keySet struct {
	critical string // the keys in which a typo would change verdicts
	others   string
	nested   map[string]keySet
}

func problemKeys() keySet {
	scoring := keySet{critical: "objective", others: "show_test_data_groups"}
	return keySet{
		critical: "problem_format_version type validation validator_flags limits grading scoring constants",
		others: "name uuid version credits author source source_url license rights_owner embargo_until keywords " +
			"languages libraries allow_file_writing",
		nested: map[string]keySet{"grading": scoring, "scoring": scoring, "limits": {
			critical: "time_limit memory output code compilation_time validation_passes validation_time " +
				"time_multiplier time_multipliers time_resolution",
			others: "time_safety_margin compilation_memory validation_memory validation_output",
		}},
	}
}

func configKeys() keySet {
	return keySet{
		critical: "output_validator_flags output_validator_args on_reject grading grader_flags accept_score reject_score " +
			"max_score score_aggregation require_pass scoring",
		others: "args range input_validator_flags input_validator_args static_validation static_validation_score " +
			"static_validator_args input_visualizer_args output_visualizer_args full_feedback hint description",
		nested: map[string]keySet{"scoring": {critical: "score aggregation require_pass"}},
	}
}

// decodeKnown is decode for a file whose keys are fixed.
func (r *reader) decodeKnown(file string, into any, v keySet) {
	var document yaml.Node
	r.decode(file, &document)
	if len(document.Content) > 0 {
		r.badYAML(file, document.Decode(into))
		r.checkKeys(file, document.Content[0], v)
	}
}

func (r *reader) checkKeys(file string, n *yaml.Node, v keySet) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	critical := strings.Fields(v.critical)
	known := strings.Fields(v.critical + " " + v.others)
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		inner, nests := v.nested[key.Value]
		switch {
		case nests:
			r.checkKeys(file, n.Content[i+1], inner)
		case key.Value == "<<" || slices.Contains(known, key.Value):
		case slices.Contains(strings.Fields(v.nested["limits"].critical), key.Value):
			r.failf(file, key.Line, "%q is a limit; move it under `limits:` in the package", key.Value)
		case slices.Contains(critical, text.Nearest(key.Value, known)):
			r.failf(file, key.Line, "unknown key %q; %s Correct or remove it in the package", key.Value, text.Suggest(key.Value, known))
		default:
			r.Notef("%s:%d: the unknown key %q is passed over; %s", file, key.Line, key.Value, text.Suggest(key.Value, known))
		}
	}
}
