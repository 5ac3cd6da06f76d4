package grade

import (
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
)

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
