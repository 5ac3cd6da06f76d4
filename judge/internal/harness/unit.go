package harness

import (
	"bytes"
	"embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

//go:embed drivers
var drivers embed.FS

func driverText(name string) string {
	content, err := drivers.ReadFile("drivers/" + name)
	if err != nil {
		panic(err) // the files are part of the binary
	}
	return string(content)
}

// DriverMark is in the name of every driver's file, so compiler output that
// lacks it is about the contestant's own lines.
const DriverMark = "gavel_driver"

// SourceDir is the folder that a build puts a Unit in. For Go, it lies in a
// module called gavel.
const SourceDir = "gavel_src"

// A Unit is a solution as it is handed to a toolchain. The contestant's lines
// keep their numbers in it.
type Unit struct {
	Files   map[string][]byte
	Own     string   // the file that holds the contestant's lines
	Compile []string // the files to compile
	Link    []string // further arguments for the compiler
	Script  string   // the file that an interpreter starts with
	Main    string   // the class that a JVM starts with
}

// Prepare makes a source ready to build, with a driver unless sig is nil.
func Prepare(syntax model.Syntax, sig *model.Signature, source []byte, extension string) Unit {
	own := "gavel_solution" + extension
	u := Unit{Files: map[string][]byte{own: source}, Own: own, Compile: []string{own}, Script: own, Main: "Main"}
	switch {
	case syntax == model.Java:
		return prepareJava(sig, source)
	case sig == nil:
	case syntax == model.CPP:
		addCPPDriver(&u, sig)
	case syntax == model.Go:
		addGoDriver(&u, sig)
	case syntax == model.Python:
		u.Script = DriverMark + ".py"
		params := mapParams(sig, func(_ int, t model.Type) string { return pythonType(t) })
		u.Files[u.Script] = fmt.Appendf([]byte(driverText("driver.py")), "\n\nif __name__ == \"__main__\":\n    run(%q, %q, [%s], %s, %q)\n",
			sig.Class, MethodName(syntax, sig), params, pythonType(sig.Returns), Expectation(syntax, sig))
	}
	return u
}

// kindNames are the drivers' own names for the kinds.
var kindNames = [...]string{"Int", "Long", "Double", "Bool", "Char", "String"}

func pythonType(t model.Type) string { return fmt.Sprintf("(%q, %d)", kindNames[t.Kind], t.Depth) }

// mapParams makes a comma-separated list with an item for each parameter.
func mapParams(sig *model.Signature, item func(i int, t model.Type) string) string {
	items := make([]string, len(sig.Params))
	for i, p := range sig.Params {
		items[i] = item(i, p.Type)
	}
	return strings.Join(items, ", ")
}

// Mentions reports whether a source holds name as a word.
func Mentions(source []byte, name string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).Match(source)
}

// Cut blanks the lines from each BEGIN CUT HERE to its END CUT HERE, which
// TopCoder's editor plug-ins remove when they submit.
func Cut(source []byte) []byte {
	if !bytes.Contains(source, []byte("CUT HERE")) {
		return source
	}
	marker := regexp.MustCompile(`^\s*(?://+|#+)\s*(BEGIN|END) CUT HERE`)
	lines := bytes.SplitAfter(source, []byte("\n"))
	begin := -1
	for i, line := range lines {
		switch m := marker.FindSubmatch(line); {
		case m == nil:
		case string(m[1]) == "BEGIN" && begin < 0:
			begin = i
		case string(m[1]) == "END" && begin >= 0:
			for ; begin <= i; begin++ {
				lines[begin] = []byte("\n")
			}
			begin = -1
		}
	}
	return bytes.Join(lines, nil)
}
