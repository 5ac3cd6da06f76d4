package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// A place is a file or a folder that may hold problems.
type place struct {
	fsys fs.FS
	name string
	// local is its path in the project, or that of the zip that it fills; or "".
	local       string
	above       string // the name of the folder that holds what the user named
	parent      string // the absolute path at which name starts
	depth, zips int
	// only, if set, is the in/ that the user named. The place then shows just that and its answers.
	only string
	skip []string // the names that --skip gives
}

func (p place) child(name string) place {
	p.only = ""
	p.name = path.Join(p.name, name)
	p.depth = p.depth + 1
	if p.local != "" && p.zips == 0 {
		p.local = path.Join(p.local, name)
	} else {
		p.local = ""
	}
	return p
}

func (p place) source() string { return path.Join(p.parent, p.name) }

func (p place) isDir() bool { return draft.IsDir(p.fsys, p.name) }

func (p place) isZip() bool {
	return slices.Contains([]string{".zip", ".kpp"}, strings.ToLower(path.Ext(p.name))) && !p.isDir()
}

func isFileOrFolder(info fs.FileInfo) bool { return info.IsDir() || info.Mode().IsRegular() }

// children lists the folders and regular files in p.
func (p place) children() ([]place, error) {
	names, err := draft.List(p.fsys, p.name)
	var all []place
	for _, name := range names {
		if info, err := fs.Stat(p.fsys, path.Join(p.name, name)); err == nil && isFileOrFolder(info) {
			all = append(all, p.child(name))
		}
	}
	return all, err
}

func (p place) folders() []place {
	children, _ := p.children()
	return slices.DeleteFunc(children, func(child place) bool { return !child.isDir() })
}

// unzipped opens a zip as a folder of the same name. It returns any other place unchanged.
func (p place) unzipped() (place, error) {
	if !p.isZip() {
		return p, nil
	}
	p.zips++
	if p.zips > maxZipDepth {
		return p, model.Faultf(p.name, 0, "zips nest more than %d deep; unpack the outer one", maxZipDepth)
	}
	content, err := archive.OpenZip(p.fsys, p.name)
	if err != nil {
		return p, model.Faultf(p.name, 0, "cannot read the zip: %v", err)
	}
	if !strings.EqualFold(path.Ext(p.name), ".zip") {
		p.local = "" // a manifest can list a .zip in place, but not a .kpp
	}
	p.name = strings.TrimSuffix(p.name, path.Ext(p.name))
	p.fsys = mount{p.name, content}
	return p, nil
}

// locate opens the path that the user named as a root, so that no symbolic link can lead out of it.
func locate(project, given string) (place, *os.Root, error) {
	named, err := filepath.Abs(given)
	real := named
	if err == nil {
		real, err = filepath.EvalSymlinks(named)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(real)
	}
	if err == nil && !isFileOrFolder(info) {
		err = errors.New("it is neither a file nor a folder; save it as a file first")
	}
	if err != nil {
		return place{}, nil, fmt.Errorf("cannot read %s: %w", given, disk.Reason(err))
	}
	dir := real
	var answers []string
	if info.IsDir() {
		answers = answersBeside(real)
	}
	if !info.IsDir() || answers != nil {
		dir = filepath.Dir(real)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return place{}, nil, fmt.Errorf("cannot read %s: %w", given, disk.Reason(err))
	}
	p := place{name: filepath.Base(dir)}
	if info.IsDir() {
		p.name = filepath.Base(named)
		p.above = filepath.Base(filepath.Dir(named))
	}
	p.fsys = mount{p.name, root.FS()}
	if !info.IsDir() {
		p.name = path.Join(p.name, filepath.Base(real))
	}
	if answers != nil {
		p = place{name: filepath.Base(dir), above: filepath.Base(filepath.Dir(dir)), only: filepath.Base(real)}
		p.fsys = mount{p.name, restrictedFS{root, append(answers, p.only)}}
		real = dir
	}
	p.parent = filepath.ToSlash(filepath.Dir(dir))
	if local, err := filepath.Rel(project, real); err == nil && filepath.IsLocal(local) {
		p.local = filepath.ToSlash(local)
	}
	return p, root, nil
}

// A mount shows a file system as the folder called name, from which readers
// take a problem's name and their messages' paths.
type mount struct {
	name string
	fsys fs.FS
}

func (m mount) inner(name string) (string, error) {
	if name == m.name {
		return ".", nil
	}
	if rest, ok := strings.CutPrefix(name, strings.TrimSuffix(m.name, "/")+"/"); ok {
		return rest, nil
	}
	return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (m mount) Stat(name string) (fs.FileInfo, error) {
	inner, err := m.inner(name)
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(m.fsys, inner)
	// Package os does not export this error.
	if err != nil && disk.Reason(err).Error() == "path escapes from parent" {
		err = &fs.PathError{Op: "stat", Path: name, Err: errors.New("a link leads out of the imported folder; put a copy in its place")}
	}
	return info, err
}

func (m mount) Open(name string) (fs.File, error) {
	info, err := m.Stat(name)
	if err != nil {
		return nil, err
	}
	// Opening a named pipe would hang.
	if !isFileOrFolder(info) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("it is not a regular file")}
	}
	inner, _ := m.inner(name)
	return m.fsys.Open(inner)
}
