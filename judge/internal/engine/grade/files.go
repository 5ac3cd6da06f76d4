package grade

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
)

// A fingerprint tells one output from another.
type fingerprint struct {
	size int
	sum  uint32
}

func (f *fingerprint) Write(p []byte) (int, error) {
	f.size += len(p)
	f.sum = crc32.Update(f.sum, crc32.IEEETable, p)
	return len(p), nil
}

// run runs the solution on an input. Whether a source opens the files that it names depends on macros, on variables and
// on the files being there, so its text cannot tell. It first runs as on any judge with standard streams, and gets the
// files only if it then leaves stdin unread.
func (j *Job) run(ctx context.Context, slot *sandbox.Slot, a attempt) (evidence, error) {
	a.withFiles = j.usesFiles.Load()
	first, err := j.runOnce(ctx, slot, a)
	if err != nil || a.withFiles || first.readStdin || !j.mayUseFiles() {
		return first, err
	}
	a.withFiles = true
	second, err := j.runOnce(ctx, slot, a)
	// If the files made no difference, the solution has read /dev/stdin, or needs no input.
	if second.files.Output == "" && second.stdout == first.stdout && second.usage.Code == first.usage.Code {
		second.files = result.Files{}
	}
	if second.files.Input != "" && second.files.Output != "" {
		j.usesFiles.Store(true)
	}
	return second, err
}

// linkInput puts the input under the problem's file names. A link to the sealed copy cannot be altered, and takes none
// of the scratch folder.
func (j *Job) linkInput(dir string, withFiles bool) error {
	all := []result.Files{j.Problem.Files}
	if withFiles {
		all = j.Problem.PossibleFiles
	}
	for _, files := range all {
		if files.Input == "" {
			continue
		}
		if err := os.Symlink("/dev/fd/3", filepath.Join(dir, files.Input)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// usedFiles tells which of the PossibleFiles a run used. A file that it left is its output if it printed nothing, or if
// the file goes with an input that it was given. Any other may be a log.
func (j *Job) usedFiles(dir string, withFiles, printed bool) result.Files {
	given := ""
	for _, files := range j.Problem.PossibleFiles {
		if !withFiles {
			files.Input = ""
		}
		given = cmp.Or(given, files.Input)
		info, err := os.Lstat(filepath.Join(dir, files.Output))
		mayBeLog := printed && files.Input == ""
		if err == nil && info.Mode().IsRegular() && !mayBeLog {
			return result.Files{Input: cmp.Or(files.Input, given), Output: files.Output}
		}
	}
	return result.Files{Input: given}
}

// linkData shows the solution its grader's data in its working folder. Links
// cost nothing to make, and do not count against the limit on output.
func (j *Job) linkData(slot *sandbox.Slot) error {
	for _, file := range j.Program.DataFiles() {
		name := filepath.Base(file)
		if name == j.Problem.Files.Input || name == j.Problem.Files.Output {
			continue
		}
		dir, err := slot.Scratch()
		if err != nil {
			return err
		}
		link := filepath.Join(dir, name)
		// A run that failed to start may have left its link.
		os.Remove(link)
		if err := os.Symlink(file, link); err != nil {
			return err
		}
	}
	return nil
}
