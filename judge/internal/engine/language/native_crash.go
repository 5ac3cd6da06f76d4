package language

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/text"
)

// survivable matches the faults after which Lenient lets a program go on.
const survivable = `(?:signed integer overflow|negation of|division of|shift exponent|left shift of)`

// readNative reads the C and C++ libraries' last words, and the sanitizers'.
func readNative(log string) *crash.Trace {
	reports := text.LinePattern(`^.+?:\d+:(?:\d+:)? runtime error: `+survivable+`.*\n(?: +#\d+ .*\n)*\n?`).FindAllStringIndex(log, -1)
	if reports == nil {
		return readFault(log)
	}
	var faults []*crash.Trace
	for _, at := range reports {
		faults = append(faults, readFault(log[at[0]:at[1]]))
	}
	if fatal := readFault(log[reports[len(reports)-1][1]:]); fatal != nil {
		faults = append(faults, fatal)
	}
	t := faults[len(faults)-1]
	t.Start = reports[0][0]
	t.Earlier = faults[:len(faults)-1]
	return t
}

func readFault(log string) *crash.Trace {
	t := &crash.Trace{Start: len(log)}
	for _, read := range []func(string) (int, string){readContainer, readAssertion, readException, readUndefined, readAddress} {
		if start, cause := read(log); cause != "" {
			t.Start = min(t.Start, start)
			t.Cause = cmp.Or(t.Cause, cause)
		}
	}
	if t.Cause == "" {
		return nil
	}
	t.Cause = strings.ReplaceAll(t.Cause, "basic_string", "string")
	report := log[t.Start:]
	// Later stacks tell where memory was allocated, not where the program was.
	stack := text.LinePattern(`(?:^ +#\d+ .*\n)+`).FindString(report)
	t.Places = slices.Concat(
		text.FindAll(`^(.+?):(\d+):(?:\d+:)? runtime error: `, report),
		text.FindAll(`^ +#\d+ (?:0x\S+ in .* )?(.+?):(\d+)(?::\d+)?$`, stack),
		text.FindAll(`^[^:\n]*: (.+?):(\d+): .*Assertion `, report),
	)
	return t
}

// readContainer reads the checks of libstdc++'s debug mode.
func readContainer(log string) (int, string) {
	start, m := text.FindLast(`^/.*:\d+:\n(?:In function:\n(?:.+\n)*\n)?Error: ((?:.+\n)+)`, log)
	if m == nil {
		start, m = text.FindLast(`^/.*:\d+: .*std::(?:__\w+::)?(\w+)<.*>::(\w+|operator\[\])\(.*Assertion '(.*)' failed`, log)
		if m == nil {
			return 0, ""
		}
		container := m[1]
		switch {
		case m[2] == "operator[]":
			return start, "an index is outside " + withArticle(container)
		case strings.HasSuffix(m[3], "empty()"):
			return start, fmt.Sprintf("%s() of an empty %s", m[2], container)
		}
		return start, fmt.Sprintf("%s() of %s needs %s", m[2], withArticle(container), m[3])
	}
	cause, container := strings.TrimSuffix(strings.Join(strings.Fields(m[1]), " "), "."), "container"
	if named := text.Find(`type = (?:\S*::)?(\w+)<`, log[start:]); named != nil && !strings.Contains(named[1], "iterator") {
		container = named[1]
	}
	if index := text.Find(`out-of-bounds index (-?\d+), but container only holds (\d+)`, cause); index != nil {
		return start, fmt.Sprintf("index %s is outside %s of %s", index[1], withArticle(container), index[2])
	}
	return start, strings.NewReplacer(
		"an empty container", "an empty "+container,
		"a singular iterator", "an iterator that is unset, or no longer valid",
	).Replace(cause)
}

func withArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeio") {
		return "an " + noun
	}
	return "a " + noun
}

