package language

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A PackageRule finds out whether a library is installed.
type PackageRule struct {
	// Missing matches a compiler's or a runtime's complaint that a package is not there. One of its groups is the name.
	Missing string
	// Probe is the format of a program that only imports a package.
	Probe string
}

// SuspectPackage gives the package that a log says is missing, and a program that fails if it really is. Both may be "".
func (s *Support) SuspectPackage(log string) (name, probe string) {
	if s.Packages == nil {
		return "", ""
	}
	groups := text.Find(s.Packages.Missing, log)
	if groups == nil {
		return "", ""
	}
	name = strings.Join(groups[1:], "")
	return name, fmt.Sprintf(s.Packages.Probe, name)
}

// ProblemImports reports whether the source that a problem puts around its solutions imports a package.
func (s *Support) ProblemImports(k model.Kind, name string) bool {
	if k.Prelude != "" && s.Class != nil && name == s.Class.Prelude.Package {
		return true
	}
	statements := []string{
		`^[ \t]*(?:import|from|use|extern crate)[ \t]+(?:static[ \t]+)?NAME\b`,
		`^[ \t]*import[ \t][\w \t.,]*,[ \t]*NAME\b`,
		`^[ \t]*#[ \t]*include[ \t]*[<"]NAME`,
		`(?:^[ \t]*|\b(?:import|from)[ \t]+|\brequire\()["']NAME["']`,
	}
	pattern := "(?m)" + strings.ReplaceAll(strings.Join(statements, "|"), "NAME", regexp.QuoteMeta(name))
	return regexp.MustCompile(pattern).MatchString(k.Prompt + "\n" + k.Prefix + "\n" + k.Tests)
}

// PythonPackageFinder is a program that reads the names of packages, and prints those that are not installed.
const PythonPackageFinder = `import importlib.util, sys
for name in sorted({name.partition(".")[0] for name in sys.stdin.read().split()}):
    if importlib.util.find_spec(name) is None:
        print(name)
`
