package run

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// WriteFeedback writes a file for each solver. It replaces only earlier feedback.
func WriteFeedback(folder string, judged *result.Report) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("--feedback: cannot make %s: %w", folder, disk.Reason(err))
	}
	var faults []error
	taken := map[string]bool{}
	for _, solver := range rank.Solvers(judged) {
		stem := text.Pattern(`[^\pL\pM\pN ._@+=-]|^[.-]`).ReplaceAllString(text.Clip(solver.Name, 200), "_")
		name := stem
		// Some file systems ignore case.
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s (%d)", stem, n)
		}
		taken[strings.ToLower(name)] = true
		file := filepath.Join(folder, name+".txt")
		isFeedback := string(disk.Head(disk.Dir("."), file, int64(len(report.FeedbackMark)))) == report.FeedbackMark
		faults = append(faults, disk.Write(file, isFeedback, disk.Bytes([]byte(report.Feedback(judged, solver)))))
	}
	return errors.Join(faults...)
}
