package model

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Syntax names a family of languages that share a file in package language.
// The zero Syntax is one that the judge knows nothing about.
type Syntax string

// A Language says how to build and run a solution. Its commands are argument
// lists with {placeholders}; no shell reads them.
type Language struct {
	Name       string
	Syntax     Syntax
	Extensions []string // the first is given to a source that is built
	Compile    []string
	Flags      []string
	Run        []string
	Env        []string // NAME=value, for solutions
	// Inherited names those of Env whose values are the caller's.
	Inherited  []string
	TimeFactor float64
	// MemoryAllowance is added to the memory limit, for a runtime whose own
	// size is no fault of the solution.
	MemoryAllowance int64
	// OutOfMemory holds what the runtime prints when an allocation fails.
	OutOfMemory []string
	// Hello is a program that prints "hello", for gavel doctor.
	Hello string
	// Sanitized marks the variant of a language that checks memory and arithmetic.
	Sanitized bool
}

// Executable is the language of ready-built programs.
const Executable = "executable"

// Prebuilt reports whether the language's files are programs, not sources.
func (l *Language) Prebuilt() bool {
	return len(l.Compile) == 0 && len(l.Run) > 0 && l.Run[0] == "{exe}"
}

// Grants widen the sandbox for every solution and compiler of a project.
type Grants struct {
	Read []string // absolute paths
	// Matched lists those of Read that a glob matched. Unlike a path that is written out, such a one opens no hidden file.
	Matched []string
	Write   []string // for solutions only
	Env     []string // NAME=value
	// Inherited names those of Env whose values are the caller's.
	Inherited []string
}

// MayWriteIn reports whether solutions themselves may change a path, or something under it.
func (g Grants) MayWriteIn(path string) bool {
	path = filepath.Clean(path) + "/"
	return slices.ContainsFunc(g.Write, func(writable string) bool {
		writable = filepath.Clean(writable) + "/"
		return strings.HasPrefix(writable, path) || strings.HasPrefix(path, writable)
	})
}

// PublicEnv is Env with only the name of each inherited variable. Its value may be a secret, so it is written nowhere.
func (g Grants) PublicEnv() []string { return withoutValues(g.Env, g.Inherited) }

// PublicEnv is like Grants.PublicEnv.
func (l *Language) PublicEnv() []string { return withoutValues(l.Env, l.Inherited) }

func withoutValues(env, names []string) []string {
	env = slices.Clone(env)
	for i, setting := range env {
		if name, _, _ := strings.Cut(setting, "="); slices.Contains(names, name) {
			env[i] = name
		}
	}
	return env
}
