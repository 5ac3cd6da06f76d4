//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// confineThread confines the calling thread, and so all that it starts.
func confineThread(r *request) error {
	if r.Features.Landlock == 0 && !r.Features.Seccomp {
		return nil
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("no_new_privs: %w", err)
	}
	if err := dropCapabilities(r.Features.Landlock > 0); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	if r.Features.Landlock > 0 {
		if err := restrictFiles(&r.Spec, r.Features.Landlock); err != nil {
			return fmt.Errorf("landlock: %w", err)
		}
	}
	if r.Features.Seccomp {
		if err := restrictCalls(r.Spec.Trust, r.Features); err != nil {
			return fmt.Errorf("seccomp: %w", err)
		}
	}
	return nil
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

func restrictFiles(spec *Spec, abi int) error {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: knownAccess(abi)}
	if abi >= 6 {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	for _, grant := range []struct {
		paths  []string
		access uint64
	}{
		{machinePaths, readAccess}, {spec.Read, readAccess}, {spec.Write, writeAccess}, {[]string{spec.Dir, "/dev/null"}, writeAccess},
	} {
		for _, path := range grant.paths {
			if err := allowPath(ruleset, path, grant.access&attr.Handled_access_fs); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func allowPath(ruleset uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err == unix.ENOENT || err == unix.ENOTDIR || err == unix.EACCES {
		return nil // out of the program's reach anyway
	}
	if err != nil {
		return err
	}
	defer unix.Close(fd)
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
