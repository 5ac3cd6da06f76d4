package language

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// ReadCrash splits a log into the crash that ends it, if any, and what came before.
func ReadCrash(l *model.Language, log string, own crash.Locator) (found *result.Crash, before string) {
	read := Of(l).readCrash
	if read == nil {
		return nil, log
	}
	trace := read(log)
	if trace == nil || strings.TrimSpace(trace.Cause) == "" {
		return nil, log
	}
	return trace.Crash(own), log[:trace.Start]
}

// ReadThreadCrash is ReadCrash for a program that did not die: it takes out of the log
// only the runtime's own report of a thread that did.
func ReadThreadCrash(l *model.Language, log string, own crash.Locator) (found *result.Crash, rest string) {
	death := Of(l).threadDeath
	if death == "" || log == "" {
		return nil, log
	}
	start, match := text.FindLast(death, log)
	if match == nil {
		return nil, log
	}
	found, _ = ReadCrash(l, match[0], own)
	if found == nil {
		return nil, log
	}
	return found, log[:start] + log[start+len(match[0]):]
}

// IsStackOverflow reports whether a crash, which may be nil, is of a stack that ran out.
func IsStackOverflow(l *model.Language, c *result.Crash) bool {
	if c == nil {
		return false
	}
	own := Of(l).stackOverflow
	hasOwnName := own != "" && strings.HasPrefix(c.Cause, own)
	return c.Cause == crash.StackOverflow || hasOwnName
}

// Sanitized is the variant of a language that stops at the first bad access or
// undefined operation; or nil, if there is none.
func Sanitized(l *model.Language) *model.Language { return sanitizedVariant(l, false) }

// Lenient is Sanitized, but it reports overflows and bad shifts and goes on, as
// the ordinary build would.
func Lenient(l *model.Language) *model.Language { return sanitizedVariant(l, true) }

func sanitizedVariant(l *model.Language, lenient bool) *model.Language {
	sanitize := Of(l).sanitize
	if sanitize == nil || l.Sanitized {
		return nil
	}
	return sanitize(l, lenient)
}

// IsSurvivable reports whether a cause is one that an ordinary build does not die of.
func IsSurvivable(l *model.Language, cause string) bool {
	pattern := Of(l).survivable
	return pattern != "" && text.LinePattern(`\A`+pattern).MatchString(cause)
}

// A DebugSession is one case of a solution that is to run under a debugger.
type DebugSession struct {
	Compile, Run []string // the language's commands, expanded
	// Redirections give the program its case, in the shell's syntax.
	Redirections string
	// Files are those of the session's folder. A hook may add to them.
	Files map[string][]byte
	// StopsAtStart asks for a stop before the solution has done anything. That is in Own, its file; and in the method of
	// Signature, if the problem has one.
	StopsAtStart bool
	Own          string
	Main         string // the class that starts the program, where the language has one
	Signature    model.Signature
}

// gdb is the line that runs the program in GDB, which also stops at some functions. method is its name for that of the Signature.
func (d DebugSession) gdb(method string, stopAt ...string) string {
	argv := []string{"gdb", "-q"}
	for _, function := range stopAt {
		argv = append(argv, "-ex", "break "+function)
	}
	commands := []string{"run " + d.Redirections, "backtrace 20"}
	if d.StopsAtStart && method != "" {
		commands = []string{"break " + method, "run " + d.Redirections}
	} else if d.StopsAtStart {
		commands = []string{"start " + d.Redirections}
	}
	for _, command := range commands {
		argv = append(argv, "-ex", command)
	}
	return "exec " + text.ShellWords(append(argv, d.Run[0]))
}

// attach starts the program with a flag that makes it wait, and then the debugger.
// The program has the case on its stdin, so the debugger must be another process.
func (d DebugSession) attach(flag string, debugger ...string) []string {
	return []string{
		text.ShellWords(slices.Insert(d.Run, 1, flag)) + " " + d.Redirections + " &",
		`trap 'kill $! 2>/dev/null' EXIT`,
		"sleep 1",
		"kill -0 $!",
		text.ShellWords(debugger),
	}
}
