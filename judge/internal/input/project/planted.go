package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gavel/gavel/judge/internal/input/manifest"
)

const planted = `%s belongs to another user and lies in a shared folder, so it is not used unasked
  --manifest %[1]s   uses it all the same
  a judge.yaml in a folder of your own, even an empty one, takes its place there`

// RefusePlanted fails for a manifest in or above the current folder that another user could have planted.
func RefusePlanted(path string) error {
	dir, dirErr := realDir(filepath.Dir(path))
	current, currentErr := realDir("")
	below, _ := filepath.Rel(dir, current)
	isOnTheWay := dirErr == nil && currentErr == nil && filepath.IsLocal(below)
	if isOnTheWay && isPlanted(dir, current) {
		return fmt.Errorf(planted, path)
	}
	return nil
}

// isPlanted reports whether another user could have put the manifest in dir in the way of somebody who works in start.
// The owner of start is no stranger: in a container, a whole checkout often belongs to another user.
func isPlanted(dir, start string) bool {
	folder, folderErr := os.Stat(dir)
	current, currentErr := os.Stat(start)
	if folderErr != nil || currentErr != nil {
		return false
	}
	path := filepath.Join(dir, manifest.FileName)
	// A link and the file behind it may have different owners.
	for _, stat := range []func(string) (fs.FileInfo, error){os.Lstat, os.Stat} {
		if file, err := stat(path); err == nil {
			place := placement{
				user: os.Geteuid(), fileOwner: uidOf(file), folderOwner: uidOf(folder), startOwner: uidOf(current),
				folderMode: folder.Mode(), isAbove: dir != start,
			}
			if place.isSuspect() {
				return true
			}
		}
	}
	return false
}

// A placement is who owns a found file and the folders around it.
type placement struct {
	user, fileOwner, folderOwner, startOwner int
	folderMode                               fs.FileMode
	isAbove                                  bool
}

func (p placement) isSuspect() bool {
	const root = 0
	if slices.Contains([]int{p.user, root, p.startOwner}, p.fileOwner) {
		return false
	}
	isOpenToAll := p.folderMode&0o002 != 0
	isFromGroup := p.isAbove && p.folderMode&0o020 != 0 && p.fileOwner != p.folderOwner
	return isOpenToAll || isFromGroup
}

func uidOf(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }
