package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

const ignoreCase, anyOrder, acceptsEmpty = "ignore_case", "any_order", "accepts_empty"

var conventions = []model.Convention{model.Testlib, model.ICPC, model.CMS, model.AHC}

var juryKeys = []string{
	string(model.Testlib), string(model.ICPC), string(model.CMS), string(model.AHC), "language", "entry", "args", "full_score", acceptsEmpty,
}

func (p *parser) readChecker(problem *Problem, n *yaml.Node) {
	if n == nil {
		return
	}
	checker := &problem.Checker
	if n.Kind != yaml.MappingNode {
		set(&p.reader, &checker.Compare, n, "checker", oneOf(model.Tokens, model.Lines, model.Exact, ignoreCase, anyOrder))
		switch checker.Compare {
		case ignoreCase:
			checker.Compare = model.Tokens
			checker.IgnoreCase = true
		case anyOrder:
			checker.Compare = model.Tokens
			checker.AnyOrder = 1
		}
	} else if !p.readCheckerKeys(problem, n) {
		return
	}
	if err := model.ValidateAnyOrder(&problem.Problem); err != nil && len(p.faults) == 0 {
		p.failf(n, "%v", err)
	}
	switch {
	case checker.Compare == model.Tokens:
	case checker.Compare == model.Exact && (checker.IgnoreSpacing || checker.IgnoreBlankLines):
		p.failf(n, "an exact comparison ignores no white space; compare as lines")
	case problem.Kind.Name == model.ClassKind:
		p.failf(n, "a class problem's values are compared by their type, not as %s; remove that", checker.Compare)
	case checker.Numeric && checker.Compare == model.Lines && checker.IgnoreCase:
		p.failf(n, "numeric lines cannot ignore case; compare as tokens, or remove `ignore_case`")
	case checker.Numeric && checker.Compare == model.Exact:
		p.failf(n, "`numeric` needs output to be compared as tokens or lines, not %s; remove one of the two", checker.Compare)
	case model.HasTolerance(*checker):
		p.failf(n, "a tolerance needs output to be compared as tokens, not %s; remove one of the two", checker.Compare)
	}
}

// readCheckerKeys reports whether the checker is a built-in one.
func (p *parser) readCheckerKeys(problem *Problem, n *yaml.Node) bool {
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
		problem.CustomChecker = p.readJury(problem, n, fields, "the checker")
		return false
	}
	set(&p.reader, &checker.Compare, fields["compare"], "checker", oneOf(model.Tokens, model.Lines, model.Exact))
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
	if given("absolute_tolerance") || given("relative_tolerance") {
		checker.Tolerance = 0
		if given("tolerance") {
			p.failf(fields["tolerance"], "tolerance is both the absolute and the relative one; give it alone, or them")
		}
	}
	set(&p.reader, &checker.Tolerance, fields["tolerance"], "tolerance", toleranceBelow(1))
	set(&p.reader, &checker.RelativeTolerance, fields["relative_tolerance"], "relative_tolerance", toleranceBelow(1))
	set(&p.reader, &checker.AbsoluteTolerance, fields["absolute_tolerance"], "absolute_tolerance", toleranceBelow(1e18))
	return true
}

func toleranceBelow(bound float64) func(string) (float64, error) {
	return func(s string) (float64, error) {
		tolerance, err := parseNumber(s)
		switch {
		case err == nil && tolerance >= 10 && strings.ContainsAny(s, "eE"):
			err = fmt.Errorf("%s would accept almost any number; did you mean %s?", s,
				strings.NewReplacer("e+", "e-", "e", "e-").Replace(strings.ToLower(s)))
		case err == nil && !(tolerance >= 0 && tolerance < bound):
			err = fmt.Errorf("%s is out of range; use a number from 0 to below %g, such as 1e-6", s, bound)
		}
		return tolerance, err
	}
}

func (p *parser) readJury(problem *Problem, n *yaml.Node, fields map[string]*yaml.Node, what string) *model.Jury {
	problem.hasJury = true
	jury := &model.Jury{JuryInfo: model.JuryInfo{Args: p.readTexts(fields["args"], "an argument")}}
	given := slices.DeleteFunc(slices.Clone(conventions), func(convention model.Convention) bool {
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
	for _, key := range []string{"interactor", "passes", "files"} {
		if fields[key] != nil && fields["signature"] != nil {
			p.failf(fields[key], "a class problem cannot have `%s`; remove that, or the signature", key)
		}
	}
	if n := fields["interactor"]; n != nil {
		problem.Interactor = p.readJury(problem, n, p.fields(n, "the interactor", juryKeys...), "the interactor")
		switch i := problem.Interactor; {
		case i == nil:
		case i.Convention == model.CMS:
			p.failf(n, "CMS's convention is only for checkers; give an interactor in testlib's, the ICPC's or AtCoder's")
		case fields["files"] != nil:
			p.failf(fields["files"], "an interactive solution uses stdin and stdout; remove `files`")
		case fields["checker"] != nil && i.Convention == model.ICPC:
			p.failf(fields["checker"], "an ICPC interactor gives the verdict itself; remove the checker")
		case fields["checker"] != nil && i.Convention == model.AHC:
			p.failf(fields["checker"], "AtCoder's tester gives the score itself; remove the checker")
		case fields["checker"] != nil && problem.CustomChecker == nil && len(p.faults) == 0:
			p.failf(fields["checker"], "only a custom checker can follow an interactor; remove this one")
		}
	}
	set(&p.reader, &problem.Passes, fields["passes"], "passes", func(s string) (int, error) {
		passes, err := strconv.Atoi(s)
		if err != nil || passes < 1 || passes > model.MostPasses {
			return 0, fmt.Errorf("%q is not a number of passes; use 1 to %d", s, model.MostPasses)
		}
		isICPC := func(jury *model.Jury) bool { return jury != nil && jury.Convention == model.ICPC }
		if passes > 1 && !isICPC(problem.CustomChecker) && !isICPC(problem.Interactor) && len(p.faults) == 0 {
			return 0, errors.New("only an ICPC checker or interactor can ask for another pass; add one")
		}
		return passes, nil
	})
	if n := fields["files"]; n != nil {
		names := p.fields(n, "files", "input", "output")
		set(&p.reader, &problem.Files.Input, names["input"], "input", parseFileName)
		set(&p.reader, &problem.Files.Output, names["output"], "output", parseFileName)
		if problem.Files.Input == problem.Files.Output && problem.Files.Input != "" {
			p.failf(n, "the input and the output are the same file; give them different names")
		}
	}
	for _, item := range p.items(fields["grader"]) {
		problem.grader = append(problem.grader, p.graderFiles(item)...)
	}
}

func parseFileName(s string) (string, error) {
	if !model.IsPlainName(s) {
		return "", fmt.Errorf("%q is not a plain file name; write one such as input.txt", s)
	}
	return s, nil
}
