package result

// A Result is the judgement of one solution.
type Result struct {
	// Problem is the name of the problem.
	Problem string `json:"problem"`
	// Solution is the solution's name. For a file, that is its path from the manifest's folder, unless the manifest names it.
	Solution string `json:"solution"`
	// Path is the path of a solution that the manifest gives a name.
	Path string `json:"path,omitempty"`
	// Entry is the file that starts a solution which is a folder.
	Entry string `json:"entry,omitempty"`
	// Solver names the one of the report's Entrants that the solution belongs to, if any.
	Solver string `json:"solver,omitempty"`
	// Args are the arguments that the manifest gives the solution.
	Args []string `json:"args,omitempty"`
	// Env lists the variables that the manifest gives the solution, as NAME=value.
	Env []string `json:"env,omitempty"`
	// Language is the name of the solution's language.
	Language string `json:"language"`
	// Verdict is that of the first case that failed, or AC if all passed. If no case ran, Message says why.
	Verdict Verdict `json:"verdict"`
	// AsExpected says that the solution met Expect, Permit and ExpectScore.
	// A solution that was skipped for a missing toolchain is as expected too.
	AsExpected bool `json:"as_expected"`
	// Expect lists verdicts of which the solution must get at least one.
	Expect []Verdict `json:"expect"`
	// Permit lists further verdicts that its cases may get. AC is always allowed.
	Permit []Verdict `json:"permit,omitempty"`
	// ExpectScore is the range in which Score must lie, or nil if none was given.
	ExpectScore *Range `json:"expect_score,omitempty"`
	// Score is nil unless the problem is scored and all its cases were selected.
	// Where a lower score is better, every case must also have passed.
	Score *float64 `json:"score,omitempty"`
	// Groups has the score of each of the problem's groups.
	Groups []GroupResult `json:"groups,omitempty"`
	// Limits are the problem's, after time factors and the language's memory allowance.
	Limits LimitsInfo `json:"limits"`
	// Message says why the verdict is CE, JE or SKIP.
	Message string `json:"message,omitempty"`
	// Reason is set for some of those verdicts, and for a result that was cut short. Go by it, and not by Message.
	Reason Reason `json:"reason,omitempty"`
	// Isolated says that the answers, or the tests, stayed out of the solution's process, so that it could not fake a pass.
	// It is false in the reports of releases that did not say.
	Isolated bool `json:"isolated"`
	// CompilerOutput is the first 16 KB and the last 8 KB of what the compiler printed.
	CompilerOutput string `json:"compiler_output,omitempty"`
	// Tools names the compiler and the runtime that were really used.
	Tools []string `json:"tools,omitempty"`
	// Worker names the worker that first built the solution, in a remote run.
	Worker string `json:"worker,omitempty"`
	// Toolchain identifies that worker's compiler and runtime.
	Toolchain string `json:"toolchain,omitempty"`
	// SourceHash is a hash of the sources and commands of the solution, the checker and the interactor.
	SourceHash string `json:"source_hash,omitempty"`
	// JuryHash is such a hash of the checker and the interactor alone, or "" if the problem has neither.
	JuryHash string `json:"jury_hash,omitempty"`
	// Build is the name of the solution's build in the cache.
	Build string `json:"build,omitempty"`
	// BuildCached says that an earlier build was reused.
	BuildCached bool `json:"build_cached"`
	// MissingPackage names a package that is not installed, and for want of which the solution failed.
	// The verdict is JE if the problem's own source imports it.
	MissingPackage string `json:"missing_package,omitempty"`
	// Notes are remarks that do not change the verdict.
	Notes []string `json:"notes,omitempty"`
	// ColdStart says why a Python solution's cases were not forked from a started interpreter. It is empty if they
	// were, or if the caller asked for that.
	ColdStart string `json:"cold_start,omitempty"`
	// Diagnosis explains the first unexpected RE, or else MLE. It is nil if none was investigated.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
	// Cases are in the problem's order. There are none if the solution was never run.
	Cases []CaseResult `json:"cases"`
}

// A Reason says why a solution has no verdict from its cases. Later releases may add more.
type Reason string

// The reasons.
const (
	Interrupted    Reason = "interrupted"      // the run ended before all its cases were judged
	NoAnswers      Reason = "no_answers"       // every case ran, and none has an answer
	NoCases        Reason = "no_cases"         // it compiles, but the cases that it names are not to be had
	InOtherShards  Reason = "in_other_shards"  // its problem has no case in this shard
	DoesNotCompile Reason = "does_not_compile" // CompilerOutput says why
	CompileTimeout Reason = "compile_timeout"  // the compiler passed its time limit

	NeedsSharedProcess Reason = "needs_shared_process" // the tests cannot run in a process of their own
	NeedsNetwork       Reason = "needs_network"        // the problem's reference opens a socket
)

