package judge

import (
	"time"

	"github.com/gavel/gavel/judge/result"
)

// A Problem is some cases, and the terms on which they are judged. Its fields are a
// manifest's keys, and zero values mean the manifest's defaults. Judge does not change
// it, so many goroutines may share one.
type Problem struct {
	Name   string
	Cases  []Case
	Limits Limits

	// Signature, such as "int add(int a, int b)", makes it a class problem. Class is Name, unless it is given.
	Signature, Class string
	// Prelude, if it is "leetcode", gives a class problem's solutions that site's headers, imports and node types. Class is
	// then Solution by default, doubles have a tolerance of 1e-5, and a case's Input may be written as `nums = [2,7], target = 9`.
	Prelude string

	// Tests makes it a test program, which has no Cases: it passes if the tests run to their end.
	// Python's tests run in a process of their own, and each has a result.
	Tests string
	// SharedProcess runs Python Tests in the submission's process, as those of other languages always are.
	SharedProcess bool
	// Prefix is source that goes before the submission. Without Tests, a submission in another language goes without it.
	Prefix string
	// Language is that of Tests and Prefix.
	Language string

	// Checker says how output is compared with an answer. A class problem's doubles
	// have a tolerance of 1e-9, unless it sets another.
	Checker Checker
	// CustomChecker judges the output in Checker's place.
	CustomChecker *Program
	// Interactor talks to the submission through its stdin and stdout.
	Interactor *Program
	// Passes is the most times that an ICPC checker or interactor may have a case run.
	Passes int
	// Files names the files that take the place of stdin and stdout.
	Files Files
	// Grader holds files, by name, that are put beside the submission.
	Grader map[string]string
	// Scoring is nil if cases only pass or fail. The Size of its groups is worked out from the cases.
	Scoring *Scoring
}

// A Case is one input with its answer.
type Case struct {
	// Name is the case's number, from 1, unless it is given.
	Name string
	// Input and Output are text. For a class problem they are JSON: the list of arguments, and the value to return.
	Input, Output string
	// NoAnswer lets any output pass. A custom checker or an interactor still decides, and sees an empty answer.
	NoAnswer bool
	// Group names one of the groups of the problem's Scoring.
	Group string
	// CheckerArgs, unless nil, replace the Args of the custom checker or the interactor.
	CheckerArgs []string
}

// Limits bound one run of a submission. Sizes are in bytes.
type Limits struct {
	Time        time.Duration // of CPU; 2 s by default
	Wall        time.Duration // twice Time, and 1 s more
	Memory      int64         // 256 MB
	Output      int64         // 64 MB
	Source      int64         // 1 MB
	Processes   int           // 1, the submission itself
	CompileTime time.Duration // 1 min
	CheckerTime time.Duration // 10 s
}

// A Program is a custom checker or an interactor.
type Program struct {
	// Convention is "testlib", "icpc", "ahc" or, for a checker, "cms".
	Convention       string
	Language, Source string
	// Files holds its other files, such as testlib.h, by name.
	Files map[string]string
	// Args follow the arguments that the convention gives it.
	Args []string
	// FullScore, unless 0, is the score that means full marks for a case.
	FullScore float64
	// AcceptsEmpty says that a checker is right to give an empty output full marks. Otherwise that is JE.
	AcceptsEmpty bool
}

// A Submission is a solution's source, and how to run it.
type Submission struct {
	// Language is a name such as "cpp", "python" or "java", or an extension such as "py".
	Language string
	Source   string
	// Files holds its other files, by their paths from the source, which is then called main. They
	// can be included or imported. Data to be opened at run time belongs in Problem.Grader.
	Files map[string]string

	All      bool // do not stop after the third TLE
	FailFast bool // stop at the first failure
	Repeat   int  // runs of each case
	// KeepOutput sets the Output of each case's result, whatever its verdict.
	KeepOutput bool
}

type (
	// A Checker says how output is compared with an answer.
	Checker = result.Checker
	// Files names the files that take the place of stdin and stdout.
	Files = result.Files
	// Scoring says how a problem's cases add up to a score.
	Scoring = result.Scoring
	// A Group is the cases that name it.
	Group = result.Group
)
