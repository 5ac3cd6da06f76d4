package manifest

import (
	"reflect"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

func languagesOf(t *testing.T, source string) *Languages {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		t.Fatal(err)
	}
	p := &parser{Manifest: &Manifest{}}
	p.Languages = builtinLanguages()
	p.readLanguages(document.Content[0])
	if len(p.faults) > 0 {
		t.Fatal(p.faults)
	}
	return p.Languages
}

func TestOwnDefinitionsReplaceLaterBuiltinLanguages(t *testing.T) {
	l := languagesOf(t, `{kotlin: {extensions: kts, run: "kotlin {source}"}, fast: {base: python, extensions: pypy},
		mono: {extensions: cs, run: "csharp {source}"}}`)
	want := &model.Language{Name: "kotlin", Extensions: []string{".kts"}, Run: []string{"kotlin", "{source}"}, TimeFactor: 1}
	if got := l.find("kotlin"); !reflect.DeepEqual(got, want) || l.OfFile("a.kt") != nil {
		t.Errorf("kotlin is %+v, and a.kt is in %+v", got, l.OfFile("a.kt"))
	}
	if got, err := l.Named("pypy"); err != nil || got.Name != "fast" || l.OfFile("a.cs").Name != "mono" {
		t.Errorf("pypy names %+v (%v), and a.cs is in %s", got, err, l.OfFile("a.cs").Name)
	}

	l = languagesOf(t, `{kotlin: {time_factor: 2}, csharp: {base: csharp, run: "own {out}"}}`)
	if l.OfFile("a.kt").TimeFactor != 2 || l.OfFile("a.cs").Compile[0] != "mcs" || l.OfFile("a.py").Name != "python" {
		t.Error("a built-in language was not changed in place")
	}
}
