//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// confineThread confines the calling thread, and so all that it starts. The
// descriptors in held must stay open for as long as the thread lives.
func confineThread(r *request) (held []int, err error) {
	if r.Features.Landlock == 0 && !r.Features.Seccomp {
		return nil, nil
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("no_new_privs: %w", err)
	}
	if err := dropCapabilities(r.Features.Landlock > 0); err != nil {
		return nil, fmt.Errorf("dropping capabilities: %w", err)
	}
	if r.Features.Landlock > 0 {
		if held, err = restrictFiles(&r.Spec, r.Features.Landlock); err != nil {
			return held, fmt.Errorf("landlock: %w", err)
		}
	}
	if r.Features.Seccomp {
		if err := restrictCalls(r.Spec.Trust, r.Features); err != nil {
			return held, fmt.Errorf("seccomp: %w", err)
		}
	}
	return held, nil
}

// withoutCapabilities runs f as a confined thread would, and then restores them.
func withoutCapabilities(f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var have [2]unix.CapUserData
	if unix.Capget(&header, &have[0]) == nil {
		lowered := have
		lowered[0].Effective, lowered[1].Effective = 0, 0
		unix.Capset(&header, &lowered[0])
		defer unix.Capset(&header, &have[0])
	}
	f()
}

// dropCapabilities makes root an ordinary user. Where Landlock bounds it, root
// may still pass file modes, to reach a toolchain in another user's home.
func dropCapabilities(keepFileAccess bool) error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var have, keep [2]unix.CapUserData
	if err := unix.Capget(&header, &have[0]); err != nil {
		return err
	}
	if keepFileAccess {
		keep[0].Permitted = have[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
		keep[0].Effective = keep[0].Permitted
	}
	return unix.Capset(&header, &keep[0])
}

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

// Runtimes size themselves from these. The tracer reads /proc too. Landlock
// keeps other processes' memory, descriptors and environment closed in it.
var machinePaths = []string{
	"/proc", "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
	"/dev/zero", "/dev/random", "/dev/urandom",
}

// knownAccess is every right that a version of Landlock can withhold.
func knownAccess(abi int) uint64 {
	last := uint64(unix.LANDLOCK_ACCESS_FS_IOCTL_DEV)
	switch abi {
	case 1:
		last = unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	case 2:
		last = unix.LANDLOCK_ACCESS_FS_REFER
	case 3, 4:
		last = unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	return last<<1 - 1
}

func restrictFiles(spec *Spec, abi int) (held []int, err error) {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: knownAccess(abi)}
	if abi >= 6 {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return nil, errno
	}
	defer unix.Close(int(ruleset))
	for _, grant := range []struct {
		paths  []string
		access uint64
	}{
		{machinePaths, readAccess}, {spec.Read, readAccess}, {spec.Write, writeAccess}, {[]string{spec.Dir, "/dev/null"}, writeAccess},
		{spec.List, unix.LANDLOCK_ACCESS_FS_READ_DIR},
	} {
		for _, path := range grant.paths {
			fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
			if err == unix.ENOENT || err == unix.ENOTDIR || err == unix.EACCES {
				continue // out of the program's reach anyway
			}
			if err == nil {
				err = allow(ruleset, fd, grant.access&attr.Handled_access_fs)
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
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return held, errno
	}
	return held, nil
}

// forgetsInodes recognises 9p, which holds WSL's /mnt/c. It makes a new inode each
// time that it looks up a file which nobody has open, and a rule is tied to one inode.
func forgetsInodes(fd int) bool {
	var stat unix.Statfs_t
	return unix.Fstatfs(fd, &stat) == nil && stat.Type == unix.V9FS_MAGIC
}

func allow(ruleset uintptr, fd int, access uint64) error {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= fileAccess
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// nestingRuleset takes no access to files away. A process that applies it is in a domain below its
// parent's, and Landlock lets no process look into, or from version 6 signal, one that is above it.
func nestingRuleset(abi int) (int, error) {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK}
	if abi >= 2 {
		// Every layer forbids moving files between folders, unless it has a rule that allows it.
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if abi >= 6 {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return 0, errno
	}
	root, err := unix.Open("/", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err == nil {
		err = allow(ruleset, root, attr.Handled_access_fs)
		unix.Close(root)
	}
	if err != nil {
		unix.Close(int(ruleset))
		return 0, err
	}
	return int(ruleset), nil
}
