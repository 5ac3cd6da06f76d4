package trust

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
)

// Each trusted file has a record of its own beside the personal settings, so two commands never need a lock. A record is
// a line `file "PATH"`, and a line `ACCESS "TARGET"` for each need. Go's quoting keeps names that are not UTF-8.

// recordOf is where the consent to the file at an absolute path is kept.
func recordOf(path string) (string, error) {
	settings := project.PersonalSettings()
	if settings == "" {
		return "", errors.New("there is no configuration folder to keep consent in; set HOME or XDG_CONFIG_HOME, or use --manifest")
	}
	return filepath.Join(filepath.Dir(settings), "trusted", fmt.Sprintf("%x", sha256.Sum256([]byte(path)))), nil
}

// load reads the consent to a file. What cannot be read gives none.
func load(path string) (given []manifest.Need) {
	record, err := recordOf(path)
	if err != nil {
		return nil
	}
	content, _ := os.ReadFile(record)
	for line := range strings.Lines(string(content)) {
		access, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		if target, err := strconv.Unquote(quoted); err == nil && target != "" {
			given = append(given, manifest.Need{Access: manifest.Access(access), Target: target})
		}
	}
	return given
}

// Grant stores consent to what the file needs now, in place of any earlier consent.
func (r Request) Grant() error {
	if len(r.Needs) == 0 {
		_, err := Revoke(r.Path)
		return err
	}
	record, err := recordOf(r.Path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(record), 0o700); err != nil {
		return fmt.Errorf("cannot keep your consent: %w; use --manifest instead", err)
	}
	content := fmt.Appendf(nil, "file %q\n", r.Path)
	for _, need := range r.Needs {
		content = fmt.Appendf(content, "%s %q\n", need.Access, need.Target)
	}
	return disk.Write(record, true, disk.Bytes(content))
}

// Revoke forgets the consent to the file at an absolute path, and reports whether there was any.
func Revoke(path string) (bool, error) {
	record, err := recordOf(path)
	if err != nil {
		return false, nil
	}
	err = os.Remove(record)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
