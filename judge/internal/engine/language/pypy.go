package language

import (
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// pypySupport only adds a language. Its hooks are Python's, which comes first in all and has the same syntax.
var pypySupport = Support{Syntax: "python", Definitions: pypyDefinitions}

func pypyDefinitions() []*model.Language {
	l := pythonDefinitions()[0]
	l.Name = "pypy"
	l.Compile[0] = "pypy3"
	l.Run[0] = "pypy3"
	// PyPy would size its nursery by the processor's cache, and let garbage grow far past the limit.
	l.Env = append(l.Env, strings.Fields("PYPY_GC_NURSERY=4MB PYPY_GC_MAX={memory_mb}MB")...)
	l.MemoryAllowance = 64 * model.MB
	l.OutOfMemory = append(l.OutOfMemory, "Using too much memory, aborting")
	return []*model.Language{l}
}
