package icpc

import (
	"path"
	"slices"
	"strings"
)

// readIncludes makes one grader of include/. Gavel sorts its files by language itself.
func (r *reader) readIncludes() {
	codes := strings.Fields("cpp cppgmp c cgmp java python3 python3numpy go rust javascript default")
	for _, name := range r.list("include") {
		if !slices.Contains(codes, name) || !r.isDir("include/"+name) {
			r.notef("include/%s is left out: it is not the folder of a language that Gavel has", name)
		}
	}
	taken := map[string]string{}
	for _, code := range codes {
		for _, name := range r.walk("include/" + code) {
			from := path.Join("include", code, name)
			switch first := taken[name]; {
			case strings.Contains(name, "/"):
				r.notef("%s is left out: a grader has no folders", from)
			case first == "":
				taken[name] = from
				r.Grader = append(r.Grader, path.Join("checkers", r.Name, from))
				r.copySource(from, path.Join("checkers", r.Name, from))
			case !slices.Equal(r.bytes(first), r.bytes(from)):
				r.notef("%s is left out: %s serves every language", from, first)
			}
		}
	}
	for _, name := range []string{"grader.py", "main.py"} {
		if taken[name] != "" && taken["__main__.py"] == "" {
			r.notef("%s starts each Python solution; if it is only to be imported, rename it", taken[name])
		}
	}
}
