package result

// ProblemInfo describes a problem as it was judged.
type ProblemInfo struct {
	// Name is the problem's name.
	Name string `json:"name"`
	// Signature is a class problem's method, in C++ spelling. It is empty for other problems.
	Signature string `json:"signature,omitempty"`
	// Limits are the problem's own. Each Result has those that its solution ran under.
	Limits LimitsInfo `json:"limits"`
	// Checker says how output was compared with an answer.
	Checker Checker `json:"checker"`
	// CustomChecker is the program that judged the output in Checker's place, or nil.
	CustomChecker *JuryInfo `json:"custom_checker,omitempty"`
	// Interactor is the program that talked to the solution, or nil.
	Interactor *JuryInfo `json:"interactor,omitempty"`
	// Passes is the most times that one case may run the solution. Zero means once.
	Passes int `json:"passes,omitempty"`
	// Files names the files that took the place of stdin and stdout.
	Files Files `json:"files,omitzero"`
	// Scoring is nil if cases only pass or fail.
	Scoring *Scoring `json:"scoring,omitempty"`
	// Order is the order that --order or the manifest names for a leaderboard: "total", "relative", or "" for none.
	Order string `json:"order,omitempty"`
	// TotalCases counts all the problem's cases, selected or not.
	TotalCases int `json:"total_cases"`
	// Cases lists the selected cases.
	Cases []CaseInfo `json:"cases"`
}

// LimitsInfo holds the limits on one run of a solution.
type LimitsInfo struct {
	// TimeMS limits the CPU time.
	TimeMS float64 `json:"time_ms"`
	// WallMS limits the time that passes.
	WallMS float64 `json:"wall_ms"`
	// MemoryKiB limits the peak memory.
	MemoryKiB int64 `json:"memory_kib"`
	// OutputBytes limits the size of the output.
	OutputBytes int64 `json:"output_bytes"`
	// SourceBytes limits the size of the source.
	SourceBytes int64 `json:"source_bytes"`
	// Processes limits the number of processes, the solution's own included.
	Processes int `json:"processes"`
}

// CaseInfo identifies a case. The report of an interrupted run has no hashes.
type CaseInfo struct {
	// Name is the case's name, which is unique in its problem.
	Name string `json:"name"`
	// Origin says where the case came from, if that was recorded.
	Origin string `json:"origin,omitempty"`
	// Group names the scoring group that the case is in.
	Group string `json:"group,omitempty"`
	// Hash is a SHA-256 that covers the input, the answer and the checker's arguments.
	Hash string `json:"hash,omitempty"`
	// InputHash is the SHA-256 of the input.
	InputHash string `json:"input_hash,omitempty"`
}

// A Checker says how output is compared with an answer.
type Checker struct {
	// Compare says which differences in white space matter.
	Compare Comparison `json:"compare"`
	// IgnoreCase makes upper and lower case equal.
	IgnoreCase bool `json:"ignore_case,omitempty"`
	// Tolerance is the error allowed in a number, absolute or relative.
	Tolerance float64 `json:"tolerance,omitempty"`
	// AbsoluteTolerance is the absolute error allowed in a number.
	AbsoluteTolerance float64 `json:"absolute_tolerance,omitempty"`
	// RelativeTolerance is the error allowed in a number, as a fraction of the answer.
	RelativeTolerance float64 `json:"relative_tolerance,omitempty"`
	// ASCIICase narrows IgnoreCase to the letters A to Z.
	ASCIICase bool `json:"ascii_case,omitempty"`
	// Numeric compares numbers by value, so that 1.0 equals 1, even without a tolerance.
	Numeric bool `json:"numeric,omitempty"`
	// IgnoreSpacing makes Lines disregard the amount of white space before and between the words of a line.
	IgnoreSpacing bool `json:"ignore_spacing,omitempty"`
	// IgnoreBlankLines makes Lines disregard every line without a word.
	IgnoreBlankLines bool `json:"ignore_blank_lines,omitempty"`
	// AnyOrder is how many levels of a class problem's returned array, from the outermost, may be in any order.
	AnyOrder int `json:"any_order,omitempty"`
}

// A Comparison says which differences in white space matter.
type Comparison string

// The comparisons.
const (
	Tokens Comparison = "tokens" // white space only separates tokens
	Lines  Comparison = "lines"  // lines must be the same, except for white space at their ends
	Exact  Comparison = "exact"  // all white space matters
)

// JuryInfo describes a custom checker or an interactor.
type JuryInfo struct {
	// Convention says how the program is called, and how it answers.
	Convention Convention `json:"convention"`
	// Name is the program's name. For a file, that is its path.
	Name string `json:"program"`
	// Args follow the arguments that the convention gives it.
	Args []string `json:"args,omitempty"`
	// FullScore, unless 0, is the score that means full marks for a case.
	FullScore float64 `json:"full_score,omitempty"`
}

// A Convention is a way of calling a checker or an interactor, and of reading its answer.
type Convention string

// The conventions.
const (
	Testlib Convention = "testlib" // that of testlib.h, as on Codeforces and Polygon
	ICPC    Convention = "icpc"    // that of the ICPC problem package format
	CMS     Convention = "cms"     // that of the Contest Management System, for checkers only
	AHC     Convention = "ahc"     // that of the tools of AtCoder's heuristic contests
)

// Files names the files that take the place of stdin and stdout.
type Files struct {
	// Input is the file that the solution reads, or "" for stdin.
	Input string `json:"input,omitempty"`
	// Output is the file that the solution writes, or "" for stdout.
	Output string `json:"output,omitempty"`
}
