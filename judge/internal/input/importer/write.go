package importer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/manifest"
)

// checkPaths is the last guard against a name that reaches out of its folder.
func checkPaths(p *draft.Problem) error {
	for _, f := range p.Files {
		top, _, nested := strings.Cut(f.Path, "/")
		if !fs.ValidPath(f.Path) || !nested || !slices.Contains([]string{"cases", "solutions", "checkers"}, top) {
			return fmt.Errorf("%s: %q cannot be the name of a file in the project; rename it in the package", p.Name, f.Path)
		}
	}
	return nil
}

func copyFile(w io.Writer, f draft.File) error {
	r, err := open(f)
	if err == nil {
		defer r.Close()
		_, err = io.Copy(w, r)
	}
	return disk.Reason(err)
}

func digest(f draft.File) (string, error) {
	hash := sha256.New()
	if err := copyFile(hash, f); err != nil {
		return "", unreadable(f, err)
	}
	return string(hash.Sum(nil)), nil
}

func unreadable(f draft.File, err error) error {
	return fmt.Errorf("cannot read %s: %w", f.From, disk.Reason(err))
}

// plan notes that a file is to be written, unless it is there already.
func (im *importer) plan(f draft.File) error {
	present, planned := im.after.files[f.Path]
	if !planned {
		_, err := im.root.Lstat(f.Path)
		if errors.Is(err, fs.ErrNotExist) {
			if f.FS != nil {
				if _, err := fs.Stat(f.FS, f.From); err != nil {
					return unreadable(f, err)
				}
			}
			im.after.add(f)
			im.pending = append(im.pending, f)
			return nil
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w; its folders must be real ones inside the project", f.Path, disk.Reason(err))
		}
		present = draft.File{FS: im.after.below, From: f.Path}
	}
	want, err := digest(f)
	if err != nil {
		return err
	}
	switch have, err := digest(present); {
	case err != nil || have == want:
		return err
	case planned:
		return fmt.Errorf("two different files would become %s; import them into separate folders", f.Path)
	}
	return fmt.Errorf("%s exists, and differs from the imported file; move it away, or import into another folder", f.Path)
}

// commit writes the manifest last, so that it never names a file that is missing.
// If the process is killed before that, a repeat finds its files there already.
func (im *importer) commit(ctx context.Context, folder *disk.Folder, content []byte) error {
	files := make([]disk.File, len(im.pending))
	for i, f := range im.pending {
		files[i] = disk.File{Path: f.Path, Fill: func(w io.Writer) error { return copyFile(w, f) }}
	}
	return folder.Add(ctx, files, func() error { return im.replaceManifest(content) })
}

func (im *importer) replaceManifest(content []byte) error {
	if bytes.Equal(content, im.saved) {
		return nil
	}
	target := filepath.Join(im.root.Name(), manifest.FileName)
	// An editor does not take the lock, so the user may have saved the manifest since it was read.
	if now, _ := os.ReadFile(target); !bytes.Equal(now, im.saved) {
		return fmt.Errorf("%s changed during the import; import again", manifest.FileName)
	}
	return disk.Write(target, true, disk.Bytes(content))
}

// caseFolders returns the folders that the import writes to and that the manifest will search for cases.
func caseFolders(p *draft.Problem) (folders []string) {
	for _, c := range p.Cases {
		folder := c.Path
		if start, rest, isGlob := strings.Cut(c.Path, "{"); isGlob {
			top, _, _ := strings.Cut(rest, "}")
			folder = start + top
		}
		fills := slices.ContainsFunc(p.Files, func(f draft.File) bool { return strings.HasPrefix(f.Path, folder+"/") })
		if fills && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// checkLeftovers refuses existing files that would be read as cases of a new problem, or in place of its
// answers.
func (im *importer) checkLeftovers(p *draft.Problem) error {
	// This matches the name of a case file in any layout: by a word such as "input", by its extension, or by being a
	// number.
	fitsLayout := text.Pattern(`(?i)(^|[^a-z])(in|input|out|output|ans|answer|expected)([^a-z]|$)|\.(a|jsonl|zip)$|(^|/)\d+$`)
	imported := map[string]bool{}
	for _, f := range p.Files {
		imported[f.Path] = true
	}
	var old []string
	for _, folder := range caseFolders(p) {
		// A folder that cannot be read fails the checks that follow.
		names, _ := draft.Walk(im.after.below, folder)
		for _, name := range names {
			if file := path.Join(folder, name); !imported[file] && path.Base(name) != "a.out" && fitsLayout.MatchString(name) {
				old = append(old, file)
			}
		}
	}
	if len(old) == 0 {
		return nil
	}
	const most = 8
	if len(old) > most {
		old = append(old[:most:most], fmt.Sprintf("and %d more", len(old)-most))
	}
	return fmt.Errorf("%s: older files would be mixed with its cases: %s; move them away, or import into another folder",
		nameAndPath(p), strings.Join(old, ", "))
}
