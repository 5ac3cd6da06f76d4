// Package result defines what the judge returns. Package judge has aliases for the
// commonest of these types.
//
// A [Report] covers a run. It holds a [Result] for each solution, which holds a
// [CaseResult] for each case. The types are plain data, and marshal to the JSON report.
// Later releases may add fields and constants.
//
// Times are in milliseconds. Text comes from users and their solutions, so escape it
// wherever you show it.
package result

// A Report is everything known about a run. It marshals to the JSON report.
type Report struct {
	// Version is the version of the JSON format, which is 1.
	Version int `json:"version"`
	// OK says that the run succeeded: the command would exit with status 0.
	OK bool `json:"ok"`
	// Interrupted says that the run was cut short. Cases that were not judged are SKIP.
	Interrupted bool `json:"interrupted,omitempty"`
	// Error says why nothing was judged.
	Error string `json:"error,omitempty"`
	// WallMS is how long the whole run took.
	WallMS float64 `json:"wall_ms"`
	// Jobs is how many programs could run at once.
	Jobs int `json:"jobs"`
	// TimeFactor is the number by which every time limit was multiplied.
	TimeFactor float64 `json:"time_factor"`
	// Repeat is how many times each case was to run.
	Repeat int `json:"repeat"`
	// CountsInstructions says that passes have their Instructions, where those could be counted.
	CountsInstructions bool `json:"counts_instructions,omitempty"`
	// Sanitize says that C and C++ were built with the sanitizers.
	Sanitize bool `json:"sanitize,omitempty"`
	// Stop says when a solution's remaining cases were skipped.
	Stop StopRule `json:"stop,omitempty"`
	// Selection says how the run was narrowed.
	Selection Selection `json:"selection,omitzero"`
	// Shard is nil unless the run judged only its share of the selected cases.
	Shard *Shard `json:"shard,omitempty"`
	// Machine is where the run was measured. In a remote run it is the first worker's.
	Machine Machine `json:"machine"`
	// Sandbox says which guards were in force. In a remote run they are those that every worker enforced.
	Sandbox Protection `json:"sandbox"`
	// UnlikeTimes says that the times come from unlike machines or settings. They then decide no place in a ranking.
	UnlikeTimes bool `json:"unlike_times,omitempty"`
	// Workers lists the workers of a remote run.
	Workers []Worker `json:"workers,omitempty"`
	// Warnings are notes about the run as a whole.
	Warnings []string `json:"warnings,omitempty"`
	// Removed lists what the manifest says was removed on purpose.
	Removed []Removal `json:"removed,omitempty"`
	// Entrants lists the folders and zips that gavel rank took for one solver each, with or without solutions.
	Entrants []Entrant `json:"entrants,omitempty"`
	// Gate is the comparison with a baseline, or nil if there was none.
	Gate *Gate `json:"gate,omitempty"`
	// Ranking is set only by gavel rank, which ignores what is expected of solutions.
	Ranking *Ranking `json:"ranking,omitempty"`
	// Problems describes the selected problems, in the manifest's order.
	Problems []ProblemInfo `json:"problems"`
	// Results has an entry for each selected solution, in the manifest's order.
	Results []Result `json:"results"`
}

// A StopRule says when a solution's remaining cases are skipped.
type StopRule string

// The stop rules. Time-outs alone never stop a solution of a scored problem.
const (
	StopAfterTimeouts StopRule = "timeouts" // after the third TLE
	StopAfterFailure  StopRule = "failure"  // also after the first unexpected failure
	StopNever         StopRule = "never"    // every case runs
)

// A Selection is how a run was narrowed. The zero Selection is the whole manifest.
type Selection struct {
	// Problems names the problems that were asked for.
	Problems []string `json:"problems,omitempty"`
	// Files says that only solutions that were named by their files were judged.
	Files bool `json:"files,omitempty"`
	// Folders lists those in which every such file was judged.
	Folders []string `json:"folders,omitempty"`
	// Cases holds the names or glob patterns that selected cases.
	Cases []string `json:"cases,omitempty"`
	// Language is the only language whose solutions were judged.
	Language string `json:"language,omitempty"`
}

// A Shard is one of several runs that divide the selected cases between them. The problems
// in its report list all those cases, and the results list only its own.
type Shard struct {
	// Index is the shard's number, from 1.
	Index int `json:"index"`
	// Count is the number of shards.
	Count int `json:"count"`
}

// A Machine describes where a run was measured.
type Machine struct {
	// OS is the operating system, spelled as in GOOS.
	OS string `json:"os"`
	// Arch is the architecture, spelled as in GOARCH.
	Arch string `json:"arch"`
	// Kernel is the kernel's release.
	Kernel string `json:"kernel"`
	// CPU is the processor's model name.
	CPU string `json:"cpu"`
	// Cores is the number of processor cores.
	Cores int `json:"cores"`
}

// Protection says which of the sandbox's guards were in force.
type Protection struct {
	// Mode is the sandbox mode that the run asked for.
	Mode string `json:"mode"`
	// Enforced names the guards that were in force.
	Enforced []string `json:"enforced"`
	// NotEnforced names the guards that were switched off, or that the machine lacks.
	NotEnforced []string `json:"not_enforced"`
}

// A Worker is a process that judged for a remote run.
type Worker struct {
	// Name is how results refer to the worker.
	Name string `json:"name"`
	// Version is the worker's version of Gavel.
	Version string `json:"version"`
	// Slots is how many programs the worker runs at once.
	Slots int `json:"slots"`
	// Machine is where the worker runs.
	Machine Machine `json:"machine"`
	// Sandbox says which guards the worker enforced.
	Sandbox Protection `json:"sandbox"`
	// Warnings are the worker's notes about its machine. Only stored reports have any.
	Warnings []string `json:"warnings,omitempty"`
}
