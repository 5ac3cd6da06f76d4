package icpc

import (
	"bufio"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

func (r *reader) readValidator() {
	args, always := r.usualArgs()
	from := r.findValidator()
	switch {
	case from == "" && slices.ContainsFunc([]string{"custom", "interactive", "multi-pass"}, r.is):
		r.failf("problem.yaml", 0, "the problem needs an output validator, but has none; put it in output_validator/")
	case from == "":
		for _, name := range r.namedValidators() {
			r.Unresolvedf("the cases name the output validator %s, which is not in use; give it as `checker: {icpc: PATH}`", name)
		}
		r.readDefaultFlags(args)
		if !always {
			r.Unresolvedf("the cases differ in the default validator's flags, and all get the commonest, %q; "+
				"make a problem of each set of cases, or give a custom checker `checker_args`", strings.Join(args, " "))
		}
		for _, key := range []string{"special_compare", "special_run"} {
			if r.ini[key] != "" {
				r.Unresolvedf("%s names %s, which is not in the package; give it as the `checker` or the `interactor`", key, r.ini[key])
			}
		}
	case r.is("interactive"):
		r.Interactor = r.copyValidator(from, args)
	default:
		r.Checker.Program = r.copyValidator(from, args)
	}
}

func (r *reader) hasValidator() bool { return r.Checker.Path != "" || r.Interactor.Path != "" }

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
		r.Notef("output_validators/ is not used, because problem.yaml does not say `validation: custom`")
		return ""
	case slices.ContainsFunc(all, func(name string) bool { return path.Ext(name) == ".h" || isScript(name) }):
		return "output_validators" // one program, without a folder of its own
	}
	wanted := r.wantedValidators(all)
	if len(wanted) > 1 {
		r.Unresolvedf("of the output validators only %s is run, and not %s; join them into one `checker`",
			wanted[0], strings.Join(wanted[1:], ", "))
	}
	return path.Join("output_validators", wanted[0])
}

func (r *reader) namedValidators() []string {
	var names []string
	for _, c := range r.cases {
		if c.validator != "" && !slices.Contains(names, c.validator) {
			names = append(names, c.validator)
		}
	}
	return names
}

// wantedValidators returns the validators that the cases need, starting with those that they name. A case that
// names none needs all of them.
func (r *reader) wantedValidators(all []string) []string {
	var wanted []string
	for _, name := range r.namedValidators() {
		i := slices.IndexFunc(all, func(file string) bool { return file == name || stem(file) == name })
		if i < 0 {
			r.failf("data", 0, "output_validator_flags names %q, which is not in output_validators/; correct it in the package", name)
			return all
		}
		wanted = append(wanted, all[i])
	}
	someUnnamed := slices.ContainsFunc(r.cases, func(c testCase) bool { return c.validator == "" })
	for _, file := range all {
		if someUnnamed && !slices.Contains(wanted, file) {
			wanted = append(wanted, file)
		}
	}
	return wanted
}

func (r *reader) copyValidator(from string, args []string) draft.Program {
	p := draft.Program{Convention: "icpc", Path: path.Join("checkers", r.Name, "validator"), Args: args}
	if !r.isDir(from) {
		p.Path = path.Join("checkers", r.Name, path.Base(from))
		r.copySource(from, p.Path)
		return p
	}
	for _, name := range r.walk(from) {
		r.copySource(path.Join(from, name), path.Join(p.Path, name))
		if isScript(name) {
			p.Language = draft.Scripts
			p.Entry = name
		}
	}
	return p
}

func isScript(name string) bool { return name == "build" || name == "run" }

func (r *reader) readDefaultFlags(flags []string) {
	c := &r.Checker
	c.IgnoreCase = true
	tolerances := map[string][]*float64{
		"float_tolerance":          {&c.AbsoluteTolerance, &c.RelativeTolerance},
		"float_absolute_tolerance": {&c.AbsoluteTolerance},
		"float_relative_tolerance": {&c.RelativeTolerance},
	}
	hasTolerance := false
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
			hasTolerance = true
			for _, tolerance := range tolerances[flag] {
				*tolerance = value
			}
		default:
			r.Unresolvedf("the default validator has no flag %q; set the `checker` that was meant", flag)
		}
	}
	// The format folds only A to Z. Where every answer is ASCII, plain ignore_case gives the same
	// verdicts, and a project that already has the problem with that key need not change.
	c.ASCIICase = c.IgnoreCase && slices.ContainsFunc(r.Files, func(f draft.File) bool {
		return path.Ext(f.Path) == ".ans" && !r.isASCII(f.From)
	})
	if c.AbsoluteTolerance == c.RelativeTolerance {
		c.Tolerance = c.AbsoluteTolerance
		c.AbsoluteTolerance = 0
		c.RelativeTolerance = 0
		// Even a tolerance of 0 has numbers compared by their values.
		c.Numeric = hasTolerance && c.Tolerance == 0
	}
	if c.Compare != "" && hasTolerance {
		c.Compare = ""
		r.Unresolvedf("space_change_sensitive cannot be combined with a tolerance; if white space matters, write a custom `checker`")
	}
}

// isASCII is false of a file that cannot be read. Copying that file reports the cause.
func (r *reader) isASCII(name string) bool {
	info, err := fs.Stat(r.fsys, name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := r.fsys.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	content := bufio.NewReader(f)
	for {
		b, err := content.ReadByte()
		if err != nil || b > unicode.MaxASCII {
			return err == io.EOF
		}
	}
}
