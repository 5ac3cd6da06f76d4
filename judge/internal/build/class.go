package build

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// compileSolution builds the source as it would be submitted, and words any
// failure in the contestant's terms. lasting says that the outcome may be cached.
func (b *Builder) compileSolution(ctx context.Context, slot *sandbox.Slot, p *plan) (a artifact, lasting bool, err error) {
	if p.sig == nil {
		return b.compile(ctx, slot, p, p.unit(p.source))
	}
	expectation := harness.Expectation(p.language.Syntax, p.sig)
	all := bytes.Join(append(slices.Collect(maps.Values(p.includes)), p.source), []byte("\n"))
	names := []string{p.sig.Class, harness.MethodName(p.language.Syntax, p.sig)}
	if p.language.Syntax == model.Go {
		names = names[1:]
	}
	for _, name := range names {
		if !harness.Mentions(all, name) {
			return artifact{Failure: fmt.Sprintf("there is no %s: %s", name, expectation)}, true, nil
		}
	}

	submitted := harness.Cut(p.source)
	unit := p.unit(submitted)
	if a, lasting, err = b.compile(ctx, slot, p, unit); err != nil || a.Failure == "" {
		return a, lasting, err
	}
	if !bytes.Equal(submitted, p.source) {
		// The rest may lean on something inside a CUT HERE block.
		whole, wholeLasts, err := b.compile(ctx, slot, p, p.unit(p.source))
		if lasting = lasting && wholeLasts; err != nil || whole.Failure == "" {
			return whole, lasting, err
		}
	}
	if !strings.Contains(a.Output, harness.DriverMark) || strings.Contains(a.Output, "undefined reference") {
		return a, lasting, nil
	}
	if p.language.Syntax == model.CPP {
		// An unclosed brace, say, is reported in the driver that follows it.
		alone := harness.Prepare(model.CPP, nil, submitted, p.extension)
		alone.Link = []string{"-c"}
		if own, lasting, err := b.compile(ctx, slot, p, alone); err != nil || own.Failure != "" {
			return own, lasting, err
		}
	}
	// A warning or a note may name the contestant's file too. In C++, what is left
	// here is an error in a template that only the driver instantiates.
	ownError := `(?m)^(?:\./)?` + regexp.QuoteMeta(p.name) + `:[\d:]+ `
	if p.language.Syntax != model.Go {
		ownError += "error: "
	}
	if matched, _ := regexp.MatchString(ownError, a.Output); matched {
		// An indented line belongs to the message above it.
		a.Output = regexp.MustCompile(`(?m)^.*`+harness.DriverMark+`.*(?:\n[ \t].*)*\n?`).ReplaceAllString(a.Output, "")
		return a, lasting, nil
	}
	a.Failure, a.Output = "it cannot be called: "+expectation, driverErrors(a.Output, p.sig.Class)
	return a, lasting, nil
}

// driverErrors keeps what the compiler objected to in the driver, as far as it
// makes sense without the lines of a file that the contestant has never seen.
func driverErrors(output, class string) string {
	located := regexp.MustCompile(harness.DriverMark + `(?:\.go:[\d:]+|\S* error:) (.*)`)
	goMismatch := regexp.MustCompile(`^cannot use .* \(value of (?:\w+ )?type (.*)\) as (.*) value in argument .*`)
	telling := regexp.MustCompile(`\b` + class + `\b|^(cannot convert|cannot use|incompatible types:|undefined:|too many|not enough) `)
	var reasons []string
	for _, m := range located.FindAllStringSubmatch(output, 3) {
		reason := goMismatch.ReplaceAllString(m[1], "cannot use $1 as $2")
		if telling.MatchString(reason) && !strings.Contains(reason, harness.DriverMark) && !strings.Contains(reason, "choose(") {
			reasons = append(reasons, reason)
		}
	}
	return strings.Join(slices.Compact(reasons), "\n")
}
