package loose

import (
	"io/fs"
	"path"
	"slices"

	"github.com/gavel/gavel/judge/internal/archive"
)

// SavingPlace gives a folder, and the beginning of a name, under which a new
// case would be found beside these.
func (f Found) SavingPlace(fsys fs.FS, sharedPrefix string) (folder, prefix string) {
	dir := path.Dir(f.File)
	at := slices.IndexFunc(archive.CaseFolders, func(name string) bool {
		info, err := fs.Stat(fsys, path.Join(dir, name))
		return err == nil && info.IsDir()
	})
	return path.Join(dir, archive.CaseFolders[max(0, at)]), f.savingPrefix(sharedPrefix)
}

// savingPrefix names a new case so that other solutions do not pick it up, unless they share all the existing cases.
func (f Found) savingPrefix(shared string) string {
	switch {
	case f.owner != "":
		return f.owner
	case len(f.Inputs) > 0:
		return shared
	}
	return titleOf(f.File)
}
