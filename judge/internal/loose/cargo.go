package loose

import (
	"path"
	"regexp"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// builtFrom finds the source of an executable that Cargo built, or is nil. Cargo lists a program's sources in NAME.d beside it,
// in the syntax of a Makefile. The program's own name does not tell: cargo-compete builds abc100-a from src/bin/a.rs.
func (f *finder) builtFrom(executable model.Source) *model.Source {
	if path.Ext(executable.Path) != "" {
		return nil
	}
	mains := regexp.MustCompile(`(?:\\ |\S)+/src/(?:main|bin/[^/\s]+)\.rs\b`).FindAllString(f.readText(executable.Path+".d"), -1)
	if len(mains) != 1 {
		return nil
	}
	file, err := f.PathOf(strings.ReplaceAll(mains[0], `\ `, " "))
	if err != nil {
		return nil
	}
	source := model.Source{Name: file, FS: f.FS, Path: file, Language: f.Languages.OfFile(file)}
	if source.Language == nil {
		return nil
	}
	return &source
}
