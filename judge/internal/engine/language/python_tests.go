package language

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
)

var pythonTests = Tests{Unit: pythonTestUnit, Cases: pythonCases, statement: pythonStatement}

//go:embed drivers/gavel_*.py
var pythonDrivers embed.FS

// pythonDriverSources are read once, since every build of a sample asks for several.
var pythonDriverSources = sync.OnceValue(func() map[string][]byte {
	sources := map[string][]byte{}
	entries, _ := pythonDrivers.ReadDir("drivers")
	for _, entry := range entries {
		sources[strings.TrimSuffix(entry.Name(), ".py")], _ = pythonDrivers.ReadFile("drivers/" + entry.Name())
	}
	return sources
})

// pythonDriver is the source of one of the judge's modules, or nil.
func pythonDriver(name string) []byte { return pythonDriverSources()[name] }

var pythonDriverDigests = sync.OnceValue(func() map[string][]byte {
	digests := map[string][]byte{}
	for name, source := range pythonDriverSources() {
		digest := sha256.Sum256(source)
		digests[name] = digest[:]
	}
	return digests
})

// WithDriverDigests puts a digest in the place of each of the judge's own modules, which are most of what a key would hash.
func WithDriverDigests(files map[string][]byte) map[string][]byte {
	files = maps.Clone(files)
	for file, content := range files {
		if name := driverName(file, content); name != "" {
			files[file] = pythonDriverDigests()[name]
		}
	}
	return files
}

// driverName names the one of the judge's own modules that a file is, or gives "". It goes by the content too.
func driverName(file string, content []byte) string {
	name := strings.TrimSuffix(path.Base(file), ".py")
	if len(content) == 0 || !bytes.Equal(content, pythonDriver(name)) {
		return ""
	}
	return name
}

// addPythonModule has a unit start with a script that only calls run in the first of some of the judge's modules.
// Those are the same for every solution, so an interpreter may load them ahead of time.
func addPythonModule(u *Unit, arguments string, names ...string) {
	for _, name := range names {
		u.Files[name+".py"] = pythonDriver(name)
	}
	u.Script = DriverMark + ".py"
	u.Files[u.Script] = fmt.Appendf(nil, "import %[1]s\nif __name__ == \"__main__\":\n    %[1]s.run(%s)\n", names[0], arguments)
}

func pythonTestUnit(s *Support, j Joined) Unit {
	tests := readPythonTests(j.Tests)
	prefix := j.Prefix
	j.Tests = ""
	u := s.Join(j)
	plan := map[string]any{
		"runner": tests.runner, "cases": tests.cases, "imports": tests.imports, "file": "", "module": j.Kind.Module,
		"under_test": slices.Concat(j.Kind.UnderTest, unfinishedFunction(prefix)), "functions": PythonDefinitions(j.Solution),
		"has_data": j.Kind.TestsReadCases, "imports_by_name": slices.Contains(tests.imports, "solution") && !tests.hasStar,
	}
	modules := []string{"gavel_tests", "gavel_serve", "gavel_channel", "gavel_values"}
	tester := &u
	if j.Kind.SharedProcess {
		plan["file"] = u.Own
	} else {
		addPythonModule(&u, strconv.Quote(u.Own), modules[1:]...)
		u.Tester = map[string][]byte{"gavel_prefix.py": []byte(finishLastBlock(prefix))}
		tester = &Unit{Files: u.Tester}
		modules = append(modules, "gavel_boundary", "gavel_names", "gavel_proof")
		modules = append(modules, controlModules...)
	}
	// JSON is Python too, but for three words.
	written, _ := json.Marshal(plan)
	addPythonModule(tester, strings.NewReplacer(`":null`, `":[]`, `":true`, `":1`, `":false`, `":0`).Replace(string(written)), modules...)
	tester.Files[pythonTestsFile] = []byte(tests.instrumented)
	if tests.runner != "script" {
		tester.Files[pythonRunnerFile] = []byte(tests.runner)
	}
	return u
}

// controlModules serve only a control run, which few solutions need. So no fork server loads them.
var controlModules = []string{"gavel_hiding", "gavel_changes", "gavel_survey", "gavel_decoys", "gavel_alter", "gavel_rewrite", "gavel_flow"}

// finishLastBlock gives a body to a prefix that ends in the head of the function that the solution completes.
func finishLastBlock(prefix string) string {
	lines := pythonLines(prefix)
	if len(lines) == 0 {
		return prefix
	}
	last := lines[len(lines)-1]
	if end := last[len(last)-1]; end.text == ":" {
		return prefix[:end.end] + " pass\n"
	}
	return prefix
}

// pythonRunnerFile names the library that runs the tests, so that a fork server can import it.
const pythonTestsFile, pythonRunnerFile = "test_gavel.py", "gavel_runner.txt"

func addPythonCallDriver(u *Unit, call model.Call) {
	truth := map[bool]string{false: "False", true: "True"}
	addPythonModule(u, fmt.Sprintf("%q, %s, %s", call.Function, truth[call.IntegerKeys], truth[call.Nodes]), "gavel_call")
	if call.Nodes {
		u.Files["gavel_nodes.py"] = pythonDriver("gavel_nodes")
	}
}

// pythonSkipped matches comments and strings.
const pythonSkipped = `#.*|"""(?s:\\.|.)*?"""|'''(?s:\\.|.)*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

// hoistFutureImports moves them to the first line, the only place where Python takes them.
func hoistFutureImports(j *Joined) {
	const future = `^from[ \t]+__future__[ \t]+import\b[ \t]*(?:\([\w\s,]*\)|[\w \t,]+)(?:;[ \t]*)?`
	var imports []string
	for _, part := range []*string{&j.Prefix, &j.Solution} {
		if !strings.Contains(*part, "__future__") {
			continue
		}
		*part = replaceInCode(*part, pythonSkipped, future, func(found string, _ int) string {
			imports = append(imports, strings.TrimSuffix(strings.Join(strings.Fields(found), " "), ";"))
			return strings.Repeat("\n", strings.Count(found, "\n"))
		})
	}
	if imports != nil {
		j.beforePrefix = strings.Join(imports, "; ") + "\n"
	}
}

// PytestRunner is a program that runs pytest on the file whose quoted name takes the place of its verb.
const PytestRunner = "import sys, pytest\nsys.exit(pytest.main([%q, '-p', 'no:cacheprovider']))\n"
