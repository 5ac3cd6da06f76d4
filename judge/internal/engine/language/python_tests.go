package language

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

var pythonTests = Tests{Unit: pythonTestUnit, statement: pythonStatement}

var (
	//go:embed drivers/gavel_tests.py
	pythonTestDriver []byte
	//go:embed drivers/gavel_call.py
	pythonCallDriver []byte
)

// addPythonModule has a unit start with a script that only calls run in one of the judge's modules.
// Those are the same for every solution, so an interpreter may load them ahead of time.
func addPythonModule(u *Unit, name string, module []byte, arguments string) {
	u.Files[name+".py"] = module
	u.Script = DriverMark + ".py"
	u.Files[u.Script] = fmt.Appendf(nil, "import %[1]s\nif __name__ == \"__main__\":\n    %[1]s.run(%s)\n", name, arguments)
}

func pythonTestUnit(s *Support, j Joined) Unit {
	j.Tests = instrumentPython(j.Tests)
	u := s.Join(j)
	addPythonModule(&u, "gavel_tests", pythonTestDriver, fmt.Sprintf("%q, %d", u.Own, u.Layout.tests().First))
	return u
}

func addPythonCallDriver(u *Unit, call model.Call) {
	truth := map[bool]string{false: "False", true: "True"}
	addPythonModule(u, "gavel_call", pythonCallDriver, fmt.Sprintf("%q, %s, %s", call.Function, truth[call.IntegerKeys], truth[call.Nodes]))
	if call.Nodes {
		u.Files["gavel_nodes.py"] = pythonNodes
	}
}

// pythonSkipped matches comments and strings.
const pythonSkipped = `#.*|"""(?s:\\.|.)*?"""|'''(?s:\\.|.)*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

// hoistFutureImports moves them to the first line, the only place where Python takes them.
func hoistFutureImports(j *Joined) {
	const future = `^from[ \t]+__future__[ \t]+import\b[ \t]*(?:\([\w\s,]*\)|[\w \t,]+)(?:;[ \t]*)?`
	var imports []string
	for _, part := range []*string{&j.Prefix, &j.Solution, &j.Tests} {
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
