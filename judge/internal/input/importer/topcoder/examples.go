package topcoder

import (
	"errors"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	exampleNumber = `^(\d{1,6})\)(?:\s+(.*))?$`
	returnsLine   = `(?i)^returns\s*:(.*)$`
)

// An example holds the lines of one example in a statement.
type example struct {
	name   string
	args   []line // the first is what follows the number
	result []line // the value after "Returns:", and then any explanation
}

// splitExamples goes back from each "Returns:" to the nearest number, because
// an explanation may have a numbered list of its own.
func splitExamples(file string, lines []line) ([]example, error) {
	var examples []example
	seen := map[string]bool{}
	start := -1
	unanswered := -1
	result := -1
	noResult := func() error {
		return model.Faultf(file, lines[unanswered].number, "example %s has no line `Returns: VALUE`; copy the whole example",
			lines[unanswered].trimmed())
	}
	for i, l := range lines {
		if m := text.Pattern(exampleNumber).FindStringSubmatch(l.trimmed()); m != nil {
			isBare := m[2] == "" && !seen[m[1]]
			if isBare && unanswered >= 0 {
				return nil, noResult()
			}
			start = i
			if isBare {
				unanswered = i
			}
		}
		returns := text.Pattern(returnsLine).FindStringSubmatch(l.trimmed())
		if returns == nil {
			continue
		}
		if start < 0 {
			return nil, model.Faultf(file, l.number,
				"this `Returns:` belongs to no example; put a number such as `1)` on a line before its arguments")
		}
		m := text.Pattern(exampleNumber).FindStringSubmatch(lines[start].trimmed())
		if seen[m[1]] {
			return nil, model.Faultf(file, lines[start].number,
				"there is a second example %s; keep one statement in a file, and each example once", m[1])
		}
		seen[m[1]] = true
		if len(examples) > 0 {
			last := &examples[len(examples)-1]
			last.result = append(last.result, lines[result+1:start]...)
		}
		examples = append(examples, example{
			name:   m[1],
			args:   append([]line{{m[2], lines[start].number}}, lines[start+1:i]...),
			result: []line{{returns[1], l.number}},
		})
		start = -1
		unanswered = -1
		result = i
	}
	if unanswered >= 0 {
		return nil, noResult()
	}
	if len(examples) == 0 {
		return nil, model.Faultf(file, 0, "no example has a line `Returns: VALUE`; copy the whole statement")
	}
	last := &examples[len(examples)-1]
	last.result = append(last.result, lines[result+1:]...)
	return examples, nil
}

// readExamples reads strings as TopCoder writes them, with Java's escapes. If
// one cannot be read so, then the paste has lost its escapes, all of them.
func readExamples(file string, sig *model.Signature, examples []example) (cases []testCase, explanations string, err error) {
	cases, explanations, escapedErr := readExamplesIn(notation{escaped: true}, file, sig, examples)
	if escapedErr == nil {
		return cases, explanations, nil
	}
	cases, explanations, err = readExamplesIn(notation{}, file, sig, examples)
	return cases, explanations, furthestError(escapedErr, err)
}

// furthestError returns nil if the second attempt succeeded. Otherwise it returns the error of the attempt that
// got further, whose notation is more likely the right one.
func furthestError(first, second error) error {
	a, _ := errors.AsType[*model.Fault](first)
	b, _ := errors.AsType[*model.Fault](second)
	if a != nil && b != nil && a.Line > b.Line && !errors.Is(b, errAmbiguous) {
		return first
	}
	return second
}

func readExamplesIn(n notation, file string, sig *model.Signature, examples []example) ([]testCase, string, error) {
	var cases []testCase
	var explanations strings.Builder
	for _, e := range examples {
		args, err := n.readArguments(sig, join(e.args))
		if err != nil {
			return nil, "", valueFault(file, e.args, "example "+e.name, err)
		}
		result := join(e.result)
		expected, end, err := n.read(result, func(s *scanner) []any {
			defer s.endOfLine()
			return []any{s.value(sig.Returns, false)}
		})
		if err != nil {
			return nil, "", valueFault(file, e.result, "example "+e.name, err)
		}
		cases = append(cases, testCase{e.name, args, expected[0]})
		if prose := e.result[strings.Count(result[:end], "\n")+1:]; len(prose) > 0 {
			explanations.WriteString("\nOn example " + e.name + "\n" + formatProse(prose))
		}
	}
	return cases, explanations.String(), nil
}

func (n notation) readArguments(sig *model.Signature, source string) ([]any, error) {
	args, _, err := n.read(source, func(s *scanner) []any {
		defer s.end()
		return s.arguments(sig)
	})
	return args, err
}
