package manifest

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// mostSeeds bounds the generated cases of a whole manifest, each of which takes some memory.
const mostSeeds = 100_000

const seedMark = "{seed}"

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
	}
	return seedRange{int64(from), int64(to)}, nil
}

// readGenerated reads an entry of cases that a generator makes: its own, or else the problem's.
func (p *parser) readGenerated(problem *Problem, fields map[string]*yaml.Node) []model.Case {
	n := cmp.Or(fields["seeds"], fields["generator"])
	before := len(p.faults)
	generator, name, tools := problem.Generator, "", &problem.Problem
	if fields["generator"] != nil {
		generator, tools = p.readCaseGenerator(problem, fields["generator"]), &model.Problem{}
	}
	if fields["generator"] != nil && generator != nil {
		name = strings.TrimSuffix(path.Base(generator.Name), path.Ext(generator.Name))
	}
	set(&p.reader, &name, fields["name"], "name", parseText)
	args := p.readTexts(fields["args"], "an argument")
	usesSeed := fields["args"] == nil || strings.Contains(strings.Join(args, " "), seedMark)
	switch {
	case n.Kind == yaml.SequenceNode && n == fields["seeds"]:
		p.failf(n, "seeds is a list; write a range such as 0-99, and an entry for each range")
		return nil
	case fields["generator"] == nil && !problem.hasGenerator:
		p.failf(n, "there is no generator to give the seeds to; add `generator:` to the problem")
	case !problem.hasJury && !problem.hasReference:
		p.failf(n, "a generated case has no answer to compare with; give the problem a reference, a custom checker or an interactor")
	case tools.GeneratorConvention == result.AHC && cmp.Or(fields["size"], fields["args"]) != nil:
		p.failf(cmp.Or(fields["size"], fields["args"]), "AtCoder's generator takes no size or args; remove that")
	case fields["size"] != nil && fields["args"] != nil:
		p.failf(fields["size"], "args takes the place of SEED SIZE; put the size among them")
	}
	// Entries without seeds are numbered in their order.
	seeds := seedRange{problem.unseeded[name], problem.unseeded[name]}
	if fields["seeds"] == nil {
		problem.unseeded[name]++
	}
	set(&p.reader, &seeds, fields["seeds"], "seeds", parseSeeds)
	size := model.DefaultSize
	set(&p.reader, &size, fields["size"], "size", parseCount)
	switch more := seeds.last - seeds.first; {
	case more >= mostSeeds-p.generated:
		p.failf(n, "this makes more than %d seeds in the manifest; use fewer", mostSeeds)
	case more > 0 && !usesSeed:
		p.failf(fields["args"], `every seed would give the same input; put "%s" among the args`, seedMark)
	}
	if len(p.faults) > before {
		return nil
	}
	var cases []model.Case
	for i := range seeds.last - seeds.first + 1 {
		seed := seeds.first + i
		input := &model.Generated{Generator: generator, Run: tools.GeneratorCase(seed, size), Files: tools.ForGenerator().Files}
		if fields["args"] != nil {
			input.Run.Args = withSeed(args, seed)
		}
		c := model.Case{Name: path.Join(name, fmt.Sprintf("%04d", seed)), Input: input, Answer: model.Bytes(nil)}
		if problem.referenceAnswers() {
			c.Answer = &model.Generated{}
		}
		cases = append(cases, c)
	}
	p.generated += int64(len(cases))
	return cases
}

// readCaseGenerator gives entries that name one program the same source, so that it is built once.
func (p *parser) readCaseGenerator(problem *Problem, n *yaml.Node) *model.Source {
	source := p.readProgram(n, "the generator", p.Languages.CompleteTool)
	if source == nil {
		return nil
	}
	for _, known := range problem.CaseGenerators {
		if known.Path == source.Path && known.Entry == source.Entry && known.Language == source.Language {
			return known
		}
	}
	problem.CaseGenerators = append(problem.CaseGenerators, source)
	return source
}

func withSeed(args []string, seed int64) (filled []string) {
	for _, arg := range args {
		filled = append(filled, strings.ReplaceAll(arg, seedMark, strconv.FormatInt(seed, 10)))
	}
	return filled
}

// readAnswers reads the key that has the reference answer some written inputs.
func (p *parser) readAnswers(problem *Problem, n *yaml.Node) bool {
	var maker string
	set(&p.reader, &maker, n, "answers", oneOf("reference"))
	isUnread := problem.hasReference && problem.Reference == nil
	if maker != "" && !isUnread && !problem.referenceAnswers() {
		p.failf(n, "the problem has no reference that can answer an input by itself; add `reference:`, or write the answers")
	}
	return maker != ""
}

// referenceAnswers reports whether the reference can answer an input by itself, and something would read that answer.
func (p *Problem) referenceAnswers() bool {
	isAHC := p.CustomChecker != nil && p.CustomChecker.Convention == result.AHC
	return p.Reference != nil && p.Interactor == nil && p.Passes <= 1 && !isAHC
}
