// Package crash reduces a stack trace, as a language has read it, to its cause and the frames in the user's own files.
package crash

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// WhyStacksGrow is the hint that ends a message about a stack that grew too large.
const WhyStacksGrow = "the recursion is endless or too deep, or a local array is too large"

// StackOverflow is the cause of a crash in which the stack ran out.
const StackOverflow = "the stack overflowed: " + WhyStacksGrow

// A Trace is the crash report at the end of a log, as a language's parser reads it.
type Trace struct {
	Start   int // its offset in the log
	Cause   string
	Places  [][]string // the frames, innermost first; each is the matched text, a file and a line
	Earlier []*Trace   // earlier faults that did not end the program
}

// A Locator finds a line in the user's own files.
type Locator func(file string, line int) (result.Frame, bool)

const mostFrames, mostEarlier = 6, 3

// Crash keeps the cause of a trace, and the frames that are in the user's files.
func (t *Trace) Crash(own Locator) *result.Crash {
	crash := &result.Crash{Cause: text.Valid(text.Clip(strings.Join(strings.Fields(t.Cause), " "), 400))}
	for _, place := range t.Places {
		line, _ := strconv.Atoi(place[2])
		// Repeated frames are dropped, so that a recursion shows each of its lines once.
		if frame, ok := own(place[1], line); ok && !slices.Contains(crash.Frames, frame) && len(crash.Frames) < mostFrames {
			crash.Frames = append(crash.Frames, frame)
		}
	}
	for _, earlier := range t.Earlier[max(0, len(t.Earlier)-mostEarlier):] {
		crash.Earlier = append(crash.Earlier, model.DescribeCrash(earlier.Crash(own)))
	}
	return crash
}
