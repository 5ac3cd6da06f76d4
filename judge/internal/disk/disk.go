// Package disk finds, reads and writes users' files.
package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes a file appear whole or not at all. Unless replace is set, it
// fails if the file exists. A file that is replaced keeps its mode, and any link to it.
func Write(path string, replace bool, fill func(io.Writer) error) error {
	if err := write(path, replace, fill); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, Reason(err))
}

func write(path string, replace bool, fill func(io.Writer) error) error {
	target := path
	if info, err := os.Stat(path); err == nil && replace && !info.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0) // a pipe, or a device
		if err != nil {
			return err
		}
		return errors.Join(fill(f), f.Close())
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		target = real
	}
	// Not CreateTemp, whose mode ignores the user's umask. The name is random because
	// in a container a killed command and its repeat have the same process id.
	partial := filepath.Join(filepath.Dir(target), ".gavel-"+rand.Text()+".partial")
	f, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	if old, statErr := os.Stat(target); statErr == nil {
		f.Chmod(old.Mode().Perm()) // not every disk has modes
	}
	if err := errors.Join(fill(f), f.Close()); err != nil {
		return err
	}
	if !replace {
		// A hard link, unlike a rename, fails if the target exists. Where the file system has no links, the check is
		// made by hand.
		if err := os.Link(partial, target); err == nil {
			return nil
		}
		if _, err := os.Lstat(target); err == nil {
			return fs.ErrExist
		}
	}
	return os.Rename(partial, target)
}

// Create writes content to a new file atomically. It fails if the file exists.
func Create(path string, content []byte) error {
	return Write(path, false, Bytes(content))
}
