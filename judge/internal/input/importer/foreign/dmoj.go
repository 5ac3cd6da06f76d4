package foreign

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

const dmojHarmless = `output_prefix_length|wall_time_factor|hints|pretest_test_cases`

// A dmojCase is a case, or a batch of them.
type dmojCase struct {
	In, Out      string
	Points       *float64
	Batched      []dmojCase
	Dependencies []int
	Others       others `yaml:",inline"`
}

// DMOJ finds no time or memory limit, since DMOJ keeps those on its site.
func DMOJ(r *reader) {
	problem := struct {
		Archive string
		Points  float64
		Checker yaml.Node
		Cases   yaml.Node `yaml:"test_cases"`
		Output  int64     `yaml:"output_limit_length"`
		Others  others    `yaml:",inline"`
	}{Points: 1}
	r.decode(&problem)
	r.checkOthers(problem.Others, dmojHarmless)
	r.Limits.Output = problem.Output
	r.readDMOJChecker(&problem.Checker)
	if problem.Archive != "" {
		var err error
		if r.zip, err = archive.OpenZip(r.fsys, r.path(problem.Archive)); err != nil {
			r.failf("cannot read %s: %v; put that zip beside this file", problem.Archive, disk.Reason(err))
		}
	}
	// In place of a list there may be patterns for the files' names.
	if problem.Cases.Kind == yaml.SequenceNode {
		var cases []dmojCase
		r.checkYAML(problem.Cases.Decode(&cases))
		r.addDMOJCases(cases, problem.Points)
	}
}

func (r *reader) addDMOJCases(cases []dmojCase, usualPoints float64) {
	// DMOJ judges nothing after a failed case that is worth nothing.
	var gates []string
	batches := 0
	for _, c := range cases {
		r.checkOthers(c.Others, dmojHarmless)
		g := group{name: "tests", rule: "sum", points: *cmp.Or(c.Points, &usualPoints), tests: []test{{c.In, c.Out}}}
		g.needs = slices.Concat(gates, subtasks(c.Dependencies))
		if g.points == 0 {
			g.name = "unscored"
		}
		if c.Batched != nil {
			batches++
			g.name = subtask(batches)
			g.rule = "min"
			g.tests = nil
		}
		for _, inner := range c.Batched {
			r.checkOthers(inner.Others, dmojHarmless)
			g.tests = append(g.tests, test{inner.In, inner.Out})
		}
		r.add(g)
		if g.points == 0 {
			gates = append(gates, g.name)
		}
	}
}

func (r *reader) readDMOJChecker(n *yaml.Node) {
	var checker struct {
		Name string
		Args struct {
			Precision *int
			ErrorMode string `yaml:"error_mode"`
			Files     yaml.Node
			Type      string
			Others    others `yaml:",inline"`
		}
	}
	checker.Name = n.Value
	if n.Kind != yaml.ScalarNode {
		r.checkYAML(n.Decode(&checker))
	}
	args := checker.Args
	r.checkOthers(args.Others, `lang|time_limit|memory_limit|compiler_time_limit|feedback|cached`)
	tolerance := math.Pow10(-*cmp.Or(args.Precision, new(6)))
	switch cmp.Or(checker.Name, "standard") + " " + cmp.Or(args.ErrorMode, args.Type, "default") {
	case "standard default":
		r.Checker = draft.Checker{Compare: "lines", IgnoreSpacing: true, IgnoreBlankLines: true}
	case "rstripped default":
		r.Checker = draft.Checker{Compare: "lines"}
	case "identical default":
		r.Checker.Compare = "exact"
	case "floats default":
		r.Checker.Tolerance = tolerance
	case "floats absolute", "floatsabs default":
		r.Checker.AbsoluteTolerance = tolerance
	case "floats relative", "floatsrel default":
		r.Checker.RelativeTolerance = tolerance
	case "bridged default", "bridged testlib":
		r.takeBridged(&args.Files)
	default:
		r.unknownChecker(checker.Name)
	}
	if strings.HasPrefix(checker.Name, "floats") {
		r.Unresolvedf("DMOJ's floats also demands the answer's line breaks, which a tolerance does not; accept that, or write a checker")
	}
}

// takeBridged takes a checker that is a program. Its files are a name, or a list.
func (r *reader) takeBridged(files *yaml.Node) {
	sources := []string{files.Value}
	if files.Kind == yaml.SequenceNode {
		r.checkYAML(files.Decode(&sources))
	}
	sources = slices.DeleteFunc(sources, isHeader)
	if len(sources) != 1 {
		r.Unresolvedf("the checker has %d sources; copy them into a folder, and set `checker: {testlib: FOLDER}`", len(sources))
		return
	}
	r.Checker.Program = r.takeProgram("checker", "testlib", sources[0], 0)
}
