package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// A problem is the recipe for one archive.
type problem struct {
	name      string
	call      string    // Go expression that calls a solution with args; empty for stdin and stdout
	solutions [2]string // in solutions/NAME, with different algorithms
	edges     []string  // inputs that a random generator would hardly find
	bands     []band
	total     int // cases, examples included

	// bruteForce returns errTooLarge for a case beyond its reach. It may use the
	// case's answer to tell, but for nothing else.
	bruteForce func(*builder, testCase) (answer string, err error)
}

var errTooLarge = errors.New("too large for brute force")

// A band is a run of cases from the generator.
type band struct {
	minSize, maxSize int
	count            int
	perAnswer        int // the most cases that may share an answer, to spread the answers
}

// A testCase of a class problem holds JSON; any other holds plain text.
type testCase struct {
	number        int
	input, answer string
}

// An archive is a problem's cases, every one of them checked.
type archive struct {
	problem
	*builder
	cases       []testCase
	examples    int // how many of the cases come from the statement
	bruteForced int
	seed        int // the last one used
}

func makeArchive(p problem, scratch string) (*archive, error) {
	a := &archive{problem: p, builder: newBuilder(p, scratch)}
	examples, err := p.readExamples()
	if err != nil {
		return nil, err
	}
	if len(examples) == 0 {
		return nil, errors.New("no examples")
	}
	a.examples = len(examples)
	for _, example := range examples {
		if err := a.add(example); err != nil {
			return nil, err
		}
	}
	for _, input := range p.edges {
		c, err := a.nextCase(input)
		if err != nil {
			return nil, err
		}
		if err := a.add(c); err != nil {
			return nil, err
		}
	}
	for _, b := range p.bands {
		if err := a.addBand(b); err != nil {
			return nil, err
		}
	}
	if len(a.cases) != p.total {
		return nil, fmt.Errorf("the recipe makes %d cases, want %d", len(a.cases), p.total)
	}
	return a, nil
}

// addBand tries seed after seed, passing over inputs that the archive has and
// answers that the band has enough of.
func (a *archive) addBand(b band) error {
	const seedsPerCase = 100 // so that a band that cannot be filled is an error, not a hang
	answers := map[string]int{}
	lastSeed := a.seed + seedsPerCase*b.count
	for added := 0; added < b.count; {
		a.seed++
		if a.seed > lastSeed {
			return fmt.Errorf("sizes %d to %d gave only %d of %d cases", b.minSize, b.maxSize, added, b.count)
		}
		size := b.minSize + a.seed%(b.maxSize-b.minSize+1)
		input, err := a.runTool("generator.go", "", strconv.Itoa(a.seed), strconv.Itoa(size))
		if err != nil {
			return err
		}
		c, err := a.nextCase(input)
		if err != nil {
			return fmt.Errorf("seed %d, size %d: %w", a.seed, size, err)
		}
		if a.has(input) || answers[c.answer] == b.perAnswer {
			continue
		}
		if err := a.add(c); err != nil {
			return fmt.Errorf("seed %d, size %d: %w", a.seed, size, err)
		}
		answers[c.answer]++
		added++
	}
	return nil
}

func (a *archive) has(input string) bool {
	return slices.ContainsFunc(a.cases, func(c testCase) bool { return c.input == input })
}

// nextCase gives an input the next number and an answer, as yet unchecked.
func (a *archive) nextCase(input string) (testCase, error) {
	answer, err := a.runSolution(a.solutions[0], input)
	return testCase{a.cases[len(a.cases)-1].number + 1, input, answer}, err
}

func (a *archive) add(c testCase) error {
	if err := a.verify(c); err != nil {
		return fmt.Errorf("case %d: %w\ninput: %s", c.number, err, c.input)
	}
	a.cases = append(a.cases, c)
	return nil
}

func (a *archive) verify(c testCase) error {
	if a.has(c.input) {
		return errors.New("repeats an earlier case")
	}
	if _, err := a.runTool("validator.go", c.input); err != nil {
		return err
	}
	for _, solution := range a.solutions {
		answer, err := a.runSolution(solution, c.input)
		if err != nil {
			return err
		}
		if answer != c.answer {
			return fmt.Errorf("%s answers %q, not %q", solution, answer, c.answer)
		}
	}
	switch answer, err := a.bruteForce(a.builder, c); {
	case errors.Is(err, errTooLarge):
	case err != nil:
		return err
	case answer != c.answer:
		return fmt.Errorf("brute force answers %q, not %q", answer, c.answer)
	default:
		a.bruteForced++
	}
	return nil
}
