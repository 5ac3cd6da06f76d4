package icpc

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

type testCase struct {
	name      string   // its path under data, without the extension
	args      []string // for the output validator
	validator string   // the one that the case names, or ""
}

// A config is a testdata.yaml, a test_group.yaml, or a case's own file.
type config struct {
	Flags          *validatorFlags `yaml:"output_validator_flags"`
	ValidatorArgs  words           `yaml:"output_validator_args"`
	SubmissionArgs words           `yaml:"args"`

	OnReject    string `yaml:"on_reject"`
	Grading     string
	Range       words
	GraderFlags words    `yaml:"grader_flags"`
	AcceptScore *numeral `yaml:"accept_score"`
	RejectScore *numeral `yaml:"reject_score"`

	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	RequirePass words  `yaml:"require_pass"`
	// The same three, as the 2023-07 draft has them.
	Scoring struct {
		Score, Aggregation string
		RequirePass        words `yaml:"require_pass"`
	}

	file string // "" if there is none
}

// validatorFlags are words, or a map that gives them with the name of a validator.
type validatorFlags struct {
	name  string
	flags words
}

func (v *validatorFlags) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return n.Decode(&v.flags)
	}
	var given struct {
		Name   string
		Flags  words
		Others map[string]yaml.Node `yaml:",inline"`
	}
	if err := n.Decode(&given); err != nil {
		return err
	}
	if len(given.Others) > 0 {
		return fmt.Errorf("line %d: output_validator_flags may only have the keys name and flags", n.Line)
	}
	v.name, v.flags = given.Name, given.Flags
	return nil
}

func (r *reader) readConfig(files ...string) *config {
	c := &config{}
	if i := slices.IndexFunc(files, r.exists); i >= 0 {
		c.file = files[i]
		r.decodeKnown(c.file, c, configKeys())
	}
	if len(c.SubmissionArgs) > 0 {
		r.Unresolvedf("solutions are not given the `args` that the cases name; put them into the inputs, or leave those cases out")
	}
	return c
}

func (r *reader) config(dir string) *config {
	if r.configs[dir] == nil {
		r.configs[dir] = r.readConfig(path.Join("data", dir, "test_group.yaml"), path.Join("data", dir, "testdata.yaml"))
	}
	return r.configs[dir]
}

// inherited is the nearest config, from dir upwards, that has a key; or else the top one.
func (r *reader) inherited(dir string, has func(*config) bool) *config {
	for !has(r.config(dir)) && dir != "." {
		dir = path.Dir(dir)
	}
	return r.config(dir)
}

func isInput(name string) bool { return strings.EqualFold(path.Ext(name), ".in") }

// findCaseFolders finds the two folders of cases, and names the cases that lie elsewhere.
func (r *reader) findCaseFolders() {
	for _, name := range r.list("data") {
		actual, usual := "data/"+name, "data/"+strings.ToLower(name)
		switch {
		case usual == "data/sample" || usual == "data/secret":
			if other := r.actualNames[usual]; other != "" {
				r.failf("data", 0, "it has both %s and %s; merge them in the package", other, actual)
			}
			r.actualNames[usual] = actual
		case strings.HasPrefix(name, "invalid_") || name == "valid_output": // these test the validators
		case isInput(name) || slices.ContainsFunc(r.walk(actual), isInput):
			r.Notef("%s is left out: cases must be in data/sample or data/secret", actual)
		}
	}
}

