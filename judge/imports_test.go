package judge_test

import (
	"go/build"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

// mayImport holds the direction in which data flows. Every package may also
// import model and text.
var mayImport = map[string]string{
	"model": "result", "text": "", "machine": "", "store": "", "sandbox": "", "harness": "", "rank": "", "crash": "", "watch": "",
	"memo":      "",
	"language":  "crash harness memo sandbox store",
	"kind":      "check harness language",
	"report":    "rank",
	"archive":   "harness kind",
	"check":     "harness",
	"build":     "archive crash kind language memo sandbox store",
	"manifest":  "archive build harness kind language yaml.v3",
	"grade":     "build check kind language sandbox store",
	"schedule":  "build grade language sandbox store",
	"importer":  "archive disk draft foreign harness icpc kind manifest polygon topcoder yaml.v3",
	"engine":    "build grade kind machine sandbox schedule store",
	"project":   "archive build kind language manifest statement",
	"statement": "archive",
	"diagnosis": "build crash engine grade language",
	"score":     "dataset engine manifest project report store",
	"gate":      "engine",
	"trial":     "build diagnosis engine grade kind",
	"stress":    "engine harness trial",
	"remote":    "archive build engine grade harness kind language schedule store",
	"save":      "archive disk draft importer kind manifest project",
	"disk":      "archive",
	"arena":     "build companion diagnosis disk draft engine importer kind language manifest page project report statement trial web",
	"api":       "engine manifest project web",
	"trust":     "disk manifest project",
	"web":       "",
	"page":      "rank",
	"dataset":   "check language",
	"bundle":    "archive language",

	"importer/draft":     "archive statement yaml.v3",
	"importer/companion": "draft",
	"importer/foreign":   "archive draft yaml.v3",
	"importer/icpc":      "archive draft yaml.v3",
	"importer/polygon":   "draft",
	"importer/topcoder":  "archive draft harness",

	"browsertest": "",
	"judgetest":   "judge",
}

func foldersIn(t *testing.T, parent string) (names []string) {
	entries, err := os.ReadDir(path.Join("internal", parent))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "testdata" {
			names = append(names, path.Join(parent, entry.Name()))
		}
	}
	return names
}

func TestImportsGoOneWay(t *testing.T) {
	for _, name := range slices.Concat(foldersIn(t, "."), foldersIn(t, "importer")) {
		allowed, listed := mayImport[name]
		if !listed {
			t.Errorf("give package %s its place in mayImport", name)
		}
		if name != "model" && name != "sandbox" {
			allowed += " model text"
		}
		pkg, err := build.ImportDir(path.Join("internal", name), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range pkg.Imports {
			watched := strings.Contains(imported, "/gavel/") || strings.Contains(imported, "yaml")
			if watched && !slices.Contains(strings.Fields(allowed), path.Base(imported)) {
				t.Errorf("%s imports %s", name, imported)
			}
			// Packages browsertest and judgetest look for tools. No entry above allows them, so only tests import them.
			if imported == "os/exec" && name != "sandbox" && name != "browsertest" && name != "judgetest" {
				t.Errorf("%s starts processes outside the sandbox", name)
			}
		}
	}
}

// A method on any of these types would be public API for ever.
func TestResultTypesHaveNoMethods(t *testing.T) {
	var walk func(reflect.Type)
	walk = func(part reflect.Type) {
		if reflect.PointerTo(part).NumMethod() > 0 {
			t.Errorf("%s has methods; make them functions", part)
		}
		switch part.Kind() {
		case reflect.Pointer, reflect.Slice:
			walk(part.Elem())
		case reflect.Struct:
			for field := range part.Fields() {
				if field.Tag.Get("json") != "-" {
					walk(field.Type)
				}
			}
		}
	}
	walk(reflect.TypeFor[judge.Event]())
}
