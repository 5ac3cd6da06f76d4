package model

// A Kind says how a problem's solutions are built and given their cases. It is plain
// data without pointers, so it can be hashed and sent. Package kind gives it its behaviour.
type Kind struct {
	Name      KindName
	Signature Signature // of a class problem
	Prelude   Prelude   // of a class problem, or ""
	// Syntax is the language family in which Prefix and Tests are written.
	Syntax Syntax
	// Prefix is source that goes before the solution. On a stdin or call problem, a solution in another syntax gets no prefix.
	Prefix string
	// Prompt is source that the solution's author was shown. It is not run, but what it imports is the problem's need.
	Prompt string
	// Tests is source that goes after the solution of a test program: Prefix + solution + "\n" + Tests is the program.
	Tests string
	// PrefixName and TestsName, unless empty, name the files that Prefix and Tests come from, for messages.
	PrefixName, TestsName string
	// SharedProcess has the tests run in the solution's process, even where they could have their own.
	SharedProcess bool
	// UnderTest names functions that the tests take from the solution, though they are built in or in the prefix.
	UnderTest []string
	// Excuses name the objections to a pass that do not count, because the reference gets them too. Most are lines of the tests.
	Excuses []string
	// JudgesReference says that the solution is the problem's reference, and is run to find those.
	JudgesReference bool
	// Module, unless "", is one more name under which the tests may import the solution.
	Module string
	// TestsReadCases says that the tests are run once for each case, and are given its input and its answer.
	TestsReadCases bool
	Call           Call // of a call problem
	// BuiltPlainly has sources built as the harnesses of data sets build them: not optimised, and with their assertions on.
	BuiltPlainly bool
	// InFunction has the statements of a Python program run inside a function, as some of those harnesses do. That is faster.
	InFunction bool
	// Overlooks, unless "", is a difference between an output and its answer that a data set's harness disregards.
	Overlooks Difference
}

// A Difference is one that no Checker can be told to disregard.
type Difference string

// The differences.
const (
	FinalNewlines  Difference = "final newlines"
	Indentation    Difference = "indentation"
	CaseOfYesAndNo Difference = "case of yes and no"
)

// A Call says what the cases of a call problem call. Such a case holds a JSON
// array of arguments as its input, and a JSON value as its answer, both as text.
type Call struct {
	// Function is a method of class Solution if the source has that class, or else a function.
	Function string
	// IntegerKeys says that map keys that spell integers are passed and compared as integers.
	IntegerKeys bool
	// WrappedAnswer says that if the answer is a list of one item, that item alone is accepted too.
	WrappedAnswer bool
	// BareStrings says that an answer such as 12 may be the text of a string, since the data set drops the quotes.
	BareStrings bool
	// Nodes says that linked lists and trees are passed and returned as in a class problem, where the function's
	// annotations name those types.
	Nodes bool
}

// A Prelude names the headers, imports and types that a site gives every solution.
type Prelude string

// LeetCode is the only prelude.
const LeetCode Prelude = "leetcode"

// DefaultClass is the name of a problem's class, unless the problem gives one.
func (p Prelude) DefaultClass(problem string) string {
	if p != "" {
		return "Solution"
	}
	return problem
}

// tolerance is the default for a class problem's doubles: LeetCode's, or else TopCoder's.
func (k Kind) tolerance() float64 {
	switch {
	case k.Name != ClassKind:
		return 0
	case k.Prelude != "":
		return 1e-5
	}
	return 1e-9
}

// A KindName tells the kinds of problem apart.
type KindName string

// The kinds of problem. The zero Kind is stdin/stdout.
const (
	StdioKind KindName = ""
	ClassKind KindName = "class"
	TestKind  KindName = "tests"
	CallKind  KindName = "call"
)

// ClassOf is the kind of a problem whose solutions define a method.
func ClassOf(signature *Signature) Kind { return Kind{Name: ClassKind, Signature: *signature} }

// WholeTests is the name of the one case of a test program that has no tests of their own names.
const WholeTests = "tests"
