package judge_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/result"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/output/report"
)

// A schema is one of the files in docs/schema.
type schema struct{ *jsonschema.Resolved }

func loadSchema(t *testing.T, name string) schema {
	t.Helper()
	var root jsonschema.Schema
	if err := json.Unmarshal(contentOf(t, "../docs/schema/"+name+".schema.json"), &root); err != nil {
		t.Fatal(err)
	}
	resolved, err := root.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return schema{resolved}
}

func (s schema) follow(part *jsonschema.Schema) *jsonschema.Schema {
	if part.Ref != "" {
		return s.Schema().Definitions[path.Base(part.Ref)]
	}
	return part
}

// check validates a document in YAML, and so one in JSON.
func (s schema) check(document []byte) error {
	var value any
	if err := yaml.Unmarshal(document, &value); err != nil {
		return err
	}
	return s.Validate(value)
}

func contentOf(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// contentsOf reads the files that some globs match.
func contentsOf(t *testing.T, patterns ...string) map[string][]byte {
	t.Helper()
	contents := map[string][]byte{}
	for _, pattern := range patterns {
		names, _ := filepath.Glob(pattern)
		if len(names) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, name := range names {
			contents[name] = contentOf(t, name)
		}
	}
	return contents
}

// faultsOf is what the parser says of a manifest, but for the files that it lacks.
func faultsOf(manifest []byte) []string {
	_, err := judge.OpenFS(fstest.MapFS{"judge.yaml": {Data: manifest}})
	if err == nil {
		return nil
	}
	aboutFiles := regexp.MustCompile(`does not exist|nothing matches|no case matches`)
	return slices.DeleteFunc(strings.Split(err.Error(), "\n"), aboutFiles.MatchString)
}

func TestReportSchemaHasTheFieldsOfAReport(t *testing.T) {
	t.Parallel()
	s := loadSchema(t, "report")
	types := map[reflect.Kind]string{
		reflect.Struct: "object", reflect.Slice: "array", reflect.String: "string", reflect.Bool: "boolean",
		reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number",
	}
	var compare func(where string, goType reflect.Type, part *jsonschema.Schema)
	compare = func(where string, goType reflect.Type, part *jsonschema.Schema) {
		part = s.follow(part)
		if goType.Kind() == reflect.Pointer {
			goType = goType.Elem()
		}
		if want := types[goType.Kind()]; want == "" || part.Type != want && !slices.Contains(part.Types, want) {
			t.Errorf("%s is a %s, but not so in the schema", where, goType)
			return
		}
		switch goType.Kind() {
		case reflect.Slice:
			compare(where+"[]", goType.Elem(), part.Items)
		case reflect.Struct:
			unmatched := maps.Clone(part.Properties)
			for field := range goType.Fields() {
				name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
				switch name = cmp.Or(name, field.Name); {
				case name == "-" || !field.IsExported():
				case unmatched[name] == nil:
					t.Errorf("add %s.%s to the schema", where, name)
				case strings.Contains(options, "omit") && slices.Contains(part.Required, name):
					t.Errorf("%s.%s is required, but may be left out", where, name)
				default:
					compare(where+"."+name, field.Type, unmatched[name])
				}
				delete(unmatched, name)
			}
			for name := range unmatched {
				t.Errorf("%s.%s is only in the schema", where, name)
			}
			if part.AdditionalProperties != nil {
				t.Errorf("%s is closed to the fields of later releases", where)
			}
		}
	}
	compare("report", reflect.TypeFor[judge.Report](), s.Schema())
}

func TestSchemasListTheJudgesWords(t *testing.T) {
	t.Parallel()
	inManifest, inReport := loadSchema(t, "manifest").Schema().Definitions, loadSchema(t, "report").Schema().Definitions
	for part, words := range map[*jsonschema.Schema]any{
		inManifest["verdict"]:                 model.Expectable,
		inManifest["caseVerdict"]:             append([]result.Verdict{result.AC}, model.Permissible...),
		inReport["verdict"]:                   append(slices.Clone(model.Expectable), result.JE, result.SKIP),
		inReport["change"].Properties["kind"]: model.ChangeKinds,
	} {
		if fmt.Sprint(part.Enum) != fmt.Sprint(words) {
			t.Errorf("a schema has %v, want %v", part.Enum, words)
		}
	}
}

func TestReportsFitTheirSchema(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "sh")
	run := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
missing_toolchain: skip
languages:
  absent: {extensions: [.absent], run: [no-such-interpreter, "{source}"]}
  refused: {extensions: [.refused], compile: ["false"], run: ["{exe}"]}
problems:
  Echo:
    cases: [{input: "1\n", output: "1\n", origin: statement}, {input: "2\n", output: "2\n"}]
    solutions: [right.sh, one.sh, a.absent, a.refused]
  Scored:
    checker: {icpc: check.sh, args: [x]}
    groups: {all: {cases: "*", points: 10, rule: sum}}
    cases: {name: only, input: "1\n"}
    solutions: {path: right.sh, score: [1, 10]}
`,
		"right.sh": "#!/bin/sh\nread n; echo $n\n", "one.sh": "#!/bin/sh\necho 1\n", "a.absent": "x", "a.refused": "x",
		"check.sh": "#!/bin/sh\necho 5 > $3/score.txt; exit 42\n",
	}).Run(judge.Options{Repeat: 2})
	for solution, verdict := range map[string]judge.Verdict{
		"right.sh": judge.AC, "one.sh": judge.WA, "a.absent": judge.SKIP, "a.refused": judge.CE,
	} {
		judgetest.ExpectVerdict(t, judgetest.ResultOf(t, run, solution), verdict)
	}
	extended := *run
	extended.Ranking, extended.Shard = rank.Of(run), &result.Shard{Index: 1, Count: 1}
	extended.Gate = &result.Gate{Baseline: "old.json", MaxSlowdown: new(0.2), Changes: []result.Change{{Kind: result.Broke, Problem: "Echo"}}}

	s := loadSchema(t, "report")
	for name, r := range map[string]*judge.Report{
		"run": run, "ranked and gated": &extended, "error": {Version: model.ReportVersion, Error: "judge.yaml:1: no"},
	} {
		var written bytes.Buffer
		if err := cmp.Or(report.WriteJSON(&written, r), s.check(written.Bytes())); err != nil {
			t.Errorf("%s: %v\n%s", name, err, &written)
		}
		for old, changed := range map[string]string{`"version":1`: `"version":2`, `"ok":`: `"fine":`, `"jobs":`: `"warnings":[1],"jobs":`} {
			if s.check(bytes.Replace(written.Bytes(), []byte(old), []byte(changed), 1)) == nil {
				t.Errorf("%s: the schema accepts %s", name, changed)
			}
		}
	}
}

// manifestKeys gives the keys that the schema allows in each closed mapping, by
// a manifest that has a %s in that mapping's place.
func manifestKeys(t *testing.T, s schema) map[string][]string {
	keys := map[string][]string{}
	var walk func(around string, part *jsonschema.Schema)
	walk = func(around string, part *jsonschema.Schema) {
		part = s.follow(part)
		for _, choice := range part.AnyOf {
			walk(around, choice)
		}
		for key, inner := range part.Properties {
			keys[around] = append(keys[around], key)
			if inner.Description == "" {
				t.Errorf("%s has no description for editors", fmt.Sprintf(around, key))
			}
			walk(fmt.Sprintf(around, "{"+key+": %s}"), inner)
		}
		switch others := part.AdditionalProperties; {
		case part.Properties != nil && (others == nil || others.Not == nil):
			t.Errorf("the schema allows unknown keys in %s", around)
		case part.Properties == nil && others != nil:
			walk(fmt.Sprintf(around, "{A: %s}"), others)
		}
	}
	walk("%s", s.Schema())
	return keys
}

func TestManifestSchemaHasTheKeysOfTheParser(t *testing.T) {
	t.Parallel()
	keys := manifestKeys(t, loadSchema(t, "manifest"))
	if len(keys) < 10 {
		t.Fatalf("mappings are missing from %v", keys)
	}
	// Any key that the parser knows is a string somewhere in its source.
	words := slices.Concat(slices.Collect(maps.Values(keys))...)
	for name, source := range contentsOf(t, "internal/input/manifest/*.go", "internal/input/archive/*.go", "internal/model/*.go") {
		if !strings.HasSuffix(name, "_test.go") {
			for _, m := range regexp.MustCompile(`"([a-z][\w-]*)"`).FindAllSubmatch(source, -1) {
				words = append(words, string(m[1]))
			}
		}
	}
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	for around, allowed := range keys {
		for _, word := range words {
			manifest := fmt.Appendf(nil, around, "{"+word+": x}")
			refused := strings.Contains(strings.Join(faultsOf(manifest), "\n"), fmt.Sprintf("unknown key %q", word))
			if refused == slices.Contains(allowed, word) {
				t.Errorf("%s: the parser knows the last key: %t; the schema does: %t", manifest, !refused, refused)
			}
		}
	}
}

func TestOwnManifestsFitTheSchema(t *testing.T) {
	t.Parallel()
	manifests := contentsOf(t, "../judge.yaml")
	for name, archive := range contentsOf(t, "cli/starter.txtar", "cli/testdata/script/*.txtar") {
		for _, file := range txtar.Parse(archive).Files {
			// A missing file would hide from faultsOf that there are no problems.
			if path.Ext(file.Name) == ".yaml" && bytes.Contains(file.Data, []byte("problems:")) && len(faultsOf(file.Data)) == 0 {
				manifests[name+"/"+file.Name] = file.Data
			}
		}
	}
	if len(manifests) < 20 || manifests["cli/starter.txtar/judge.yaml"] == nil {
		t.Errorf("manifests are missing from %v", slices.Sorted(maps.Keys(manifests)))
	}
	s := loadSchema(t, "manifest")
	for name, manifest := range manifests {
		if err := s.check(manifest); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// Most examples are a few keys of the top level or of a problem, and some give a
// key twice to show its forms. So each key is tried alone, in its place.
func TestManifestsInTheDocsFitTheSchema(t *testing.T) {
	t.Parallel()
	s, tried := loadSchema(t, "manifest"), 0
	for name, page := range contentsOf(t, "../docs/manifest.md", "../docs/judging.md", "../docs/languages.md", "../docs/checkers.md") {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1) {
			var document yaml.Node
			if err := yaml.Unmarshal(block[1], &document); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for entry := range slices.Chunk(document.Content[0].Content, 2) {
				problem := map[string]any{"cases": "cases"}
				manifest := map[string]any{"problems": map[string]any{"A": problem}}
				key, holder := entry[0].Value, problem
				if s.Schema().Properties[key] != nil {
					holder = manifest
				}
				holder[key] = entry[1]
				written, err := yaml.Marshal(manifest)
				if err := cmp.Or(err, s.check(written)); err != nil {
					t.Errorf("%s: %v\n%s", name, err, written)
				}
				tried++
			}
		}
	}
	if tried < 10 {
		t.Errorf("only %d keys were found", tried)
	}
}

func TestManifestSchemaAgreesWithTheParserOnValues(t *testing.T) {
	t.Parallel()
	s := loadSchema(t, "manifest")
	problem := func(keys string) string { return "problems: {A: {cases: c, " + keys + "}}" }
	for valid, manifests := range map[bool][]string{
		true: {
			"problems: {A: &a {cases: c}, B: {<<: *a, checker: lines}}",
			"{sandbox: {env: {A: 1}}, languages: {java: {memory_allowance: 0, env: [A=1]}}, problems: {A: {cases: 2024}}}",
			problem("solutions: null"), problem("limits: {time: 1.5 seconds, memory: 64 MiB, output: 10k}"),
			problem("checker: {tolerance: 1e-6, ignore_case: yes}"), problem("interactor: {icpc: i.py, args: [1, true]}"),
			problem("objective: min, solutions: [{path: a.c, score: [-.inf, 3]}, {path: b.c, score: [1, inf]}]"),
			"problems: {A: {cases: [{name: 1, input: 007, output: 1.50}, {input: '', output: ''}]}}",
		},
		false: {
			"version: 1", "problems: {}", "problems: [A]", "problems: {A: {}}", "problems: {A: {cases: []}}",
			"problems: {A: {cases: [{paht: c}]}}",
			"version: 2\n" + problem(""), "x-shared: 1\n" + problem(""), "missing_toolchain: ignore\n" + problem(""),
			problem("limits: {time: 2}"), problem("limits: {memory: 256}"), problem("limits: {time: 2MB}"),
			problem("limits: {processes: 129}"),
			problem("checker: words"), problem("checker: {tolerance: 1}"), problem("checker: {testlib: a.c, icpc: b.c}"),
			problem("checker: {testlib: a.c, tolerance: 0.1}"), problem("interactor: i.c"), problem("interactor: {args: [a]}"),
			problem("checker: {cms: a.c, icpc: b.c}"), problem("checker: {ignore_case: latin}"), problem("checker: {numeric: 0}"),
			problem("solutions: [{expect: WA}]"), problem("solutions: {path: a.c, expect: JE}"),
			problem("solutions: {path: a.c, permit: [CE]}"),
			problem("objective: max, solutions: {path: a.c, score: [1, 2, 3]}"), problem("groups: {g: {points: 1}}"),
			problem("groups: {g: {cases: a, points: -1}}"),
		},
	} {
		for _, manifest := range manifests {
			if faults, err := faultsOf([]byte(manifest)), s.check([]byte(manifest)); (len(faults) == 0) != valid || (err == nil) != valid {
				t.Errorf("%s\nvalid: %t\nthe parser: %q\nthe schema: %v", manifest, valid, faults, err)
			}
		}
	}
}
