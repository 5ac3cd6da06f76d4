package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

// MostPasses bounds Problem.Passes.
const MostPasses = 1000

// HasTolerance reports whether a checker lets numbers differ.
func HasTolerance(c result.Checker) bool {
	return c.Tolerance != 0 || c.AbsoluteTolerance != 0 || c.RelativeTolerance != 0
}

// Complete gives a problem its defaults, and holds it to the one set of rules, wherever it came from. It leaves the cases
// to CompleteCases, or to package archive, which can name their files. Its error joins a *FieldError for each part that is at fault.
func Complete(p *Problem) error {
	p.Checker.Compare = cmp.Or(p.Checker.Compare, result.Tokens)
	p.Checker.IgnoreCase = p.Checker.IgnoreCase || p.Checker.ASCIICase
	if !HasTolerance(p.Checker) && !p.ExactNumbers {
		p.Checker.Tolerance = p.Kind.tolerance()
	}
	return errors.Join(
		CompleteLimits(&p.Limits),
		validateKind(p),
		InField("Checker", validateChecker(p)),
		validateJury("CustomChecker", p.CustomChecker, result.Testlib, result.ICPC, result.CMS, result.AHC),
		validateJury("Interactor", p.Interactor, result.Testlib, result.ICPC, result.AHC),
		validateProcedure(p),
		completeScoring(p),
	)
}

// CompleteLimits is the part of Complete for the limits.
func CompleteLimits(l *Limits) error {
	d := DefaultLimits
	l.Time = cmp.Or(l.Time, d.Time)
	l.Memory = cmp.Or(l.Memory, d.Memory)
	l.Output = cmp.Or(l.Output, d.Output)
	l.Source = cmp.Or(l.Source, d.Source)
	l.Processes = cmp.Or(l.Processes, d.Processes)
	l.Compile = cmp.Or(l.Compile, d.Compile)
	l.Jury = cmp.Or(l.Jury, d.Jury)
	err := cmp.Or(
		validateTime("Time", l.Time), validateTime("Wall", cmp.Or(l.Wall, l.Time)),
		validateTime("CompileTime", l.Compile), validateTime("CheckerTime", l.Jury),
		validateSize("Memory", l.Memory, MB), validateSize("Output", l.Output, 1), validateSize("Source", l.Source, 1),
		InField("Limits.Processes", CheckProcesses(l.Processes)),
	)
	if err == nil && l.Wall != 0 && l.Wall < l.Time {
		return FieldErrorf("Limits.Wall", "the wall limit (%s) is below the time limit (%s); set a higher one",
			FormatDuration(l.Wall), FormatDuration(l.Time))
	}
	return err
}

// The upper bounds keep a limit from overflowing when it is scaled. The lower ones catch a number in the wrong unit.
func validateTime(field string, limit time.Duration) error {
	if limit < time.Millisecond || limit > 1000*time.Hour {
		return FieldErrorf("Limits."+field, "%v is out of range; use 1 ms to 1000 hours, in nanoseconds", limit)
	}
	return nil
}

func validateSize(field string, limit, least int64) error {
	if limit < least || limit > 1<<50 {
		return FieldErrorf("Limits."+field, "%d is out of range; use %d to 2^50, in bytes", limit, least)
	}
	return nil
}

// CheckProcesses refuses a limit on processes that is out of range.
func CheckProcesses(count int) error {
	if count < 1 || count > MostProcesses {
		return fmt.Errorf("%d is not a number of processes; use 1 to %d, the solution itself included", count, MostProcesses)
	}
	return nil
}

func validateKind(p *Problem) error {
	k := p.Kind
	hasNodes := k.Signature.Uses(ListNode) || k.Signature.Uses(TreeNode)
	switch {
	case k.Prelude != "" && k.Prelude != LeetCode:
		return FieldErrorf("Prelude", "%q is not a prelude; the only one is %s", k.Prelude, LeetCode)
	case k.Prelude != "" && k.Name != ClassKind:
		return FieldErrorf("Prelude", "a prelude is for a class problem; add the signature of its one method, or remove the prelude")
	case k.SharedProcess && k.Tests == "":
		return FieldErrorf("SharedProcess", "only tests can share the solution's process; remove that, or add tests")
	case k.Prelude == "" && hasNodes:
		return FieldErrorf("Signature", "ListNode and TreeNode come from a prelude; add the prelude %s to the problem", LeetCode)
	}
	refused := map[KindName][]string{
		ClassKind: {"Interactor", "Passes", "Files", "Prefix", "Tests"},
		CallKind:  {"CustomChecker", "Interactor", "Passes", "Files"},
		TestKind:  {"Checker", "CustomChecker", "Interactor", "Passes", "Files", "Generator", "Validator"},
	}
	has := map[string]bool{
		"Checker": p.hasOwnComparison(), "CustomChecker": p.CustomChecker != nil, "Interactor": p.Interactor != nil,
		"Passes": p.Passes > 1, "Files": p.Files != result.Files{}, "Prefix": k.Prefix != "", "Tests": k.Tests != "",
		"Generator": p.Generator != nil, "Validator": p.Validator != nil,
	}
	titles := map[KindName]string{ClassKind: "a class problem", CallKind: "a call problem", TestKind: "a test program"}
	for _, field := range refused[k.Name] {
		if has[field] {
			return FieldErrorf(field, "%s cannot have `%s`; remove that", titles[k.Name], KeyOf(field))
		}
	}
	return nil
}

