package remote

import (
	"encoding/hex"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// needs are what a worker must have of its own to take a batch. They are names
// and hashes, so nothing in them is ever run or opened.
type needs struct {
	Languages []namedDefinition
	Grants    []string
	Platform  string // for a ready-built program
	Confined  bool
}

type namedDefinition struct{ Name, Definition string }

func (n needs) queue() string {
	key := store.NewKey(revision, n.Languages, strings.Join(n.Grants, "\x00"), n.Platform, n.Confined)
	return hex.EncodeToString(key[:10])
}

func (n needs) with(language *model.Language) needs {
	if own := (namedDefinition{language.Name, definitionOf(language)}); !slices.Contains(n.Languages, own) {
		n.Languages = append(slices.Clip(n.Languages), own)
	}
	if language.Prebuilt() {
		n.Platform = platform
	}
	return n
}

func (n needs) String() string {
	var names []string
	for _, language := range n.Languages {
		names = append(names, language.Name)
	}
	return strings.Join(names, " and ")
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// definitionOf covers all of a language that can change a verdict, but for its
// time factor, which a job's limits already hold.
func definitionOf(l *model.Language) string {
	var parts []any
	for _, words := range [][]string{l.Extensions, l.Compile, l.Flags, l.Run, l.PublicEnv(), l.OutOfMemory} {
		parts = append(parts, strings.Join(words, "\x00"))
	}
	key := store.NewKey(append(parts, l.Syntax, l.MemoryAllowance)...)
	return hex.EncodeToString(key[:16])
}

// grantNames words grants so that two machines can compare them, with no variable's value in them.
func grantNames(grants model.Grants, project string) []string {
	var names []string
	home, _ := os.UserHomeDir()
	for kind, paths := range map[string][]string{"read": grants.Read, "write": grants.Write} {
		for _, path := range paths {
			if inside, ok := strings.CutPrefix(path, project+"/"); ok {
				path = inside
			} else if inside, ok := strings.CutPrefix(path, home+"/"); ok && home != "" {
				path = "~/" + inside
			}
			names = append(names, kind+" "+path)
		}
	}
	for _, setting := range grants.Env {
		name, value, _ := strings.Cut(setting, "=")
		if slices.Contains(grants.Inherited, name) {
			names = append(names, "env "+name) // its value is each machine's own
		} else {
			names = append(names, fmt.Sprintf("env %s\x00%x", name, store.NewKey(name, value)))
		}
	}
	slices.Sort(names)
	return names
}
