package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

const ignoreCase, anyOrder, acceptsEmpty = "ignore_case", "any_order", "accepts_empty"

var conventions = []result.Convention{result.Testlib, result.ICPC, result.CMS, result.AHC}

var juryKeys = []string{
	string(result.Testlib), string(result.ICPC), string(result.CMS), string(result.AHC),
	"language", "entry", "args", "full_score", acceptsEmpty,
}

func (p *parser) readChecker(problem *Problem, n *yaml.Node) {
	problem.HasComparison = n != nil
	if n != nil && n.Kind == yaml.MappingNode {
		p.readCheckerKeys(problem, n)
		return
	}
	var mode string
	set(&p.reader, &mode, n, "checker", oneOf(CheckerModes...))
	applyMode(&problem.Checker, mode)
}

// CheckerModes are the built-in checkers that need no further keys.
var CheckerModes = []string{string(result.Tokens), string(result.Lines), string(result.Exact), ignoreCase, anyOrder}

func applyMode(checker *result.Checker, mode string) {
	switch mode {
	case "":
	case ignoreCase:
		checker.Compare = result.Tokens
		checker.IgnoreCase = true
	case anyOrder:
		checker.Compare = result.Tokens
		checker.AnyOrder = 1
	default:
		checker.Compare = result.Comparison(mode)
	}
}

func (p *parser) readCheckerKeys(problem *Problem, n *yaml.Node) {
	builtinKeys := []string{
		"compare", "ignore_case", "ignore_spacing", "ignore_blank_lines", "numeric",
		"tolerance", "absolute_tolerance", "relative_tolerance", "any_order",
	}
	checker := &problem.Checker
	fields := p.fields(n, "the checker", slices.Concat(builtinKeys, juryKeys)...)
	given := func(key string) bool { return fields[key] != nil }
	if slices.ContainsFunc(juryKeys, given) {
		if i := slices.IndexFunc(builtinKeys, given); i >= 0 {
			p.failf(fields[builtinKeys[i]], "%s means nothing to a custom checker; remove it, or pass it in `args`", builtinKeys[i])
		}
		clearComparison(&problem.Problem)
		problem.CustomChecker = p.readJury(problem, n, fields, "the checker")
		return
	}
	set(&p.reader, &checker.Compare, fields["compare"], "checker", oneOf(result.Tokens, result.Lines, result.Exact))
	set(&p.reader, &checker.IgnoreCase, fields["ignore_case"], "ignore_case", func(s string) (bool, error) {
		checker.ASCIICase = strings.EqualFold(s, "ascii")
		ignores, err := parseBool(s)
		if err != nil && !checker.ASCIICase {
			return false, fmt.Errorf("%q is neither true nor false, nor ascii; write one of those", s)
		}
		return ignores || checker.ASCIICase, nil
	})
	set(&p.reader, &checker.IgnoreSpacing, fields["ignore_spacing"], "ignore_spacing", parseBool)
	set(&p.reader, &checker.IgnoreBlankLines, fields["ignore_blank_lines"], "ignore_blank_lines", parseBool)
	set(&p.reader, &checker.Numeric, fields["numeric"], "numeric", parseBool)
	set(&p.reader, &checker.AnyOrder, fields["any_order"], "any_order", func(s string) (int, error) {
		levels, err := strconv.Atoi(s)
		if err != nil || levels < 1 {
			return 0, fmt.Errorf("%q is not a number of levels; use 1 for the outermost array, or 2 for those in it too", s)
		}
		return levels, nil
	})
	problem.ExactNumbers = given("tolerance") || given("absolute_tolerance") || given("relative_tolerance")
	set(&p.reader, &checker.Tolerance, fields["tolerance"], "tolerance", parseTolerance)
	set(&p.reader, &checker.RelativeTolerance, fields["relative_tolerance"], "relative_tolerance", parseTolerance)
	set(&p.reader, &checker.AbsoluteTolerance, fields["absolute_tolerance"], "absolute_tolerance", parseTolerance)
}

func parseTolerance(s string) (float64, error) {
	tolerance, err := parseNumber(s)
	if tolerance >= 10 && strings.ContainsAny(s, "eE") {
		meant := strings.NewReplacer("e+", "e-", "e", "e-").Replace(strings.ToLower(s))
		return 0, fmt.Errorf("%s would accept almost any number; did you mean %s?", s, meant)
	}
	return tolerance, err
}

func (p *parser) readJury(problem *Problem, n *yaml.Node, fields map[string]*yaml.Node, what string) *model.Jury {
	problem.hasJury = true
	jury := &model.Jury{JuryInfo: result.JuryInfo{Args: p.readTexts(fields["args"], "an argument")}}
	given := slices.DeleteFunc(slices.Clone(conventions), func(convention result.Convention) bool {
		return fields[string(convention)] == nil
	})
	if len(given) != 1 {
		p.failf(n, "%s needs one convention; write {testlib: FILE}, {icpc: FILE} or {ahc: FILE}, or for a checker {cms: FILE}", what)
		return nil
	}
	jury.Convention = given[0]
	set(&p.reader, &jury.AcceptsEmpty, fields[acceptsEmpty], acceptsEmpty, parseBool)
	set(&p.reader, &jury.FullScore, fields["full_score"], "full_score", func(s string) (float64, error) {
		score, err := parseScore(s)
		if err == nil && score <= 0 {
			err = errors.New("it must be above 0")
		}
		return score, err
	})
	source := p.readSource(fields[string(jury.Convention)], fields, what, p.Languages.CompleteTool)
	if source == nil {
		return nil
	}
	jury.Name = source.Name
	jury.Source = *source
	return jury
}

// readProcedure reads how a solution is run: its interactor, its number of passes, and its input and output files.
func (p *parser) readProcedure(problem *Problem, fields map[string]*yaml.Node) {
	if n := fields["interactor"]; n != nil {
		problem.Interactor = p.readJury(problem, n, p.fields(n, "the interactor", juryKeys...), "the interactor")
	}
	set(&p.reader, &problem.Passes, fields["passes"], "passes", parseCount)
	if n := fields["files"]; n != nil {
		names := p.fields(n, "files", "input", "output")
		set(&p.reader, &problem.Files.Input, names["input"], "input", parseText)
		set(&p.reader, &problem.Files.Output, names["output"], "output", parseText)
	}
	for _, item := range p.items(fields["grader"]) {
		problem.grader = append(problem.grader, p.graderFiles(item)...)
	}
}
