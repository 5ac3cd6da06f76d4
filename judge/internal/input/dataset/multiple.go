package dataset

import (
	"cmp"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

var multiPLE = format{name: "MultiPL-E", marks: []string{"language", "prompt", "tests"}, ids: []string{"name"}, read: readMultiPLE}

// multiPLELanguage gives Gavel's name for a language that MultiPL-E names by its files' ending.
func multiPLELanguage(name string) string {
	return cmp.Or(map[string]string{"py": "python", "js": "javascript", "rs": "rust", "go_test.go": "go"}[name], name)
}

func readMultiPLE(fields *object, task *Task) error {
	name := multiPLELanguage(fields.text("language"))
	task.prompt = fields.text("prompt")
	seconds := cmp.Or(map[string]time.Duration{"rust": 5, "javascript": 5, "go": 30}[name], 15)
	task.setTests(name, "", fields.text("tests"), seconds*time.Second)
	task.problem.Kind.BuiltPlainly = true
	task.adapt = func(kind *model.Kind, code string, whole bool) string {
		hooks := cmp.Or(language.OfSyntax(kind.Syntax).Tests, &language.Tests{})
		parts := language.Joined{Prefix: kind.Prefix, Solution: code, Tests: kind.Tests}
		// The tests may begin by closing the prompt's unfinished function.
		if rest, closes := strings.CutPrefix(strings.TrimSpace(parts.Tests), "}"); whole && closes {
			parts.Tests = rest + "\n"
		}
		if whole && hooks.FitWhole != nil {
			hooks.FitWhole(&parts, task.prompt)
		}
		if hooks.ReplaceLibraries != nil {
			hooks.ReplaceLibraries(&parts)
		}
		kind.Prefix = parts.Prefix
		kind.Tests = parts.Tests
		return parts.Solution
	}
	return nil
}