// A CaseResult is the judgement of one solution on one case. If the case was repeated, the
// measurements are those of the first failure, or else of the slowest run.
type CaseResult struct {
	// Name is the name of the case.
	Name string `json:"name"`
	// Verdict is the judgement.
	Verdict Verdict `json:"verdict"`
	// CPUMS is the CPU time that the solution used.
	CPUMS float64 `json:"cpu_ms"`
	// WallMS is the time that passed while it ran.
	WallMS float64 `json:"wall_ms"`
	// MemoryKiB is its peak memory.
	MemoryKiB int64 `json:"memory_kib"`
	// Instructions is how many it executed in a further run, under Valgrind. It is 0 if they were not counted.
	Instructions int64 `json:"instructions,omitempty"`
	// Cached says that an earlier result was reused, with its measurements.
	Cached bool `json:"cached"`
	// Message explains the verdict.
	Message string `json:"message,omitempty"`
	// Signal, such as "SIGSEGV", is set for an RE that has no other cause.
	Signal string `json:"signal,omitempty"`
	// ExitCode is set for an RE that has no other cause.
	ExitCode int `json:"exit_code,omitempty"`
	// PassesWith is set for a WA that a comparison would accept if it ignored case, or had this tolerance.
	PassesWith Checker `json:"passes_with,omitzero"`
	// Worker names the worker that judged the case, in a remote run.
	Worker string `json:"worker,omitempty"`
	// Toolchain identifies that worker's compiler and runtime.
	Toolchain string `json:"toolchain,omitempty"`
	// Mark is the score that a checker or an interactor gave a pass, if any.
	Mark Mark `json:"mark,omitzero"`
	// Growth is set by a gate that limits time or memory growth, if it could compare the case.
	Growth *Growth `json:"growth,omitempty"`
	// MemoryIsBound says that MemoryKiB is only an upper bound: the true peak may be lower.
	MemoryIsBound bool `json:"memory_is_bound,omitempty"`
	// NearMiss marks a pass that came close to the time or memory limit.
	NearMiss bool `json:"near_miss,omitempty"`
	// Borderline marks a time-out that might not happen again.
	Borderline bool `json:"borderline,omitempty"`
	// Runs lists every run of a case that ran more than once.
	Runs []Run `json:"runs,omitempty"`
	// Unstable marks a case whose repeated runs got different verdicts.
	Unstable bool `json:"unstable,omitempty"`
	// Unanswered marks a case that ran to its end, but has no answer to compare with. It is SKIP, and Detail has its output.
	Unanswered bool `json:"unanswered,omitempty"`
	// SandboxDenied says what the sandbox denied the solution before it failed: "process", "read", "write" or "socket".
	SandboxDenied string `json:"sandbox_denied,omitempty"`
	// Files names the files that a solution outside a manifest used in place of stdin and stdout.
	Files Files `json:"files,omitzero"`
	// Detail is the evidence for a failure. Only a solution's first 100 failures have it.
	Detail *Detail `json:"detail,omitempty"`
	// Output is nil unless the submission asked for it with KeepOutput.
	Output *Output `json:"output,omitempty"`
}

// Output is what a program printed on one case, and how it ended.
type Output struct {
	// Stdout is the whole output, or the content of the problem's output file. For a class
	// problem it is the returned value, as JSON. For an interactive one it is empty.
	Stdout string `json:"stdout"`
	// Stderr is the first 16 KB and the last 8 KB of all else that it printed.
	Stderr string `json:"stderr"`
	// ExitCode is the program's exit status, or -1 if a signal ended it.
	ExitCode int `json:"exit_code"`
	// Signal is a name such as "SIGSEGV", or "". A program that is stopped at a limit gets SIGKILL.
	Signal string `json:"signal,omitempty"`
}

// A Run is one of several runs of a case.
type Run struct {
	// Verdict is the judgement of this run.
	Verdict Verdict `json:"verdict"`
	// CPUMS is the CPU time that the solution used.
	CPUMS float64 `json:"cpu_ms"`
	// WallMS is the time that passed while it ran.
	WallMS float64 `json:"wall_ms"`
	// MemoryKiB is its peak memory.
	MemoryKiB int64 `json:"memory_kib"`
	// Superseded marks a doubtful run that does not count, because it was repeated.
	Superseded bool `json:"superseded,omitempty"`
}
