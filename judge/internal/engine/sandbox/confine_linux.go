//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

// confineThread confines the calling thread, and so all that it starts. The
// descriptors in held must stay open for as long as the thread lives.
func confineThread(r *request) (held []int, err error) {
	f := r.Features
	if !f.hasLandlock() && !f.Namespaces && !f.Seccomp {
		return nil, nil
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("no_new_privs: %w", err)
	}
	if f.Namespaces {
		mountPoint := filepath.Join(launcherWorkspace(), "root")
		if err := cmp.Or(os.MkdirAll(mountPoint, 0o700), enterOwnRoot(mountPoint, &r.Spec)); err != nil {
			return nil, fmt.Errorf("mount namespace: %w", err)
		}
	}
	if err := dropCapabilities(f.hasLandlock()); err != nil {
		return nil, fmt.Errorf("dropping capabilities: %w", err)
	}
	if f.Trace && !f.hasLandlock() && !tracingWorks() {
		// gVisor lets no child of an undumpable process be traced. It closes the launcher's memory by Yama's rule instead.
		unix.Prctl(unix.PR_SET_DUMPABLE, 1, 0, 0, 0)
	}
	if f.hasLandlock() {
		if held, err = restrictFiles(&r.Spec, f); err != nil {
			return held, fmt.Errorf("landlock: %w", err)
		}
	}
	if f.Seccomp {
		if err := filter(r.Spec.Trust, f).install(f.SeccompFlags); err != nil {
			return held, fmt.Errorf("seccomp: %w", err)
		}
	}
	return held, nil
}

// Runtimes size themselves from these. The tracer reads /proc too. Other processes' memory, descriptors and
// environment stay closed in it, since they are in another Landlock domain or another user namespace.
var machinePaths = []string{
	"/proc", "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
	"/dev/zero", "/dev/random", "/dev/urandom",
}

// readable and writable list all the paths that a confined program may use.
func (s *Spec) readable() []string { return slices.Concat(machinePaths, s.Read) }
func (s *Spec) writable() []string { return append([]string{s.Dir, os.DevNull}, s.Write...) }

// isOutOfReach reports whether a granted path failed to open in a way in which it would fail for the program too.
func isOutOfReach(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES)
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
