package model

import "fmt"

// ReportVersion is the version of the JSON form of a Report.
const ReportVersion = 1

// A Report is everything known about a run. Every way of showing a run is
// made from it alone.
type Report struct {
	Version     int           `json:"version"`
	OK          bool          `json:"ok"`
	Interrupted bool          `json:"interrupted,omitempty"`
	Error       string        `json:"error,omitempty"` // why nothing was judged
	WallMS      float64       `json:"wall_ms"`
	Jobs        int           `json:"jobs"`
	TimeFactor  float64       `json:"time_factor"`
	Repeat      int           `json:"repeat"`
	Sanitize    bool          `json:"sanitize,omitempty"`
	Stop        StopRule      `json:"stop,omitempty"`
	Selection   Selection     `json:"selection,omitzero"`
	Shard       *Shard        `json:"shard,omitempty"`
	Machine     Machine       `json:"machine"`
	Sandbox     Protection    `json:"sandbox"`
	Workers     []Worker      `json:"workers,omitempty"`
	Warnings    []string      `json:"warnings,omitempty"`
	Gate        *Gate         `json:"gate,omitempty"`
	Ranking     *Ranking      `json:"ranking,omitempty"` // only from rank, which has no expectations
	Problems    []ProblemInfo `json:"problems"`
	Results     []Result      `json:"results"`
}

// A Machine describes where a run was measured.
type Machine struct {
	OS     string `json:"os"`
	Arch   string `json:"arch"`
	Kernel string `json:"kernel"`
	CPU    string `json:"cpu"`
	Cores  int    `json:"cores"`
}

// Alike reports whether times from two machines can be compared.
func Alike(a, b Machine) bool {
	a.Kernel, b.Kernel = "", ""
	return a == b
}

// DescribeMachine words what Alike compares.
func DescribeMachine(m Machine) string {
	return fmt.Sprintf("%s/%s, %s, %d cores", m.OS, m.Arch, m.CPU, m.Cores)
}

// A Worker is a process that judged for a remote run.
type Worker struct {
	Name     string     `json:"name"`
	Version  string     `json:"version"` // of Gavel
	Slots    int        `json:"slots"`
	Machine  Machine    `json:"machine"`
	Sandbox  Protection `json:"sandbox"`
	Warnings []string   `json:"warnings,omitempty"`
}

// Protection says which of the sandbox's guards were in force.
type Protection struct {
	Mode        string   `json:"mode"`
	Enforced    []string `json:"enforced"`
	NotEnforced []string `json:"not_enforced"`
}

// ProblemInfo describes a problem as it was judged.
type ProblemInfo struct {
	Name          string     `json:"name"`
	Signature     string     `json:"signature,omitempty"`
	Limits        LimitsInfo `json:"limits"`
	Checker       Checker    `json:"checker"`
	CustomChecker *JuryInfo  `json:"custom_checker,omitempty"`
	Interactor    *JuryInfo  `json:"interactor,omitempty"`
	Passes        int        `json:"passes,omitempty"`
	Files         Files      `json:"files,omitzero"`
	Scoring       *Scoring   `json:"scoring,omitempty"`
	TotalCases    int        `json:"total_cases"` // in the archive; Cases may be a subset
	Cases         []CaseInfo `json:"cases"`
}

// LimitsInfo is the reported form of Limits.
type LimitsInfo struct {
	TimeMS      float64 `json:"time_ms"`
	WallMS      float64 `json:"wall_ms"`
	MemoryKiB   int64   `json:"memory_kib"`
	OutputBytes int64   `json:"output_bytes"`
	SourceBytes int64   `json:"source_bytes"`
	Processes   int     `json:"processes"`
}

// Info converts limits for a report.
func (l Limits) Info() LimitsInfo {
	return LimitsInfo{Milliseconds(l.Time), Milliseconds(l.Wall), l.Memory / KB, l.Output, l.Source, l.Processes}
}

// CaseInfo identifies a case.
type CaseInfo struct {
	Name   string `json:"name"`
	Origin string `json:"origin,omitempty"`
	Group  string `json:"group,omitempty"`
	Hash   string `json:"hash,omitempty"`

	InputHash string `json:"input_hash,omitempty"`
}

