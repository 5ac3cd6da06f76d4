// Package crash holds the code that the languages' crash parsers share. It searches a log, and reduces a stack trace
// to its cause and the frames in the user's own files.
package crash

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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
type Locator func(file string, line int) (model.Frame, bool)

const mostFrames, mostEarlier = 6, 3

// Crash keeps the cause of a trace, and the frames that are in the user's files.
func (t *Trace) Crash(own Locator) *model.Crash {
	crash := &model.Crash{Cause: text.Valid(text.Clip(strings.Join(strings.Fields(t.Cause), " "), 400))}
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

// patterns are compiled when they are first needed, since most runs need none.
var patterns sync.Map

// Pattern compiles an expression in multi-line mode.
func Pattern(expression string) *regexp.Regexp {
	compiled, ok := patterns.Load(expression)
	if !ok {
		compiled, _ = patterns.LoadOrStore(expression, regexp.MustCompile("(?m)"+expression))
	}
	return compiled.(*regexp.Regexp)
}

// Find returns the groups of the first match, or nil.
func Find(expression, s string) []string { return Pattern(expression).FindStringSubmatch(s) }

// FindAll returns the groups of every match.
func FindAll(expression, s string) [][]string {
	return Pattern(expression).FindAllStringSubmatch(s, -1)
}

// Last returns the offset and the groups of the last match. groups is nil if there is none.
func Last(expression, s string) (start int, groups []string) {
	all := Pattern(expression).FindAllStringIndex(s, -1)
	if all == nil {
		return 0, nil
	}
	start = all[len(all)-1][0]
	return start, Find(expression, s[start:])
}
