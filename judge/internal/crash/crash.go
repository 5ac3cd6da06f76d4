// Package crash reads what runtimes and sanitizers print when a program dies,
// and keeps the cause and the user's own frames.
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

// A trace is the end of a log, taken apart.
type trace struct {
	start   int // in the log
	cause   string
	places  [][]string // each a match, a file and a line, innermost first
	earlier []*trace   // what the program survived
}

var readers = map[model.Syntax]func(log string) *trace{
	model.C: readNative, model.CPP: readNative, model.Go: readGo, model.Java: readJava,
	model.Python: readPython, model.Rust: readRust, model.JavaScript: readJavaScript,
}

const mostFrames, mostEarlier = 6, 3

// Read parts a log into the crash that ends it, if any, and what came before.
// own finds a line in the user's files.
func Read(syntax model.Syntax, log string, own func(file string, line int) (model.Frame, bool)) (crash *model.Crash, before string) {
	read := readers[syntax]
	if read == nil {
		return nil, log
	}
	t := read(log)
	if t == nil || strings.TrimSpace(t.cause) == "" {
		return nil, log
	}
	return t.crash(own), log[:t.start]
}

// ReadThread is Read for a program that did not die: it takes out of the log
// only the runtime's own report of a thread that did.
func ReadThread(syntax model.Syntax, log string, own func(file string, line int) (model.Frame, bool)) (crash *model.Crash, rest string) {
	if threadDeaths[syntax] == "" || log == "" {
		return nil, log
	}
	if start, m := last(threadDeaths[syntax], log); m != nil {
		if crash, _ = Read(syntax, m[0], own); crash != nil {
			return crash, log[:start] + log[start+len(m[0]):]
		}
	}
	return nil, log
}

func (t *trace) crash(own func(file string, line int) (model.Frame, bool)) *model.Crash {
	crash := &model.Crash{Cause: text.Valid(text.Clip(strings.Join(strings.Fields(t.cause), " "), 400))}
	for _, place := range t.places {
		line, _ := strconv.Atoi(place[2])
		// A recursion shows each of its lines once.
		if frame, ok := own(place[1], line); ok && !slices.Contains(crash.Frames, frame) && len(crash.Frames) < mostFrames {
			crash.Frames = append(crash.Frames, frame)
		}
	}
	for _, earlier := range t.earlier[max(0, len(t.earlier)-mostEarlier):] {
		crash.Earlier = append(crash.Earlier, model.DescribeCrash(earlier.crash(own)))
	}
	return crash
}

// IsOverflow reports whether a crash, which may be nil, is of a stack that ran out.
func IsOverflow(c *model.Crash) bool {
	return c != nil && (c.Cause == stackOverflow || pattern(`^StackOverflowError|^RangeError: Maximum call stack`).MatchString(c.Cause))
}

// patterns are compiled when they are first needed, since most runs need none.
var patterns sync.Map

func pattern(expression string) *regexp.Regexp {
	compiled, ok := patterns.Load(expression)
	if !ok {
		compiled, _ = patterns.LoadOrStore(expression, regexp.MustCompile("(?m)"+expression))
	}
	return compiled.(*regexp.Regexp)
}

func find(expression, s string) []string { return pattern(expression).FindStringSubmatch(s) }

func findAll(expression, s string) [][]string {
	return pattern(expression).FindAllStringSubmatch(s, -1)
}

// last finds where the last match begins, with its groups; or else nil.
func last(expression, s string) (start int, groups []string) {
	all := pattern(expression).FindAllStringIndex(s, -1)
	if all == nil {
		return 0, nil
	}
	start = all[len(all)-1][0]
	return start, find(expression, s[start:])
}
