package manifest

import (
	"maps"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// makeWayFor removes the built-in language of a name, if it is one that a user's own definition replaces whole.
func (l *Languages) makeWayFor(name string) {
	builtin := l.find(name)
	if builtin == nil || !slices.Contains(l.replaceable, name) {
		return
	}
	l.replaceable = slices.DeleteFunc(l.replaceable, func(other string) bool { return other == name })
	l.All = slices.DeleteFunc(l.All, func(other *model.Language) bool { return other == builtin })
	maps.DeleteFunc(l.byExtension, func(_ string, other *model.Language) bool { return other == builtin })
}

// claim gives a language an extension. An extension also serves as a name, which a replaceable language must not hide.
func (l *Languages) claim(extension string, owner *model.Language) {
	l.byExtension[extension] = owner
	if name := strings.TrimPrefix(extension, "."); name != owner.Name {
		l.makeWayFor(name)
	}
}
