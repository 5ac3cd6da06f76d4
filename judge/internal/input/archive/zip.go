package archive

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/gavel/gavel/judge/internal/disk"
)

// The limits on a zip, which docs/manifest.md states.
const (
	maxZipEntries  = 500_000
	maxZipIndex    = 64 << 20 // the list of entries, which is kept in memory
	maxZipUnpacked = 16 << 30
	maxZipName     = 1024
)

var errManyEntries = fmt.Errorf("it has more than %d entries, or their list is over %d MB; unpack it, and name the folder",
	maxZipEntries, maxZipIndex>>20)

// OpenZip opens a zip as a file system, after validating every entry. The result
// needs no closing: it holds a descriptor only while one of its files is open.
// An error does not name the zip, which is left to the caller.
func OpenZip(fsys fs.FS, name string) (fs.FS, error) {
	file := &zipFile{fsys: fsys, name: name}
	if err := file.acquire(); err != nil {
		return nil, disk.Reason(err)
	}
	defer file.release()
	index := &indexReader{file: file}
	r, err := zip.NewReader(index, file.seen.size)
	index.done = true
	switch {
	case errors.Is(err, zip.ErrFormat):
		return nil, errors.New("it is not a zip, or is cut short; fetch or pack it again")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // validateEntries names the entry
		return nil, disk.Reason(err)
	}
	if err := validateEntries(r.File); err != nil {
		return nil, err
	}
	// Package zip trips over a folder that is listed twice, and lists the top one itself.
	listed := map[string]bool{"./": true, "//": true}
	r.File = slices.DeleteFunc(r.File, func(entry *zip.File) bool {
		again := listed[entry.Name]
		if strings.HasSuffix(entry.Name, "/") {
			listed[entry.Name] = true
		}
		return again
	})
	return &zipFS{r, file}, nil
}

// validateEntries also gives each entry the name that it has in the file system.
func validateEntries(entries []*zip.File) error {
	kinds := make(map[string]bool, len(entries))
	room := uint64(maxZipUnpacked)
	for _, entry := range entries {
		written := entry.Name
		if !utf8.ValidString(written) {
			// This is the zip format's default encoding, which Windows Explorer also uses in Western locales.
			written, _ = charmap.CodePage437.NewDecoder().String(written)
		}
		slashed := strings.ReplaceAll(written, `\`, "/")
		name := path.Clean(slashed)
		folder := strings.HasSuffix(slashed, "/") || entry.Mode().IsDir()
		err := validateEntry(entry, slashed, folder)
		if err == nil {
			err = claim(kinds, name, folder)
		}
		switch {
		case err != nil:
			return fmt.Errorf("the entry %.200q %w", written, err)
		case len(kinds) > maxZipEntries || len(entries) > maxZipEntries:
			return errManyEntries
		case entry.UncompressedSize64 > room:
			return fmt.Errorf("it unpacks to more than %d GB; unpack it, and name the folder", maxZipUnpacked>>30)
		}
		room -= entry.UncompressedSize64
		entry.Name = name
		if folder {
			entry.Name += "/"
		}
	}
	return nil
}

func validateEntry(entry *zip.File, name string, folder bool) error {
	const encrypted = 1
	onDrive := len(name) >= 3 && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z' && name[1:3] == ":/"
	switch {
	case len(name) > maxZipName:
		return fmt.Errorf("has a name of more than %d bytes; shorten it", maxZipName)
	case name == "/": // some archivers' entry for the top folder
	case strings.HasPrefix(name, "/") || onDrive:
		return errors.New("has an absolute path; pack the zip again from inside its folder")
	case slices.Contains(strings.Split(name, "/"), ".."):
		return errors.New(`climbs out of its folder with ".."; pack the zip again from a folder that holds everything`)
	case entry.Mode()&fs.ModeSymlink != 0:
		return errors.New("is a link; pack the file that it points to, as zip does without -y")
	case folder:
	case path.Clean(name) == "." || strings.ContainsRune(name, 0):
		return errors.New("has no name that a file can have; pack the zip again")
	case entry.Flags&encrypted != 0:
		return errors.New("is encrypted; unpack the zip with its password, and name the folder")
	case entry.Method != zip.Store && entry.Method != zip.Deflate:
		return fmt.Errorf("is compressed with %s, and only Deflate can be read; unpack the zip, and name the folder", methodName(entry.Method))
	}
	return nil
}

func methodName(method uint16) string {
	known := map[uint16]string{9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
	return cmp.Or(known[method], fmt.Sprintf("method %d", method))
}

// claim records a name and the folders above it. Only a folder may come twice.
func claim(isFolder map[string]bool, name string, folder bool) error {
	for at := name; at != "." && at != "/"; at = path.Dir(at) {
		wasFolder, taken := isFolder[at]
		switch {
		case !taken:
			isFolder[at] = folder
		case wasFolder && folder:
			return nil
		case at == name:
			return errors.New("is there twice; pack the zip again")
		default:
			return fmt.Errorf("is inside %q, which is a file; pack the zip again", at)
		}
		folder = true
	}
	return nil
}
