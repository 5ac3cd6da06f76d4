package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

const mostSeeds = 100_000

// A seedRange includes both of its ends.
type seedRange struct{ first, last int64 }

func parseSeeds(s string) (seedRange, error) {
	first, last, isRange := strings.Cut(s, "-")
	if !isRange {
		last = first
	}
	from, fromErr := strconv.ParseUint(strings.TrimSpace(first), 10, 63)
	to, toErr := strconv.ParseUint(strings.TrimSpace(last), 10, 63)
	switch {
	case fromErr != nil || toErr != nil:
		return seedRange{}, fmt.Errorf("%q is not a range of seeds; write one such as 0-99", s)
	case from > to:
		return seedRange{}, fmt.Errorf("the range %s is empty; put the first seed first", s)
	case to-from >= mostSeeds:
		return seedRange{}, fmt.Errorf("the range %s has more than %d seeds; use fewer", s, mostSeeds)
	}
	return seedRange{int64(from), int64(to)}, nil
}

// readSeeds reads an entry of cases that the problem's generator makes.
func (p *parser) readSeeds(problem *Problem, fields map[string]*yaml.Node) []model.Case {
	n := fields["seeds"]
	before := len(p.faults)
	switch {
	case n.Kind == yaml.SequenceNode:
		p.failf(n, "seeds is a list; write a range such as 0-99, and an entry for each range")
		return nil
	case !problem.hasGenerator:
		p.failf(n, "there is no generator to give the seeds to; add `generator:` to the problem")
	case !problem.hasJury && !problem.hasReference:
		p.failf(n, "a generated case has no answer to compare with; give the problem a reference, a custom checker or an interactor")
	case fields["size"] != nil && problem.GeneratorConvention == result.AHC:
		p.failf(fields["size"], "AtCoder's generator takes no size; remove it")
	}
	var seeds seedRange
	set(&p.reader, &seeds, n, "seeds", parseSeeds)
	size := model.DefaultSize
	set(&p.reader, &size, fields["size"], "size", parseCount)
	if len(p.faults) > before {
		return nil
	}
	var cases []model.Case
	for i := range seeds.last - seeds.first + 1 {
		seed := seeds.first + i
		c := model.Case{Name: fmt.Sprintf("%04d", seed), Input: &model.Generated{Seed: seed, Size: size}, Answer: model.Bytes(nil)}
		if problem.referenceAnswers() {
			c.Answer = &model.Generated{}
		}
		cases = append(cases, c)
	}
	return cases
}

// referenceAnswers reports whether the reference can answer an input by itself, and something would read that answer.
func (p *Problem) referenceAnswers() bool {
	isAHC := p.CustomChecker != nil && p.CustomChecker.Convention == result.AHC
	return p.Reference != nil && p.Interactor == nil && p.Passes <= 1 && !isAHC
}
