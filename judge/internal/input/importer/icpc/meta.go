package icpc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// These defaults apply where a package gives no value. The format calls this memory limit typical.
const (
	defaultMemory = 2048 * model.MB
	defaultPasses = 2
)

// metadata is what matters to judging in problem.yaml.
type metadata struct {
	Version          string `yaml:"problem_format_version"`
	Type, Validation words
	ValidatorFlags   words `yaml:"validator_flags"`
	Languages        words
	Libraries        words
	Grading, Scoring struct{ Objective string }
	Constants        map[string]yaml.Node
	Limits           struct {
		Time                 string `yaml:"time_limit"`
		Compile              string `yaml:"compilation_time"`
		Passes               int    `yaml:"validation_passes"`
		Memory, Output, Code string
		CompileMemory        string  `yaml:"compilation_memory"`
		ValidationTime       string  `yaml:"validation_time"`
		ValidationMemory     string  `yaml:"validation_memory"`
		ValidationOutput     string  `yaml:"validation_output"`
		Resolution           string  `yaml:"time_resolution"`
		Multiplier           numeral `yaml:"time_multiplier"`
		Multipliers          struct {
			Accepted numeral `yaml:"ac_to_time_limit"`
		} `yaml:"time_multipliers"`
	}
}

type meta struct {
	given     metadata
	ini       map[string]string
	legacy    bool
	constants *strings.Replacer // nil if there are none
}

// is reports whether the problem is of a kind, such as "interactive". Legacy packages give that under
// validation.
func (m *meta) is(kind string) bool {
	return slices.Contains(m.given.Type, kind) || slices.Contains(m.given.Validation, kind)
}

func (r *reader) readMeta() {
	r.decodeKnown("problem.yaml", &r.given, problemKeys())
	r.ini = parseINI(r.settings("domjudge-problem.ini"))
	version := cmp.Or(r.given.Version, "legacy")
	r.Format = "ICPC package, " + version
	r.legacy = strings.HasPrefix(version, "legacy")
	if !slices.Contains([]string{"legacy", "legacy-icpc", "2023-07", "2023-07-draft", "2025-09", "2025-09-draft"}, version) {
		r.Unresolvedf("format version %s is not known, and is read as 2025-09; check this entry against the package", version)
	}
	for _, kind := range slices.Concat(r.given.Type, r.given.Validation) {
		if !slices.Contains(strings.Fields("pass-fail scoring interactive multi-pass submit-answer default custom score"), kind) {
			r.failf("problem.yaml", 0, "%q is not a known type or validation; correct it in the package", kind)
		}
	}
	if r.is("submit-answer") {
		r.LeftOut = "its submissions are answers, and Gavel judges programs"
	}
	if r.is("multi-pass") {
		r.Passes = cmp.Or(r.given.Limits.Passes, defaultPasses)
	}
	if allowed := strings.Join(r.given.Languages, ", "); allowed != "" && allowed != "all" {
		r.Unresolvedf("solutions are not restricted to %s; judge only solutions in those", allowed)
	}
	if len(r.given.Libraries) > 0 {
		r.Unresolvedf("solutions are not given the libraries %s; add them to their language's `flags`", strings.Join(r.given.Libraries, ", "))
	}
	if r.exists("static_validator") {
		r.Unresolvedf("the static validator is not run; apply it to the solutions yourself")
	}
	r.readConstants()
}

func (r *reader) readConstants() {
	var pairs []string
	for name, n := range r.given.Constants {
		variants := map[string]string{}
		if n.Kind == yaml.MappingNode {
			r.badYAML("problem.yaml", n.Decode(&variants))
		} else {
			var value string
			r.badYAML("problem.yaml", n.Decode(&value))
			variants["value"] = value
		}
		pairs = append(pairs, "{{"+name+"}}", variants["value"], `\constant{`+name+"}", variants["value"])
		for variant, value := range variants {
			pairs = append(pairs, "{{"+name+"."+variant+"}}", value, `\constant{`+name+"."+variant+"}", value)
		}
	}
	if len(pairs) > 0 {
		r.constants = strings.NewReplacer(pairs...)
	}
}

func parseINI(content string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(content) {
		line, _, _ = strings.Cut(line, ";")
		if key, value, ok := strings.Cut(line, "="); ok {
			values[strings.TrimSpace(key)] = strings.Trim(value, " \t\r\n'\"")
		}
	}
	return values
}

func (r *reader) readLimits() {
	given := r.given.Limits
	r.Limits.Time = cmp.Or(
		quantity(r, "problem.yaml", "time_limit", given.Time, "s", model.ParseDuration),
		quantity(r, ".timelimit", "the time limit", r.settings(".timelimit"), "s", model.ParseDuration),
		quantity(r, "domjudge-problem.ini", "timelimit", r.ini["timelimit"], "s", model.ParseDuration))
	if r.Limits.Time == 0 {
		r.readTiming()
	}
	r.Limits.Compile = quantity(r, "problem.yaml", "compilation_time", given.Compile, "s", model.ParseDuration)
	r.Limits.Memory = cmp.Or(quantity(r, "problem.yaml", "memory", given.Memory, "MB", model.ParseMemory), defaultMemory)
	r.Limits.Output = quantity(r, "problem.yaml", "output", given.Output, "MB", model.ParseSize)
	r.Limits.Source = quantity(r, "problem.yaml", "code", given.Code, "KB", model.ParseSize)
	r.Limits.Checker = quantity(r, "problem.yaml", "validation_time", given.ValidationTime, "s", model.ParseDuration)
	// A compiler has the same memory as a checker. A compiler that runs out gives CE, but a checker only JE.
	fixed := model.DefaultLimits.ForJury()
	checkFixed := func(tell func(string, ...any), key, value string, fixed int64) {
		if asked := quantity(r, "problem.yaml", key, value, "MB", model.ParseSize); asked > fixed {
			tell("%s is %s, but Gavel always allows %s; see that this is enough", key, model.FormatSize(asked), model.FormatSize(fixed))
		}
	}
	checkFixed(r.Unresolvedf, "compilation_memory", given.CompileMemory, fixed.Memory)
	checkFixed(r.Notef, "validation_memory", given.ValidationMemory, fixed.Memory)
	checkFixed(r.Notef, "validation_output", given.ValidationOutput, fixed.Output)
}

// readTiming reads how the time limit follows from the submissions.
func (r *reader) readTiming() {
	given := r.given.Limits
	usual := numeral(2)
	if r.legacy {
		usual = 5
	}
	multiplier := float64(cmp.Or(given.Multipliers.Accepted, given.Multiplier, usual))
	if multiplier < 1 || multiplier > 1000 {
		r.failf("problem.yaml", 0, "the time multiplier is %v; use one from 1 to 1000", multiplier)
	}
	resolution := quantity(r, "problem.yaml", "time_resolution", given.Resolution, "s", model.ParseDuration)
	r.Timing = &draft.Timing{Multiplier: multiplier, Resolution: cmp.Or(resolution, time.Second)}
}

// quantity reads a limit, which is in unit unless it names its own.
func quantity[T any](r *reader, file, what, value, unit string, parse func(string) (T, error)) (limit T) {
	value = strings.TrimSpace(value)
	if value == "" {
		return limit
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		value = strconv.FormatFloat(number, 'f', -1, 64) + unit
	}
	limit, err := parse(value)
	if err != nil {
		r.failf(file, 0, "%s: %v", what, err)
	}
	return limit
}
