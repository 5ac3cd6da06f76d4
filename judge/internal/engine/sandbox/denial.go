package sandbox

import (
	"slices"
	"strings"
)

// A Denial is something that a program asked for, and that the sandbox withheld.
type Denial struct {
	Kind DenialKind
	// Path is the file as the program named it, and Grant is the absolute path whose grant would have allowed it.
	Path, Grant string
	// WentOn says that the program opened another file afterwards.
	WentOn bool
}

// A DenialKind is 0 for no denial.
type DenialKind int

// The kinds of denial.
const (
	DeniedRead DenialKind = iota + 1
	DeniedWrite
	DeniedSocket
)

// What runtimes print for the errors by which the sandbox denies a call. In a mount namespace a hidden file is simply missing.
var (
	refusalWords = []string{"denied", "not permitted", "read-only file system"}
	absenceWords = []string{"no such file", "nosuchfile", "could not find"}
)

func mentionsAny(log string, words []string) bool {
	log = strings.ToLower(log)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(log, word) })
}

// MayHaveBeenDenied reports whether a program that has ended complained of an error that the sandbox gives.
// Its word is no proof. A run under Slot.TraceCalls has that in Denial, but is too slow to make of every failure.
func (p *Process) MayHaveBeenDenied() bool {
	if !p.slot.features.Trace || p.slot.traceCalls || p.log.size == 0 {
		return false
	}
	log := p.log.String()
	mayBeHidden := p.slot.features.Namespaces && mentionsAny(log, absenceWords)
	return mayBeHidden || mentionsAny(log, refusalWords)
}

// Denial is the one that a program which ran under Slot.TraceCalls complained of, if any. That is the last one
// that the log names, or else just the last. But runtimes try to read many files that they can do without.
func (p *Process) Denial() Denial {
	denials := p.remarks.Denials
	if len(denials) == 0 {
		return Denial{}
	}
	log := p.log.String()
	for _, denial := range slices.Backward(denials) {
		if denial.Path != "" && strings.Contains(log, denial.Path) {
			return denial
		}
	}
	last := denials[len(denials)-1]
	didWithout := last.Kind == DeniedRead && last.WentOn
	if didWithout || !mentionsAny(log, refusalWords) {
		return Denial{}
	}
	return last
}
