package judge_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

// mayImport lists, for each group, what it may import of the other packages under internal. A name that
// ends in a slash is a whole group. Everything may import the packages that belong to no group, except the test helpers.
var mayImport = map[string]string{
	"app": "app/ input/ engine/ output/",
	// Reading a problem takes the languages' syntax, the kinds' cases, what a source includes, and what Cargo built.
	"input":  "input/ engine/language engine/language/cargo engine/kind engine/harness engine/check engine/build",
	"engine": "engine/",
	"output": "output/",
}

func TestImportsGoOneWay(t *testing.T) {
	err := filepath.WalkDir("internal", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == "drivers" {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // A folder may have no Go files.
		for _, imported := range pkg.Imports {
			if name := strings.TrimPrefix(dir, "internal/"); !mayHave(name, imported) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func mayHave(name, imported string) bool {
	helpers := []string{"browsertest", "judgetest"}
	group, _, _ := strings.Cut(name, "/")
	_, target, isInternal := strings.Cut(imported, "/gavel/judge/internal/")
	targetGroup, _, _ := strings.Cut(target, "/")
	_, isInGroup := mayImport[targetGroup]
	switch {
	case slices.Contains(helpers, name):
		return true
	case imported == "os/exec":
		return name == "engine/sandbox"
	case strings.Contains(imported, "yaml"):
		return group == "input"
	case !isInternal:
		return true
	case name == "engine/sandbox":
		return false // It knows no verdicts.
	case !isInGroup:
		return !slices.Contains(helpers, target)
	}
	allowed := strings.Fields(mayImport[group])
	return slices.Contains(allowed, target) || slices.Contains(allowed, targetGroup+"/")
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