func readAssertion(log string) (int, string) {
	start, m := text.FindLast("^[^:\n]*: .+:\\d+: .*Assertion `(.*)' failed", log)
	if m == nil {
		return 0, ""
	}
	return start, fmt.Sprintf("assert(%s) failed", m[1])
}

func readException(log string) (int, string) {
	start, m := text.FindLast(`terminate called after throwing an instance of '(.*)'\n(?:  what\(\):  (.*))?`, log)
	if m == nil {
		return 0, ""
	}
	if index := text.Find(`\(which is (\d+)\) >=? this->size\(\) \(which is (\d+)\)`, m[2]); index != nil {
		n, _ := strconv.ParseUint(index[1], 10, 64)
		container, _, _ := strings.Cut(m[2], "::")
		return start, fmt.Sprintf("index %d is outside %s of %s", int64(n), withArticle(cmp.Or(container, "container")), index[2])
	}
	if m[1] == "std::length_error" && strings.HasPrefix(m[2], "basic_string::") {
		m[2] = "a string would be too long, as with a negative size"
	}
	return start, strings.TrimSuffix(fmt.Sprintf("nothing caught %s: %s", m[1], m[2]), ": ")
}

func readUndefined(log string) (int, string) {
	start, m := text.FindLast(`^.+?:\d+:(?:\d+:)? runtime error: (.*)`, log)
	if m == nil {
		return 0, ""
	}
	if index := text.Find(`^index (-?\d+) out of bounds for type '[^[]*\[(\d+)\]`, m[1]); index != nil {
		return start, fmt.Sprintf("index %s is outside an array of %s", index[1], index[2])
	}
	if strings.HasPrefix(m[1], "execution reached the end of a value-returning function") {
		return start, "this function ends without returning a value"
	}
	return start, m[1]
}

func readAddress(log string) (int, string) {
	start, m := text.FindLast(`(?:AddressSanitizer:DEADLYSIGNAL\n)?(?:=+\n)?==\d+==ERROR: AddressSanitizer: (.*)`, log)
	if m == nil {
		return 0, ""
	}
	report, access := log[start:], "an access"
	if sized := text.Find(`^(READ|WRITE) of size (\d+)`, report); sized != nil {
		access = fmt.Sprintf("a %s of %s", strings.ToLower(sized[1]), count(sized[2], "byte"))
	}
	switch kind, _, _ := strings.Cut(m[1], " "); kind {
	case "stack-overflow":
		return start, crash.StackOverflow
	case "SEGV":
		if strings.Contains(report, "address points to the zero page") {
			return start, "a null pointer is followed"
		}
		return start, "an address far outside the program's memory is used, as by a wild index or pointer"
	case "FPE":
		return start, "an integer division overflows, or is by zero"
	case "ABRT":
		return start, "the program aborts"
	case "heap-use-after-free":
		return start, access + " is of memory that was freed"
	case "stack-use-after-scope", "stack-use-after-return":
		return start, access + " is of a variable that no longer exists"
	case "heap-buffer-overflow", "global-buffer-overflow", "stack-buffer-overflow",
		"stack-buffer-underflow", "dynamic-stack-buffer-overflow":
		return start, access + " is " + describeOverflow(report)
	}
	return start, text.LinePattern(` on (?:unknown )?(?:address )?0x.*`).ReplaceAllString(m[1], "")
}

func describeOverflow(report string) string {
	const located = `is located \d+ bytes (to the right of|after|to the left of|before) (?:(\d+)-byte region|global variable '([^']*)')`
	if m := text.Find(located, report); m != nil {
		side := "past the end of "
		if m[1] == "to the left of" || m[1] == "before" {
			side = "before the start of "
		}
		if m[3] != "" {
			return side + m[3]
		}
		return side + "a block of " + count(m[2], "byte")
	}
	if m := text.Find(`'([^'\n]*)'.* <== Memory access`, report); m != nil {
		return "outside " + m[1]
	}
	return "outside an array"
}

func count(digits, noun string) string {
	n, _ := strconv.Atoi(digits)
	return text.Count(n, noun)
}
