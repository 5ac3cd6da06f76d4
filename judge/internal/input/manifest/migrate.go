package manifest

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// dropShadowedLanguages is a migration. Manifests of version 1 could define Kotlin, PyPy and C# before those were built
// in, and could use their names as extensions. Such a manifest does without the built-in language, as it did then.
func (l *Languages) dropShadowedLanguages(name string, fields map[string]*yaml.Node) {
	var shadowed []string
	if fields["run"] != nil && fields["base"] == nil {
		shadowed = []string{name}
	}
	for _, extension := range new(reader).items(fields["extensions"]) {
		if other := strings.TrimLeft(extension.Value, "*."); other != name {
			shadowed = append(shadowed, other)
		}
	}
	isShadowed := func(language *model.Language) bool {
		isLater := slices.Contains([]string{"kotlin", "pypy", "csharp"}, language.Name)
		return isLater && slices.Contains(l.builtin, language) && slices.Contains(shadowed, language.Name)
	}
	l.All = slices.DeleteFunc(l.All, isShadowed)
	maps.DeleteFunc(l.byExtension, func(_ string, language *model.Language) bool { return isShadowed(language) })
}
