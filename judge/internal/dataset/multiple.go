package dataset

import (
	"cmp"
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
)

var multiPLE = format{name: "MultiPL-E", marks: []string{"language", "prompt", "tests"}, ids: []string{"name"}, read: readMultiPLE}

// multiPLELanguage gives Gavel's name for a language that MultiPL-E names by its files' ending.
func multiPLELanguage(name string) string {
	return cmp.Or(map[string]string{"py": "python", "js": "javascript", "rs": "rust", "go_test.go": "go"}[name], name)
}

func readMultiPLE(fields *object, task *Task) error {
	language := multiPLELanguage(fields.text("language"))
	task.prompt = fields.text("prompt")
	task.setTests(language, "", fields.text("tests"), 15*time.Second)
	task.adapt = func(kind *model.Kind, code string, whole bool) string {
		if whole {
			code = fitWholeSolution(kind, task.prompt, code)
		}
		if kind.Syntax == "java" {
			code = replaceJavatuples(kind, code)
		}
		return code
	}
	return nil
}

// fitWholeSolution mends tests that were written to follow the prompt and an unfinished function.
func fitWholeSolution(kind *model.Kind, prompt, code string) string {
	if rest, closes := strings.CutPrefix(strings.TrimSpace(kind.Tests), "}"); closes {
		kind.Tests = rest + "\n"
	}
	// The tests bring their own main.
	code = mainFunction().ReplaceAllString(code, "$1 sample_main(")
	switch kind.Syntax {
	case "cpp":
		kind.Prefix = "#include <assert.h>\n#include <bits/stdc++.h>\n"
	case "java":
		// The tests are a method of the solution's last class, and close it.
		kind.Prefix = "import java.util.*;\n"
		if end := strings.LastIndex(code, "}"); end >= 0 {
			return code[:end]
		}
	case "go":
		if !goPackageClause().MatchString(code) {
			code = goPackageClause().FindString(prompt) + "\n" + code
		}
		for _, name := range []string{`"testing"`, `"fmt"`} {
			if !strings.Contains(code, name) {
				code = goPackageClause().ReplaceAllString(code, "$0; import "+name)
			}
		}
	}
	return code
}

var (
	mainFunction     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(int|fn|void)\s+main\s*\(`) })
	goPackageClause  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^package \w+`) })
	javatuplesImport = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`import org\.javatuples\.(\*|Pair);`) })
)

//go:embed Pair.java
var javaPair string

// replaceJavatuples stands in for a library that every Java prompt imports, and of which the tests use only Pair.
func replaceJavatuples(kind *model.Kind, code string) string {
	kind.Prefix = javatuplesImport().ReplaceAllString(kind.Prefix, "")
	if strings.Contains(kind.Prefix+code+kind.Tests, "Pair") && !strings.Contains(code, "\nclass Pair") {
		kind.Tests += "\n" + javaPair
	}
	return javatuplesImport().ReplaceAllString(code, "")
}
