package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// ClassTolerance is TopCoder's, and the default for a class problem's doubles.
const ClassTolerance = 1e-9

// MostPasses bounds Problem.Passes.
const MostPasses = 1000

// HasTolerance reports whether a checker lets numbers differ.
func HasTolerance(c Checker) bool {
	return c.Tolerance != 0 || c.AbsoluteTolerance != 0 || c.RelativeTolerance != 0
}

// Validate returns a *FieldError for the first fault in a problem that was not read from a manifest. A manifest is
// checked by the same rules while it is read, so that its errors can name a line.
func Validate(p *Problem) error {
	return cmp.Or(
		ValidateLimits(p.Limits),
		InField("Checker", validateChecker(p)),
		validateProcedure(p),
		validateScoring(p.Scoring),
		validateCases(p),
	)
}

// ValidateLimits is the part of Validate for the limits.
func ValidateLimits(l Limits) error {
	// Far larger values would overflow when they are scaled.
	const longest, largest = 1000 * time.Hour, 1 << 50
	times := map[string]time.Duration{"Time": l.Time, "Wall": cmp.Or(l.Wall, l.Time), "CompileTime": l.Compile, "CheckerTime": l.Jury}
	for _, field := range []string{"Time", "Wall", "CompileTime", "CheckerTime"} {
		if times[field] <= 0 || times[field] > longest {
			return FieldErrorf("Limits."+field, "%v is out of range; use 1 ms to 1000 hours", times[field])
		}
	}
	sizes := map[string]int64{"Memory": l.Memory, "Output": l.Output, "Source": l.Source}
	for _, field := range []string{"Memory", "Output", "Source"} {
		if sizes[field] <= 0 || sizes[field] > largest {
			return FieldErrorf("Limits."+field, "%d is out of range; use 1 to 2^50 bytes", sizes[field])
		}
	}
	switch {
	case l.Time < time.Millisecond:
		return FieldErrorf("Limits.Time", "%v is less than a millisecond; the unit is the nanosecond", l.Time)
	case l.Memory < MB:
		return FieldErrorf("Limits.Memory", "%d is less than a megabyte; the unit is the byte", l.Memory)
	case l.Wall != 0 && l.Wall < l.Time:
		return FieldErrorf("Limits.Wall", "it is below the time limit of %s; raise it", FormatDuration(l.Time))
	case l.Processes < 1 || l.Processes > MostProcesses:
		return FieldErrorf("Limits.Processes", "%d is out of range; use 1 to %d, the solution itself included", l.Processes, MostProcesses)
	}
	return nil
}

func validateChecker(p *Problem) error {
	c := p.Checker
	within := func(tolerance, bound float64) bool { return tolerance >= 0 && tolerance < bound }
	switch {
	case !slices.Contains([]Comparison{Tokens, Lines, Exact}, c.Compare):
		return fmt.Errorf("%q is not a comparison; use tokens, lines or exact", c.Compare)
	case !within(c.Tolerance, 1) || !within(c.RelativeTolerance, 1) || !within(c.AbsoluteTolerance, 1e18):
		return fmt.Errorf("a tolerance is out of range; use a small number such as 1e-6")
	case c.Tolerance > 0 && c.AbsoluteTolerance+c.RelativeTolerance > 0:
		return fmt.Errorf("the tolerance is both the absolute and the relative one; give it alone, or them")
	case c.Compare == Lines && c.Numeric && c.IgnoreCase:
		return fmt.Errorf("numeric lines cannot ignore case; use tokens")
	case c.Compare != Tokens && (p.Kind.Name == ClassKind || HasTolerance(c)), c.Compare == Exact && c.Numeric:
		return fmt.Errorf("numbers and a class problem's values cannot be compared as %s; use tokens", c.Compare)
	}
	return ValidateAnyOrder(p)
}

// ValidateAnyOrder fails if the checker would disregard the order of arrays that the answer does not have.
func ValidateAnyOrder(p *Problem) error {
	levels := p.Checker.AnyOrder
	depth := p.Kind.Signature.Returns.Depth
	switch {
	case levels != 0 && depth == 0:
		return fmt.Errorf("only a class problem that returns an array can take it in any order; remove that, or use a custom checker")
	case levels < 0 || levels > depth:
		return fmt.Errorf("%d levels of arrays cannot be in any order, since the answer has %d; use 1 for the outermost", levels, depth)
	}
	return nil
}

