//go:build (amd64 || arm64) && !portable

// Where there is no Landlock, files are confined by what a program can name. The launcher runs in a user
// namespace of its own, which needs no privilege. Its confined thread makes a mount namespace with a new
// root folder, in which only the granted paths exist, and only the writable ones are not mounted read-only.

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// useNamespaces has a process start in a new user namespace, as the same user, with the right to mount there.
func useNamespaces(attr *syscall.SysProcAttr) {
	attr.Cloneflags = unix.CLONE_NEWUSER
	if os.Geteuid() == 0 {
		// Root keeps every id, or it could not reach a toolchain in another user's home.
		attr.UidMappings = everyID("uid_map")
		attr.GidMappings = everyID("gid_map")
		return
	}
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT}
}

// everyID maps each id that this process's own user namespace has to itself.
func everyID(mapFile string) (ids []syscall.SysProcIDMap) {
	content, _ := os.ReadFile("/proc/self/" + mapFile)
	for line := range strings.Lines(string(content)) {
		var first, outside, count int
		if _, err := fmt.Sscan(line, &first, &outside, &count); err == nil {
			ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: count})
		}
	}
	return ids
}

// enterOwnRoot gives the calling thread a root folder that holds only the paths of spec. That is assembled on
// mountPoint, which no other thread sees change. Without capabilities, the thread and its programs cannot leave it.
func enterOwnRoot(mountPoint string, spec *Spec) error {
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return err
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	if err := unix.Mount("tmpfs", mountPoint, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=0300"); err != nil {
		return err
	}
	root := newRoot{path: mountPoint, listable: spec.List, folders: map[string]bool{}}
	readable, readErr := root.prepareAll(spec.readable())
	writable, writeErr := root.prepareAll(spec.writable())
	// The program may be named through links that lie outside the grants. And a write to /dev/shm should be
	// refused as under Landlock, not fail as if the system were broken.
	_, nameErr := root.prepareAll(append([]string{"/dev/shm"}, spec.Argv[:min(1, len(spec.Argv))]...))
	if err := cmp.Or(readErr, writeErr, nameErr, root.bind(readable)); err != nil {
		return err
	}
	if err := root.makeReadOnly(); err != nil {
		return err
	}
	if err := root.bind(writable); err != nil {
		return err
	}
	return cmp.Or(unix.Chroot(mountPoint), unix.Chdir("/"))
}

// A newRoot is a root folder that is being assembled at path.
type newRoot struct {
	path     string
	listable []string
	folders  map[string]bool // those that it has so far
}

// prepareAll makes a place for each of paths that exists, and returns their real names, with folders before their contents.
func (r newRoot) prepareAll(paths []string) (real []string, _ error) {
	for _, path := range paths {
		if _, err := os.Stat(path); isOutOfReach(err) {
			continue
		}
		resolved, err := r.prepare(path)
		if err != nil {
			return nil, err
		}
		real = append(real, resolved)
	}
	slices.Sort(real)
	return slices.Compact(real), nil
}

// prepare follows a path as the kernel does, and copies the folders and links on the way. It ends with an empty file or folder.
func (r newRoot) prepare(path string) (real string, _ error) {
	const mostLinks = 40
	real = "/"
	for rest, links := path, 0; rest != ""; {
		if err := r.addFolder(real); err != nil {
			return "", err
		}
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(real, name)
		target, notLink := os.Readlink(next)
		if notLink != nil {
			real = next
			continue
		}
		links++
		if links > mostLinks {
			return "", &fs.PathError{Op: "open", Path: path, Err: unix.ELOOP}
		}
		os.Symlink(target, r.path+next) // It is there already, unless its folder cannot be listed.
		if filepath.IsAbs(target) {
			real = "/"
		}
		rest = target + "/" + rest
	}
	if info, err := os.Stat(real); err == nil && info.IsDir() {
		return real, r.makeFolder(real)
	}
	return real, ignoreExisting(unix.Mknod(r.path+real, unix.S_IFREG, 0))
}

// addFolder makes a folder on the way to a granted path. It gets the links of the original, such as /lib64 or
// /dev/stdin, since Landlock too lets a program follow any link.
func (r newRoot) addFolder(dir string) error {
	if r.folders[dir] {
		return nil
	}
	r.folders[dir] = true
	if err := r.makeFolder(dir); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			continue
		}
		link := filepath.Join(dir, entry.Name())
		if target, err := os.Readlink(link); err == nil {
			os.Symlink(target, r.path+link)
		}
	}
	return nil
}

func (r newRoot) makeFolder(dir string) error {
	mode := fs.FileMode(0o300)
	if slices.ContainsFunc(r.listable, func(folder string) bool { return isWithin(dir, folder) }) {
		mode = 0o700
	}
	return ignoreExisting(os.Mkdir(r.path+dir, mode))
}

func ignoreExisting(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func (r newRoot) bind(paths []string) error {
	for _, path := range paths {
		if err := unix.Mount(path, r.path+path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
			return &fs.PathError{Op: "mount", Path: path, Err: err}
		}
	}
	return nil
}

// makeReadOnly goes through the mounts one by one, since only Linux 5.12 can do a whole tree.
func (r newRoot) makeReadOnly() error {
	mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(r.path))
	if err != nil {
		return err
	}
	for _, mount := range mounts {
		var stat unix.Statfs_t
		err := unix.Statfs(mount.Mountpoint, &stat)
		if err == nil {
			// A user namespace may not clear these flags, which have the same values in both calls.
			locked := uintptr(stat.Flags) & (unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC)
			err = unix.Mount("", mount.Mountpoint, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY|locked, "")
		}
		isCovered := err == unix.EINVAL // by a later mount on a folder above it
		if err != nil && !isCovered && !isOutOfReach(err) {
			return &fs.PathError{Op: "remount", Path: mount.Mountpoint, Err: err}
		}
	}
	return nil
}
