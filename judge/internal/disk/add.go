package disk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// New files are written under stagingFolder, which is renamed to readyFolder
// once they are all whole. Only then are they linked into their places. So after
// a kill the first is discarded and the second is finished, and no recovery has
// to delete a file that the user may have touched.
const (
	stagingFolder = ".gavel-staging"
	readyFolder   = ".gavel-ready"
)

// A File is to be added to a Folder.
type File struct {
	Path string // slash-separated, inside the folder
	Fill func(io.Writer) error
}

// Bytes returns a Fill function that writes content.
func Bytes(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// Add creates files that do not exist yet, and then calls last, unless it is nil.
// If any of that fails, it removes what it has made.
func (f *Folder) Add(ctx context.Context, files []File, last func() error) (err error) {
	var made []string
	defer func() {
		if err != nil {
			for _, name := range slices.Backward(made) {
				err = errors.Join(err, f.root.Remove(name))
			}
		}
		err = errors.Join(err, f.root.RemoveAll(stagingFolder), f.root.RemoveAll(readyFolder))
	}()
	for _, file := range files {
		if err := f.stage(file); err != nil {
			return cannotWrite(file.Path, err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if len(files) > 0 {
		if err := f.root.Rename(stagingFolder, readyFolder); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := f.publish(file.Path, &made); err != nil {
			return cannotWrite(file.Path, err)
		}
	}
	if last == nil {
		return nil
	}
	return last()
}

func (f *Folder) stage(file File) error {
	name := path.Join(stagingFolder, file.Path)
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	w, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(file.Fill(w), w.Close())
}

// publish gives a ready file its real name, and appends what it creates to made.
func (f *Folder) publish(name string, made *[]string) error {
	if err := f.makeFolder(path.Dir(name), made); err != nil {
		return err
	}
	ready := path.Join(readyFolder, name)
	err := f.root.Link(ready, name)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		// The disk has no links, or the file's folder is on another disk.
		err = write(filepath.Join(f.root.Name(), name), false, func(w io.Writer) error {
			r, err := f.root.Open(ready)
			if err != nil {
				return err
			}
			defer r.Close()
			_, err = io.Copy(w, r)
			return err
		})
	}
	if errors.Is(err, fs.ErrExist) {
		return fs.ErrExist
	}
	if err == nil {
		*made = append(*made, name)
	}
	return err
}

func (f *Folder) makeFolder(dir string, made *[]string) error {
	if _, err := f.root.Stat(dir); dir == "." || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := f.makeFolder(path.Dir(dir), made)
	if err == nil {
		err = f.root.Mkdir(dir, 0o777)
	}
	if err == nil {
		*made = append(*made, dir)
	}
	return err
}

// recoverKilled finishes or discards an Add whose process was killed.
func (f *Folder) recoverKilled() error {
	err := fs.WalkDir(f.root.FS(), readyFolder, func(ready string, entry fs.DirEntry, err error) error {
		name, isInside := strings.CutPrefix(ready, readyFolder+"/")
		if err == nil && isInside && entry.Type().IsRegular() {
			err = f.publish(name, new([]string))
		}
		hasNothingReady := !isInside && errors.Is(err, fs.ErrNotExist)
		if errors.Is(err, fs.ErrExist) || hasNothingReady {
			return nil
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot finish the work of a command that was killed: %w; remove %s",
			Reason(err), filepath.Join(f.root.Name(), readyFolder))
	}
	for _, name := range []string{stagingFolder, readyFolder} {
		// On a read-only disk, removing fails even for a name that is not there.
		if _, statErr := f.root.Lstat(name); statErr == nil {
			err = errors.Join(err, f.root.RemoveAll(name))
		}
	}
	return err
}
