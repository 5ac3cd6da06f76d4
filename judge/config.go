package judge

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// Config is what is fixed for an engine's life. The zero value has the defaults of gavel score.
type Config struct {
	Jobs int // programs at once, among all callers; 0 fits the machine
	// Sandbox is "require", which refuses a system that lacks a guard, "auto", which uses the guards that there are,
	// or "off". The default is the mode in the user's personal settings, or else "require".
	Sandbox    string
	CacheDir   string  // in place of $GAVEL_CACHE or the user's cache folder
	TimeFactor float64 // multiplies time limits
	ColdStart  bool    // start Python afresh for every case, and javac for every build

	// Languages change or add to the built-in ones, as a manifest's do.
	Languages []Language
	// Read and Write are further paths that programs may read, and that solutions may change.
	Read, Write []string
	// Env holds further variables for them, as NAME=value.
	Env []string
}

// A Language changes the built-in language of that Name, or adds one. A field that is
// left at its zero value keeps the value of that language, or of Base. Commands are
// lists of arguments, with the placeholders of docs/languages.md.
type Language struct {
	Name, Base          string
	Extensions          []string // such as ".rb"
	Compile, Flags, Run []string
	Env                 []string // NAME=value, added to the language's own
	TimeFactor          float64
	MemoryAllowance     int64    // bytes added to the memory limit
	OutOfMemory         []string // what the runtime prints when an allocation fails
}

// project is the Config as a manifest without problems.
func (c Config) project() (*project.Project, error) {
	if err := model.CheckFactor(cmp.Or(c.TimeFactor, 1)); err != nil {
		return nil, model.InField("TimeFactor", err)
	}
	p, err := project.OpenTerms("")
	if err != nil {
		return nil, err
	}
	for i, language := range c.Languages {
		if err := language.define(p.Languages); err != nil {
			return nil, model.InField(fmt.Sprintf("Languages[%d]", i), err)
		}
	}
	if p.Grants.Read, err = existingPaths(c.Read); err != nil {
		return nil, model.InField("Read", err)
	}
	if p.Grants.Write, err = existingPaths(c.Write); err != nil {
		return nil, model.InField("Write", err)
	}
	p.Grants.Env = slices.Clone(c.Env)
	return p, model.InField("Env", checkVariables(c.Env))
}

func (l Language) define(languages *manifest.Languages) error {
	if err := cmp.Or(checkVariables(l.Env), model.CheckFactor(cmp.Or(l.TimeFactor, 1))); err != nil {
		return err
	}
	if l.MemoryAllowance < 0 || l.MemoryAllowance > 1024*model.GB {
		return fmt.Errorf("the MemoryAllowance of %d is out of range; use 0 to 2^40 bytes", l.MemoryAllowance)
	}
	return languages.Define(l.Name, l.Base, func(language *model.Language) {
		replace := func(field *[]string, value []string) {
			if value != nil {
				*field = slices.Clone(value)
			}
		}
		replace(&language.Extensions, l.Extensions)
		replace(&language.Compile, l.Compile)
		replace(&language.Flags, l.Flags)
		replace(&language.Run, l.Run)
		replace(&language.OutOfMemory, l.OutOfMemory)
		language.Env = slices.Concat(language.Env, l.Env)
		language.TimeFactor = cmp.Or(l.TimeFactor, language.TimeFactor)
		language.MemoryAllowance = cmp.Or(l.MemoryAllowance, language.MemoryAllowance)
	})
}

func checkVariables(env []string) error {
	for _, setting := range env {
		if strings.Index(setting, "=") < 1 || strings.ContainsRune(setting, 0) {
			return fmt.Errorf("%q is not a variable; write NAME=value", setting)
		}
	}
	return nil
}

func existingPaths(paths []string) ([]string, error) {
	absolute := make([]string, len(paths))
	for i, path := range paths {
		_, err := os.Stat(path)
		if err == nil {
			absolute[i], err = filepath.Abs(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return absolute, nil
}
