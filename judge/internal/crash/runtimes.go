package crash

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

const traceback = `Traceback .*\n(?: .*\n)+.+\n`

// threadDeaths match the whole of what a runtime prints when a thread dies alone.
var threadDeaths = map[model.Syntax]string{
	model.Java:   `Exception in thread "[^"\n]*" .*\n(?:(?:\t|Caused by: ).*\n)+`,
	model.Python: `Exception in thread .*:\n` + traceback + `(?:\n(?:During handling of|The above exception was) .*\n\n` + traceback + `)*`,
	model.Rust:   `(?:^\n)?thread '.*'.* panicked at .*\n(?:.*\n)*?note: run with .*\n`,
}

func readGo(log string) *trace {
	start, head := last(`(?:runtime: goroutine stack exceeds.*\n.*\n)?(?:\bpanic|fatal error): (?:runtime error: )?(.*)`, log)
	if head == nil || !strings.Contains(log[start:], "\ngoroutine ") {
		return nil
	}
	return &trace{start: start, cause: head[1], places: findAll(`^\t(.+):(\d+)(?: \+0x.*| fp=.*)?$`, log[start:])}
}

func readJava(log string) *trace {
	const frame = `^\tat .*\((.+):(\d+)\)$`
	start, head := last(`Exception in thread "[^"\n]*" (.*)`, log)
	if head == nil {
		return nil
	}
	t := &trace{start: start, cause: head[1], places: findAll(frame, log[start:])}
	if at, root := last(`^Caused by: (.*)`, log[start:]); root != nil {
		t.cause, t.places = root[1], append(findAll(frame, log[start+at:]), t.places...)
	}
	t.cause = pattern(`^java\.(?:lang|util|io)\.`).ReplaceAllString(t.cause, "")
	return t
}

func readPython(log string) *trace {
	const heading = "Traceback (most recent call last):\n"
	at := strings.LastIndex(log, heading)
	if at < 0 {
		return nil
	}
	rest := log[at+len(heading):]
	cause := pattern(`^\S`).FindStringIndex(rest)
	if cause == nil {
		return nil
	}
	places := findAll(`^  File "(.+)", line (\d+)`, rest[:cause[0]])
	slices.Reverse(places)
	// One failure may have led to the next.
	for {
		chained := pattern(`\n\n(?:During handling of|The above exception was) .*\n\n\z`).MatchString(log[:at])
		earlier := strings.LastIndex(log[:at], heading)
		if !chained || earlier < 0 {
			return &trace{start: at, cause: explainMissingModule(rest[cause[0]:]), places: places}
		}
		at = earlier
	}
}

// explainMissingModule adds to a failed import that the solution runs as a copy, which its author cannot see.
func explainMissingModule(cause string) string {
	const notInPackage = `\AImportError: cannot import name '.*' from '.*' \((?:unknown location|.*__init__\.py)\)`
	cause = strings.TrimSpace(cause)
	switch {
	case pattern(`\AModuleNotFoundError: |` + notInPackage).MatchString(cause):
		return cause + `; if it is a file of yours, it was not copied with the solution: name it in a plain import, ` +
			`or give the language env: {PYTHONPATH: "{project}/FOLDER"}`
	case pattern(`\AError.*: Cannot find (?:module|package) `).MatchString(cause):
		return cause + "; if it is a file of yours, it was not copied with the solution: name it by a literal relative path, " +
			"or make the solution a folder"
	}
	return cause
}

func readRust(log string) *trace {
	if start, m := last(`\n?thread '.*'.* panicked at (.+):(\d+):\d+:\n((?s:.*?))(?:^note: run with|\z)`, log); m != nil {
		return &trace{start: start, cause: m[3], places: [][]string{m}}
	}
	if start, m := last(`\n?thread '.*'.* panicked at '(.*)', (.+):(\d+):\d+$`, log); m != nil { // before Rust 1.73
		return &trace{start: start, cause: m[1], places: [][]string{m[1:]}}
	}
	if start, m := last(`\n?thread '.*'.* has overflowed its stack`, log); m != nil {
		return &trace{start: start, cause: stackOverflow}
	}
	return nil
}

// readJavaScript reads a place, its line with a caret below, and then what was thrown.
func readJavaScript(log string) *trace {
	start, m := last(`^(?:file://)?(.+):(\d+)\n.*\n[ \t]*\^+\n+(.+)`, log)
	if m == nil {
		return nil
	}
	callers := findAll(`^ +at (?:.* \()?(?:file://)?(.+):(\d+):\d+\)?(?: \{)?$`, log[start:])
	return &trace{start: start, cause: explainMissingModule(m[3]), places: append([][]string{m}, callers...)}
}
