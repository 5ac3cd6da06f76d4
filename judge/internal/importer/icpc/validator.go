package icpc

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/importer/draft"
)

func (r *reader) readValidator() {
	args, always := r.usualArgs()
	from := r.findValidator()
	switch {
	case from == "" && (r.is("custom") || r.is("interactive") || r.is("multi-pass")):
		r.failf("problem.yaml", 0, "the problem needs an output validator, but has none; put it in output_validator/")
	case from == "":
		if r.readDefaultFlags(args); !always {
			r.notef("the cases differ in the default validator's flags; all get the commonest, %q", strings.Join(args, " "))
		}
		for _, key := range []string{"special_compare", "special_run"} {
			if r.ini[key] != "" {
				r.notef("%s names %s, which is not in the package; output is compared with the answer", key, r.ini[key])
			}
		}
	case r.is("interactive"):
		r.Interactor = r.copyValidator(from, args)
	default:
		r.Checker.Program = r.copyValidator(from, args)
	}
}

// findValidator returns the file or folder of the output validator, or "".
func (r *reader) findValidator() string {
	if inside := r.list("output_validator"); len(inside) == 1 && !isScript(inside[0]) {
		return path.Join("output_validator", inside[0])
	} else if len(inside) > 0 {
		return "output_validator"
	}
	all := r.list("output_validators")
	switch {
	case len(all) == 0:
		return ""
	case r.legacy && !r.is("custom") && !r.is("interactive"):
		r.notef("output_validators/ is not used, because problem.yaml does not say `validation: custom`")
		return ""
	case slices.ContainsFunc(all, func(name string) bool { return path.Ext(name) == ".h" || isScript(name) }):
		return "output_validators" // one program, without a folder of its own
	case len(all) > 1:
		r.notef("of the output validators only %s is run, and not %s", all[0], strings.Join(all[1:], ", "))
	}
	return path.Join("output_validators", all[0])
}

func (r *reader) copyValidator(from string, args []string) draft.Program {
	p := draft.Program{Convention: "icpc", Path: path.Join("checkers", r.Name, "validator"), Args: args}
	if !r.isDir(from) {
		p.Path = path.Join("checkers", r.Name, path.Base(from))
		r.copySource(from, p.Path)
		return p
	}
	for _, name := range r.walk(from) {
		if r.copySource(path.Join(from, name), path.Join(p.Path, name)); isScript(name) {
			p.Language, p.Entry = draft.Scripts, name
		}
	}
	return p
}

func isScript(name string) bool { return name == "build" || name == "run" }

func (r *reader) readDefaultFlags(flags []string) {
	c := &r.Checker
	c.IgnoreCase = true
	tolerances := map[string]*float64{
		"float_tolerance": &c.Tolerance, "float_absolute_tolerance": &c.AbsoluteTolerance, "float_relative_tolerance": &c.RelativeTolerance,
	}
	for i := 0; i < len(flags); i++ {
		switch flag := flags[i]; {
		case flag == "case_sensitive":
			c.IgnoreCase = false
		case flag == "space_change_sensitive":
			c.Compare = "exact"
		case tolerances[flag] != nil:
			i++
			value, err := strconv.ParseFloat(strings.Join(flags[i:min(i+1, len(flags))], ""), 64)
			if err != nil || !(value >= 0) {
				r.failf(".", 0, "the validator's flag %s needs a number after it, such as 1e-6", flag)
			}
			*tolerances[flag] = value
		default:
			r.notef("the default validator has no flag %q", flag)
		}
	}
	if c.Compare != "" && c.Tolerance+c.AbsoluteTolerance+c.RelativeTolerance > 0 {
		c.Compare = ""
		r.notef("space_change_sensitive cannot be combined with a tolerance; white space does not matter")
	}
}

// readIncludes makes one grader of include/. Gavel sorts its files by language itself.
func (r *reader) readIncludes() {
	taken := map[string]string{}
	for _, code := range []string{"cpp", "c", "java", "python3", "go", "rust", "javascript", "default"} {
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
}
