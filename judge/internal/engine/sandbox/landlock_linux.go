//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	readAccess  = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE
	writeAccess = readAccess | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR |
		unix.LANDLOCK_ACCESS_FS_REFER
	// fileAccess holds the rights that make sense for what is not a folder.
	fileAccess = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
)

// firstLandlockAccess holds the rights that every Landlock has. Each of the others may be missing.
const firstLandlockAccess = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1

var (
	laterLandlockAccess = []uint64{unix.LANDLOCK_ACCESS_FS_REFER, unix.LANDLOCK_ACCESS_FS_TRUNCATE, unix.LANDLOCK_ACCESS_FS_IOCTL_DEV}
	landlockScopes      = []uint64{unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET, unix.LANDLOCK_SCOPE_SIGNAL}
)

func newRuleset(access, scopes uint64) (int, error) {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: access, Scoped: scopes}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	return int(ruleset), asError(errno)
}

func restrictSelf(ruleset int) error {
	_, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0)
	return asError(errno)
}

func restrictFiles(spec *Spec, f Features) (held []int, err error) {
	ruleset, err := newRuleset(f.LandlockAccess, f.LandlockScopes)
	if err != nil {
		return nil, err
	}
	defer unix.Close(ruleset)
	for _, grant := range []struct {
		paths  []string
		access uint64
	}{{spec.readable(), readAccess}, {spec.writable(), writeAccess}, {spec.List, unix.LANDLOCK_ACCESS_FS_READ_DIR}} {
		for _, path := range grant.paths {
			fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
			if isOutOfReach(err) {
				continue
			}
			if err == nil {
				err = allow(ruleset, fd, grant.access&f.LandlockAccess)
				if forgetsInodes(fd) {
					held = append(held, fd)
				} else {
					unix.Close(fd)
				}
			}
			if err != nil {
				return held, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return held, restrictSelf(ruleset)
}

// forgetsInodes recognises 9p, which holds WSL's /mnt/c. It makes a new inode each
// time that it looks up a file which nobody has open, and a rule is tied to one inode.
func forgetsInodes(fd int) bool {
	var stat unix.Statfs_t
	return unix.Fstatfs(fd, &stat) == nil && stat.Type == unix.V9FS_MAGIC
}

func allow(ruleset, fd int, access uint64) error {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= fileAccess
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(ruleset), unix.LANDLOCK_RULE_PATH_BENEATH,
		uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	return asError(errno)
}

// nestingRuleset takes no access to files away. A process that applies it is in a domain below its
// parent's, and Landlock lets no process look into, or where it has that scope signal, one that is above it.
func nestingRuleset(f Features) (int, error) {
	// Every layer forbids moving files between folders, unless it has a rule that allows it.
	access := f.LandlockAccess & (unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_REFER)
	ruleset, err := newRuleset(access, f.LandlockScopes&unix.LANDLOCK_SCOPE_SIGNAL)
	if err != nil {
		return 0, err
	}
	root, err := unix.Open("/", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err == nil {
		err = allow(ruleset, root, access)
		unix.Close(root)
	}
	if err != nil {
		unix.Close(ruleset)
		return 0, err
	}
	return ruleset, nil
}
