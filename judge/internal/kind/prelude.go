package kind

import (
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
)

// CheckPrelude fails if a kind's prelude is unknown, has no class problem to serve, or is missing where nodes need it.
func CheckPrelude(k model.Kind) error {
	switch {
	case k.Prelude != "" && k.Prelude != model.LeetCode:
		return fmt.Errorf("%q is not a prelude; the only one is %s", k.Prelude, model.LeetCode)
	case k.Prelude != "" && k.Name != model.ClassKind:
		return errors.New("a prelude is for a class problem; add the signature of its one method, or remove the prelude")
	case k.Prelude == "" && (k.Signature.Uses(model.ListNode) || k.Signature.Uses(model.TreeNode)):
		return fmt.Errorf("ListNode and TreeNode come from a prelude; add the prelude %s to the problem", model.LeetCode)
	}
	return nil
}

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
