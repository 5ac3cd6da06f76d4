package loose

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// SidecarOf is the path in the project of the file that has a loose solution's terms, or "".
// a_brute.cpp shares a.problem.yaml, as it does the cases of a.cpp.
func (t Target) SidecarOf(found Found) string {
	dir := path.Dir(found.File)
	entries, _ := fs.ReadDir(t.FS, dir)
	shared := ""
	for _, entry := range entries {
		stem, isSidecar := strings.CutSuffix(strings.ToLower(entry.Name()), model.SidecarSuffix)
		if isSidecar && stem == stemOf(found.File) {
			return path.Join(dir, entry.Name())
		}
		if isSidecar && stem == found.owner && stem != "" {
			shared = path.Join(dir, entry.Name())
		}
	}
	return shared
}

// withoutRivals drops the cases that are named for another problem with a sidecar, if the file has one too.
// There is then no doubt whose they are.
func (t Target) withoutRivals(found Found) Found {
	own := t.SidecarOf(found)
	caseNumber := text.Pattern(`-\d+\.in$`)
	isRivals := func(input string) bool {
		sidecar := caseNumber.ReplaceAllString(input, model.SidecarSuffix)
		if own == "" || sidecar == input || sidecar == own {
			return false
		}
		_, err := fs.Stat(t.FS, sidecar)
		return err == nil
	}
	found.Inputs = slices.DeleteFunc(found.Inputs, isRivals)
	found.Others = slices.DeleteFunc(found.Others, isRivals)
	return found
}

// applySidecar gives a problem that was made up for a file the terms that lie beside that file, if any do.
func (t Target) applySidecar(problem *manifest.Problem, found Found) error {
	name := t.SidecarOf(found)
	if name == "" {
		return nil
	}
	return t.ApplySidecar(problem, disk.Dir(t.Dir), name)
}

// isSidecarFault reports whether err is a fault in the terms beside a file. Such a file must not be judged on other terms.
func isSidecarFault(err error) bool {
	fault, ok := errors.AsType[*model.Fault](err)
	return ok && strings.HasSuffix(strings.ToLower(fault.File), model.SidecarSuffix)
}
