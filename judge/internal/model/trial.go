package model

import (
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"
)

// A Trial is one solution on one input that is not in the archive.
type Trial struct {
	Solution string `json:"solution"`
	// Unless Compared is set, Result has the verdict AC for any run that ended normally.
	Result   result.CaseResult `json:"result"`
	Compared bool              `json:"compared"`
	// Output and Answer are complete, except that a class problem's values are clipped.
	Output    string `json:"output"`
	Answer    string `json:"answer"`
	Reference string `json:"reference,omitempty"` // the solution that gave the Answer
	// Invalid is the validator's reason for rejecting the input. Fault says how the reference solution failed.
	Invalid string `json:"invalid,omitempty"`
	Fault   string `json:"fault,omitempty"`
	// CompilerOutput goes with a CE.
	CompilerOutput string `json:"compiler_output,omitempty"`
	// AnswerGiven says that the user gave the Answer. Played says that the output and the log were shown to the user during the run.
	AnswerGiven bool `json:"-"`
	Played      bool `json:"-"`
	// Case is the input with the reference's answer, or else with the solution's own.
	Case Case `json:"-"`
}

// HasEmptyAnswer reports whether the reference printed nothing, which is seldom meant.
func (t *Trial) HasEmptyAnswer() bool { return t.Reference != "" && strings.TrimSpace(t.Answer) == "" }

// A Search is the progress of a stress test.
type Search struct {
	Seed            int64 // the seed of the first input
	Tried, Distinct int
	Size            int // the largest so far, or that of the failure
	Elapsed         time.Duration

	// The rest is set once a failure is found.
	Failure    *Trial
	Original   *Trial // the Failure before it was shrunk
	FoundSeed  int64
	FoundBytes int // the size of the failing input before it was shrunk
	Bytes      int
	Steps      int // the shrinking steps that made the input smaller
	Shrinking  time.Duration
	Notes      []string
}

// Status is the exit status for a trial.
func (t *Trial) Status() int {
	switch {
	case t.Fault != "" && t.Invalid == "":
		return StatusError
	case t.Result.Verdict != result.AC:
		return StatusFailed
	}
	return StatusOK
}
