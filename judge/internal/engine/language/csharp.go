package language

import (
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var cSharpSupport = Support{
	Syntax:      "csharp",
	Definitions: cSharpDefinitions,
	Skeleton: `using System;

class Program {
    static void Main() {
        string[] lines = Console.In.ReadToEnd().Split('\n');
    }
}
`,
	Settings:         []string{"/etc/mono"},
	CompiledTogether: true,
	CompilerEnv:      func(*Build, string) (env, writable []string) { return []string{noSharedArea}, nil },
	readCrash:        readMono,
	stackOverflow:    "StackOverflowException",
}

// noSharedArea keeps Mono from publishing its counters in /dev/shm.
const noSharedArea = "MONO_DISABLE_SHARED_AREA=1"

func cSharpDefinitions() []*model.Language {
	return []*model.Language{{
		Name: "csharp", Extensions: strings.Fields(".cs"),
		Compile: strings.Fields("mcs -define:ONLINE_JUDGE -debug -codepage:utf8 {flags} -out:{out}/solution.exe {source}"),
		Flags:   strings.Fields("-optimize+ -unsafe -r:System.Numerics"),
		// With --debug a trace has line numbers. The code is optimised all the same.
		Run: strings.Fields("mono --debug {out}/solution.exe"),
		// The soft limit has garbage collected in time. At a hard one, Mono could not even make its exception, and would abort.
		// The concurrent collector would only add CPU time.
		Env:             []string{noSharedArea, "MONO_GC_PARAMS=major=marksweep,soft-heap-limit={memory_mb}m"},
		MemoryAllowance: 64 * model.MB,
		OutOfMemory:     []string{"System.OutOfMemoryException", "Garbage collector could not allocate"},
		Hello:           "class Program { static void Main() { System.Console.WriteLine(\"hello\"); } }\n",
	}}
}

// readMono reads an unhandled exception, which Mono may print twice. Of nested exceptions, the innermost is the cause.
func readMono(log string) *crash.Trace {
	const fatal = `\[ERROR\] FATAL UNHANDLED EXCEPTION: `
	start, head := text.FindLast(`\n?^Unhandled Exception:\n(.+)`, log)
	if head == nil {
		start, head = text.FindLast(`^`+fatal+`(.+)`, log)
	}
	if head == nil {
		return nil
	}
	nested := strings.Split(head[1], " ---> ")
	return &crash.Trace{
		Start:  start,
		Cause:  strings.TrimPrefix(nested[len(nested)-1], "System."),
		Places: text.FindAll(`^  at .* in (.+):(\d+) ?$`, log[start:]),
	}
}
