package kind

import (
	"github.com/gavel/gavel/judge/internal/harness"
)

// readExample reads a case as LeetCode shows one.
func (k class) readExample(record map[string]any, answerOptional bool) (input, answer []byte, err error) {
	if err := textKeys.check(record, valueKeys, "has an example's input here", answerOptional); err != nil {
		return nil, nil, err
	}
	if written, isText := harness.TextOf(record["input"]); isText {
		input, err = harness.ParseExampleInput(k.sig, []byte(written))
	} else {
		// YAML has read the brackets of the only argument.
		input, err = harness.EncodeArgs(k.sig, []any{record["input"]})
	}
	if output, given := record["output"]; given && err == nil {
		answer, err = harness.ParseExampleOutput(k.sig, output)
	}
	return input, answer, err
}
