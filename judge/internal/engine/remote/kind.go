package remote

import (
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
)

// maxArrayDepth is the deepest nesting that harness.ParseSignature accepts.
const maxArrayDepth = 8

// validateKind fails unless a manifest could have described the kind, and the language can solve it.
func validateKind(k model.Kind, language *model.Language) error {
	switch k.Name {
	case model.StdioKind:
		return nil
	case model.ClassKind:
		if !isValidSignature(k.Signature) || kind.SourcesOf(k).CheckLanguage(language) != nil {
			return errors.New("the job's class cannot be built")
		}
		return nil
	case model.TestKind:
		// Tests are source like any other, and run only in the sandbox. A build refuses those that it cannot run.
		return nil
	case model.CallKind:
		// The function's name reaches the driver as a quoted string.
		return nil
	}
	return fmt.Errorf("the job's kind of problem, %q, is unknown", k.Name)
}

// isValidSignature matters because a signature's names are copied into generated code.
func isValidSignature(signature model.Signature) bool {
	seen := map[string]bool{}
	for _, param := range signature.Params {
		if seen[param.Name] || !harness.IsIdentifier(param.Name) || !isValidType(param.Type) {
			return false
		}
		seen[param.Name] = true
	}
	changed := signature.Changed()
	returnsChanged := changed >= 0 && signature.Params[changed].Type == signature.Returns
	if signature.Void && !returnsChanged {
		return false
	}
	return harness.IsIdentifier(signature.Class) && harness.IsIdentifier(signature.Method) && isValidType(signature.Returns)
}

func isValidType(t model.Type) bool {
	return t.Scalar >= model.Int && t.Scalar <= model.TreeNode && t.Depth >= 0 && t.Depth <= maxArrayDepth
}
