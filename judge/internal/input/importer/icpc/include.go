package icpc

import (
	"path"
	"slices"
	"strings"
)

// includedProcesses leaves room for a driver that starts the solution as its child. The format sets no limit on processes.
const includedProcesses = 16

// readIncludes makes one grader of include/. Gavel sorts its files by language itself.
func (r *reader) readIncludes() {
	codes := strings.Fields("cpp cppgmp c cgmp java python3 python3numpy go rust javascript default")
	for _, name := range r.list("include") {
		if !slices.Contains(codes, name) || !r.isDir("include/"+name) {
			r.Unresolvedf("include/%s is left out; judge no solution in that language, or add its files to `grader`", name)
		}
	}
	taken := map[string]string{}
	for _, code := range codes {
		for _, name := range r.walk("include/" + code) {
			from := path.Join("include", code, name)
			switch first := taken[name]; {
			case strings.Contains(name, "/"):
				r.Unresolvedf("%s is left out, since a grader has no folders; make it work without one, and add it to `grader`", from)
			case first == "":
				taken[name] = from
				r.Grader = append(r.Grader, path.Join("checkers", r.Name, from))
				r.copySource(from, path.Join("checkers", r.Name, from))
			case !slices.Equal(r.bytes(first), r.bytes(from)):
				r.Unresolvedf("%s is left out, since %s serves every language; make one file of the two", from, first)
			}
		}
	}
	if len(r.Grader) > 0 {
		r.Limits.Processes = includedProcesses
	}
	for _, name := range []string{"grader.py", "main.py"} {
		isEntry := r.legacy && name == "main.py"
		if taken[name] != "" && taken["__main__.py"] == "" && !isEntry {
			r.Unresolvedf("%s starts each Python solution; if it is only to be imported, rename it", taken[name])
		}
	}
}