func validateProcedure(p *Problem) error {
	checker := p.CustomChecker
	interactor := p.Interactor
	follows := func(jury *Jury, conventions ...Convention) bool {
		return jury != nil && slices.Contains(conventions, jury.Convention)
	}
	badScore := func(jury *Jury) bool { return jury != nil && !(jury.FullScore >= 0 && jury.FullScore < 1e100) }
	badName := func(name string) bool { return name != "" && !IsPlainName(name) }
	switch {
	case checker != nil && !follows(checker, Testlib, ICPC, CMS, AHC):
		return FieldErrorf("CustomChecker.Convention", "%q is not a convention; use testlib, icpc, cms or ahc", checker.Convention)
	case interactor != nil && !follows(interactor, Testlib, ICPC, AHC):
		return FieldErrorf("Interactor.Convention", "%q is not a convention for interactors; use testlib, icpc or ahc", interactor.Convention)
	case badScore(checker):
		return FieldErrorf("CustomChecker.FullScore", "it must be above 0")
	case badScore(interactor):
		return FieldErrorf("Interactor.FullScore", "it must be above 0")
	case p.Kind.Name == ClassKind && (interactor != nil || p.Passes > 1 || p.Files != Files{}):
		return FieldErrorf("Signature", "a class problem cannot have an interactor, passes or named files")
	case (p.Kind.Name == TestKind || p.Kind.Name == CallKind) && (checker != nil || interactor != nil || p.Files != Files{}):
		return FieldErrorf("Tests", "a test program or a call problem cannot have a custom checker, an interactor or named files")
	case interactor != nil && p.Files != Files{}:
		return FieldErrorf("Files", "an interactive solution uses stdin and stdout")
	case follows(interactor, ICPC) && checker != nil:
		return FieldErrorf("CustomChecker", "an ICPC interactor gives the verdict itself")
	case p.Passes < 0 || p.Passes > MostPasses:
		return FieldErrorf("Passes", "%d is out of range; use 1 to %d", p.Passes, MostPasses)
	case p.Passes > 1 && !follows(checker, ICPC) && !follows(interactor, ICPC):
		return FieldErrorf("Passes", "only an ICPC checker or interactor can ask for another pass; add one")
	case badName(p.Files.Input) || badName(p.Files.Output) || p.Files.Input != "" && p.Files.Input == p.Files.Output:
		return FieldErrorf("Files", "they must be two plain file names, such as input.txt and output.txt")
	}
	return nil
}

func validateScoring(s *Scoring) error {
	if s == nil {
		return nil
	}
	if s.Objective != Maximize && s.Objective != Minimize {
		return FieldErrorf("Scoring.Objective", "%q is not an objective; use max or min", s.Objective)
	}
	var earlier []string
	for i, g := range s.Groups {
		field := fmt.Sprintf("Scoring.Groups[%d]", i)
		switch {
		case slices.Contains(earlier, g.Name) || g.Name == "" && len(s.Groups) > 1:
			return FieldErrorf(field, "it needs a name of its own")
		case !slices.Contains([]Rule{AllOrNothing, Sum, Min}, g.Rule):
			return FieldErrorf(field, "%q is not a rule; use all, sum or min", g.Rule)
		case g.Points != nil && (*g.Points < 0 || math.IsNaN(*g.Points) || *g.Points > 1e100):
			return FieldErrorf(field, "it cannot be worth %g points", *g.Points)
		case g.Rule == AllOrNothing && g.Points == nil:
			return FieldErrorf(field, "it is all or nothing, but has no points; add them")
		case g.Rule == AllOrNothing && s.Objective == Minimize && *g.Points > 0:
			return FieldErrorf(field, "it is all or nothing, and nothing would be the best score to minimise; use the rule sum")
		case slices.ContainsFunc(g.Needs, func(need string) bool { return !slices.Contains(earlier, need) }):
			return FieldErrorf(field, "it needs a group that does not come before it")
		case g.Size == 0:
			return FieldErrorf(field, "no case is in it")
		}
		earlier = append(earlier, g.Name)
	}
	return nil
}

func validateCases(p *Problem) error {
	if len(p.Cases) == 0 {
		return FieldErrorf("Cases", "there are none, so a pass would prove nothing")
	}
	names := make(map[string]bool, len(p.Cases))
	for i, c := range p.Cases {
		isItsGroup := func(g Group) bool { return g.Name == c.Group }
		switch {
		case names[c.Name]:
			return FieldErrorf(fmt.Sprintf("Cases[%d].Name", i), "an earlier case is called %q too", c.Name)
		case c.Group != "" && (p.Scoring == nil || !slices.ContainsFunc(p.Scoring.Groups, isItsGroup)):
			return FieldErrorf(fmt.Sprintf("Cases[%d].Group", i), "the problem has no group %q", c.Group)
		case c.CheckerArgs != nil && p.CustomChecker == nil && p.Interactor == nil:
			return FieldErrorf(fmt.Sprintf("Cases[%d].CheckerArgs", i), "the problem has no custom checker or interactor to take them")
		}
		names[c.Name] = true
	}
	return nil
}