// KeyOf is what a manifest calls a field of a problem.
func KeyOf(field string) string {
	if field == "CustomChecker" {
		return "checker"
	}
	return strings.ToLower(text.Pattern(`\B[A-Z]`).ReplaceAllString(field, "_$0"))
}

// hasOwnComparison reports whether the built-in checker was given, or differs from the default for the problem's kind.
func (p *Problem) hasOwnComparison() bool {
	return p.HasComparison || p.Checker != result.Checker{Compare: result.Tokens, Tolerance: p.Kind.tolerance()}
}

func validateChecker(p *Problem) error {
	c := p.Checker
	outOfRange := cmp.Or(
		InField("Checker.Tolerance", CheckTolerance(c.Tolerance, 1)),
		InField("Checker.RelativeTolerance", CheckTolerance(c.RelativeTolerance, 1)),
		InField("Checker.AbsoluteTolerance", CheckTolerance(c.AbsoluteTolerance, 1e18)),
	)
	depth := p.Kind.Signature.Returns.Depth
	ignoresSpace := c.IgnoreSpacing || c.IgnoreBlankLines
	switch {
	case !slices.Contains([]result.Comparison{result.Tokens, result.Lines, result.Exact}, c.Compare):
		return fmt.Errorf("%q is not a comparison; use tokens, lines or exact", c.Compare)
	case p.CustomChecker != nil && p.hasOwnComparison():
		return errors.New("a built-in comparison or a tolerance means nothing to a custom checker; remove one of the two")
	case p.Interactor != nil && p.hasOwnComparison():
		return errors.New("only a custom checker can follow an interactor; remove this one")
	case outOfRange != nil:
		return outOfRange
	case c.Tolerance > 0 && c.AbsoluteTolerance+c.RelativeTolerance > 0:
		return errors.New("tolerance is both the absolute and the relative one; give it alone, or them")
	case c.AnyOrder != 0 && depth == 0:
		return errors.New("only a class problem that returns an array can take it in any order; remove that, or use a custom checker")
	case c.AnyOrder < 0 || c.AnyOrder > depth:
		return fmt.Errorf("%d levels of arrays cannot be in any order, since the answer has %d; use 1 for the outermost", c.AnyOrder, depth)
	case c.Compare == result.Tokens:
	case c.Compare == result.Exact && ignoresSpace:
		return errors.New("an exact comparison ignores no white space; compare as lines")
	case p.Kind.Name == ClassKind:
		return fmt.Errorf("a class problem's values are compared by their type, not as %s; remove that", c.Compare)
	case c.Numeric && c.Compare == result.Exact:
		return errors.New("`numeric` needs output to be compared as tokens or lines, not exact; remove one of the two")
	case c.Numeric && c.IgnoreCase:
		return errors.New("numeric lines cannot ignore case; compare as tokens, or remove `ignore_case`")
	case HasTolerance(c):
		return fmt.Errorf("a tolerance needs output to be compared as tokens, not %s; remove one of the two", c.Compare)
	}
	return nil
}

// CheckTolerance refuses a tolerance that is not from 0 to below a bound.
func CheckTolerance(tolerance, bound float64) error {
	if tolerance >= 0 && tolerance < bound {
		return nil
	}
	return fmt.Errorf("the tolerance %g is out of range; use a number from 0 to below %g, such as 1e-6", tolerance, bound)
}

func validateJury(field string, jury *Jury, conventions ...result.Convention) error {
	switch {
	case jury == nil:
	case jury.Convention == result.CMS && !slices.Contains(conventions, result.CMS):
		return FieldErrorf(field+".Convention", "CMS's convention is only for checkers; give an interactor in testlib's, the ICPC's or AtCoder's")
	case !slices.Contains(conventions, jury.Convention):
		return FieldErrorf(field+".Convention", "%q is not a convention; use one of %v", jury.Convention, conventions)
	case !(jury.FullScore >= 0 && jury.FullScore < 1e100):
		return FieldErrorf(field+".FullScore", "the full score must be above 0")
	}
	return nil
}

func validateProcedure(p *Problem) error {
	follows := func(jury *Jury, convention result.Convention) bool {
		return jury != nil && jury.Convention == convention
	}
	for _, files := range append([]result.Files{p.Files}, p.PossibleFiles...) {
		for _, name := range []string{files.Input, files.Output} {
			if name != "" && !IsPlainName(name) {
				return FieldErrorf("Files", "%q is not a plain file name; write one such as input.txt", name)
			}
		}
	}
	switch {
	case p.Files.Input != "" && p.Files.Input == p.Files.Output:
		return FieldErrorf("Files", "the input and the output are the same file; give them different names")
	case p.Interactor != nil && p.Files != result.Files{}:
		return FieldErrorf("Files", "an interactive solution uses stdin and stdout; remove `files`")
	case p.CustomChecker != nil && follows(p.Interactor, result.ICPC):
		return FieldErrorf("CustomChecker", "an ICPC interactor gives the verdict itself; remove the checker")
	case p.CustomChecker != nil && follows(p.Interactor, result.AHC):
		return FieldErrorf("CustomChecker", "AtCoder's tester gives the score itself; remove the checker")
	case p.Passes < 0 || p.Passes > MostPasses:
		return FieldErrorf("Passes", "%d is not a number of passes; use 1 to %d", p.Passes, MostPasses)
	case p.Passes > 1 && !follows(p.CustomChecker, result.ICPC) && !follows(p.Interactor, result.ICPC):
		return FieldErrorf("Passes", "only an ICPC checker or interactor can ask for another pass; add one")
	}
	return nil
}