func (r *reader) findCases() {
	r.findCaseFolders()
	for _, top := range []string{"sample", "secret"} {
		files := r.walk("data/" + top)
		byRole := map[string]string{}
		for _, file := range files {
			byRole[stem(file)+strings.ToLower(path.Ext(file))] = file
		}
		for _, file := range files {
			name, extension := stem(file), strings.ToLower(path.Ext(file))
			answer := byRole[name+".ans"]
			if answer == "" && r.legacy {
				answer = byRole[name+".out"]
			}
			where := path.Join("data", top, file)
			switch {
			case strings.Contains(file, ".files/"):
				r.Unresolvedf("a case's .files are not given to solutions; if all cases can share them, add them to `grader`")
			case extension == ".in":
				r.addCase(top, file, answer)
			case top == "sample" && byRole[name+".in"] == "" && byRole[name+".interaction"] != "": // only for the statement
			case extension == ".out" && answer == "":
				r.failf(where, 0, "in this version of the format a .out file is not the answer; "+
					"rename or copy it to %s.ans in the package", path.Base(name))
			case file == answer && byRole[name+".in"] == "":
				r.failf(where, 0, "this answer has no input; add %s.in to the package, or remove it", path.Base(name))
			}
		}
	}
	if len(r.cases) == 0 {
		r.LeftOut = "it has no cases in data/sample or data/secret; if they are generated, do that first"
	}
}

func (r *reader) addCase(top, input, answer string) {
	name := path.Join(top, stem(input))
	r.copyData(path.Join("data", top, input), path.Join("cases", r.Name, name+".in"))
	if answer != "" {
		r.copyData(path.Join("data", top, answer), path.Join("cases", r.Name, name+".ans"))
	}
	hasArgs := func(c *config) bool { return c.Flags != nil || c.ValidatorArgs != nil }
	c := r.readConfig("data/" + name + ".yaml")
	group := r.inherited(path.Dir(name), hasArgs)
	if !hasArgs(c) {
		c = group
	}
	own := cmp.Or(c.Flags, &validatorFlags{})
	r.cases = append(r.cases, testCase{name, slices.Concat(r.given.ValidatorFlags, own.flags, c.ValidatorArgs), own.name})
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (r *reader) casesIn(dir string) []testCase {
	return slices.DeleteFunc(slices.Clone(r.cases), func(c testCase) bool { return dir != "." && !strings.HasPrefix(c.name, dir+"/") })
}

// children names the folders in dir that hold cases, and the cases that lie in it.
func (r *reader) children(dir string) (folders []string, own []testCase) {
	for _, c := range r.casesIn(dir) {
		if first, _, nested := strings.Cut(strings.TrimPrefix(c.name, dir+"/"), "/"); nested {
			folders = append(folders, path.Join(dir, first))
		} else {
			own = append(own, c)
		}
	}
	return slices.Compact(folders), own
}

// usualArgs returns the commonest of the cases' validator arguments, and whether all cases have them.
func (r *reader) usualArgs() (args []string, always bool) {
	counts := map[string]int{}
	most := 0
	for _, c := range r.cases {
		key := strings.Join(c.args, "\x00")
		counts[key]++
		if counts[key] >= most {
			args = c.args
			most = counts[key]
		}
	}
	return args, len(counts) == 1
}

// listCases fills in the problem's list of cases, with as few entries as it can. The cases of one entry share
// their validator arguments.
func (r *reader) listCases() {
	usual, _ := r.usualArgs()
	custom := r.hasValidator()
	add := func(name, ending string, args []string) {
		// The braces begin the glob early, which keeps sample/ and secret/ in the cases' names.
		top, rest, _ := strings.Cut(escapeGlob(name), "/")
		entry := draft.Cases{Path: path.Join("cases", r.Name, "{"+top+"}", rest) + ending}
		if top == "sample" && r.Interactor.Path == "" && r.Passes == 0 {
			entry.Origin = "statement"
		}
		if custom && !slices.Equal(args, usual) {
			entry.CheckerArgs = append([]string{}, args...)
		}
		r.Cases = append(r.Cases, entry)
	}
	var list func(dir string)
	list = func(dir string) {
		all := r.casesIn(dir)
		differs := func(c testCase) bool { return custom && !slices.Equal(c.args, all[0].args) }
		if dir != "." && !slices.ContainsFunc(all, differs) {
			add(dir, "/**/*.in", all[0].args)
			return
		}
		folders, own := r.children(dir)
		for _, c := range own {
			add(c.name, ".in", c.args)
		}
		for _, folder := range folders {
			list(folder)
		}
	}
	list(".")
}

var globEscaper = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, `\`, `\\`)

func escapeGlob(name string) string { return globEscaper.Replace(name) }
