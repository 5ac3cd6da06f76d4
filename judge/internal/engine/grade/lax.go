package grade

import (
	"bytes"
	"fmt"
	"io"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// DoubtsChecker reports whether the job has a checker that should refuse an empty output.
// After an interactor, or between passes, a checker reads something other than an answer.
func (j *Job) DoubtsChecker() bool {
	p := j.Problem
	return j.Checker != nil && !p.CustomChecker.AcceptsEmpty && p.Interactor == nil && p.Passes <= 1
}

// GaveFullMarks reports whether an outcome earns all that its case is worth.
func (j *Job) GaveFullMarks(c model.Case, o Outcome) bool {
	switch {
	case o.Verdict != result.AC:
		return false
	case o.Mark.Unit == result.Points:
		return o.Mark.Value >= model.FullMark(j.Problem.Scoring, c.Group)
	}
	return o.Mark.Unit == "" || o.Mark.Value >= 1
}

// LaxCheckerError says that the job's checker accepts an empty output.
func (j *Job) LaxCheckerError() error {
	checker := j.Problem.CustomChecker
	return fmt.Errorf("the checker %s gives an empty output full marks, so a pass would prove nothing; check that `%s` is the "+
		"convention that it was written for, or give it `accepts_empty: true`", checker.Name, checker.Convention)
}

// HasAnswer reports whether a case's answer is more than white space.
func HasAnswer(c model.Case) bool {
	if c.Answer == nil {
		return false
	}
	answer, err := c.Answer.Open()
	if err != nil {
		return false
	}
	defer answer.Close()
	head, _ := io.ReadAll(io.LimitReader(answer, 4*model.KB))
	return len(bytes.TrimSpace(head)) > 0
}