// A Result is the judgement of one solution.
type Result struct {
	Problem     string    `json:"problem"`
	Solution    string    `json:"solution"`
	Language    string    `json:"language"`
	Verdict     Verdict   `json:"verdict"`
	AsExpected  bool      `json:"as_expected"`
	Expect      []Verdict `json:"expect"`
	Permit      []Verdict `json:"permit,omitempty"`
	ExpectScore *Range    `json:"expect_score,omitempty"`
	// Score is nil unless the problem is scored, and all its cases were selected.
	Score  *float64      `json:"score,omitempty"`
	Groups []GroupResult `json:"groups,omitempty"`
	// Limits are the problem's, after time factors and the language's allowance.
	Limits         LimitsInfo `json:"limits"`
	Message        string     `json:"message,omitempty"`
	CompilerOutput string     `json:"compiler_output,omitempty"`
	Tools          []string   `json:"tools,omitempty"`
	// Worker and Toolchain say where a remote run first built it.
	Worker      string       `json:"worker,omitempty"`
	Toolchain   string       `json:"toolchain,omitempty"`
	SourceHash  string       `json:"source_hash,omitempty"` // of its sources and commands, and those of the checker and the interactor
	Build       string       `json:"build,omitempty"`       // the name of its build in the cache
	BuildCached bool         `json:"build_cached"`
	Notes       []string     `json:"notes,omitempty"`
	Diagnosis   *Diagnosis   `json:"diagnosis,omitempty"`
	Cases       []CaseResult `json:"cases"`
}

// A CaseResult is the judgement of one solution on one case.
type CaseResult struct {
	Name      string  `json:"name"`
	Verdict   Verdict `json:"verdict"`
	CPUMS     float64 `json:"cpu_ms"`
	WallMS    float64 `json:"wall_ms"`
	MemoryKiB int64   `json:"memory_kib"`
	Cached    bool    `json:"cached"`
	Message   string  `json:"message,omitempty"`
	// Worker and Toolchain say where a remote run judged it.
	Worker    string `json:"worker,omitempty"`
	Toolchain string `json:"toolchain,omitempty"`
	// Mark is what a checker or an interactor gave a pass, if anything.
	Mark Mark `json:"mark,omitzero"`
	// Growth is set by a gate with bounds, if it could compare the case.
	Growth *Growth `json:"growth,omitempty"`
	// MemoryIsBound marks a MemoryKiB that is only an upper bound.
	MemoryIsBound bool `json:"memory_is_bound,omitempty"`
	// NearMiss marks a pass that came close to the time or memory limit.
	NearMiss bool `json:"near_miss,omitempty"`
	// Borderline marks a time-out that might not happen again.
	Borderline bool `json:"borderline,omitempty"`
	// Runs lists every run of a case that ran more than once.
	Runs []Run `json:"runs,omitempty"`
	// Unstable marks a case whose repeated runs got different verdicts.
	Unstable bool    `json:"unstable,omitempty"`
	Detail   *Detail `json:"detail,omitempty"`
	// Output is there only if the caller asked for it.
	Output *Output `json:"output,omitempty"`
}

// Output is what a program printed on one case, and how it ended.
type Output struct {
	// Stdout is the whole output, or the content of the problem's output file. For a class
	// problem it is the returned value, as JSON. For an interactive one it is empty.
	Stdout string `json:"stdout"`
	// Stderr is the first 16 KB and the last 8 KB of all else that it printed.
	Stderr string `json:"stderr"`
	// ExitCode is -1 if a signal ended the program.
	ExitCode int `json:"exit_code"`
	// Signal is a name such as "SIGSEGV", or "". A program that is stopped at a limit gets SIGKILL.
	Signal string `json:"signal,omitempty"`
}

// A Run is one of several runs of a case.
type Run struct {
	Verdict   Verdict `json:"verdict"`
	CPUMS     float64 `json:"cpu_ms"`
	WallMS    float64 `json:"wall_ms"`
	MemoryKiB int64   `json:"memory_kib"`
	// Superseded marks a borderline run that was repeated alone.
	Superseded bool `json:"superseded,omitempty"`
}

// MaxDetailed bounds a report's size: evidence is kept only for a solution's
// first failures, in archive order.
const MaxDetailed = 100

// Detail is the clipped evidence for a failed case.
type Detail struct {
	Input []Field `json:"input"`
	// Expected and Got are a class problem's values.
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"`
	// Diff holds the lines around the first difference in a program's output.
	Diff []DiffLine `json:"diff,omitempty"`
	// Transcript has an interaction's lines: the solution's after "> ", and the
	// interactor's after "< ".
	Transcript string `json:"transcript,omitempty"`
	// Output is the beginning of what a custom checker refused.
	Output string `json:"output,omitempty"`
	// Stderr includes a class solution's stdout.
	Stderr string `json:"stderr,omitempty"`
	// Crash stands for the trace that a runtime or a sanitizer printed.
	Crash *Crash `json:"crash,omitempty"`
}

// A DiffLine is a line of the answer, of the output, or of both.
type DiffLine struct {
	Side string `json:"side"` // "expected", "got" or "both"
	Line int    `json:"line"` // in the answer for "expected", else in the output
	Text string `json:"text"`
}

// The sides of a DiffLine.
const (
	SideExpected = "expected"
	SideGot      = "got"
	SideBoth     = "both"
)

// A Field is one argument of a class problem, or a program's whole input.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
