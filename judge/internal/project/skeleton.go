package project

import (
	"github.com/gavel/gavel/judge/internal/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// ProgramSkeleton is the start of a whole program: the user's template, or else the language's own skeleton.
// It is "" if there is neither. manifestPath may be "".
func ProgramSkeleton(manifestPath string, l *model.Language) (string, error) {
	settings, err := OpenSettings(manifestPath)
	if err != nil {
		return "", err
	}
	source, found, err := settings.Template(l)
	if found || err != nil {
		return source, err
	}
	return language.Of(l).Skeleton, nil
}
