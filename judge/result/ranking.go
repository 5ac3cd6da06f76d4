package result

// A Ranking orders a report's solutions.
type Ranking struct {
	// Boards has a leaderboard for each problem, in the report's order.
	Boards []Board `json:"boards"`
	// Standings orders the solvers across the problems, if there are several, or if there are entrants.
	Standings []Standing `json:"standings,omitempty"`
}

// An Entrant is a person or a team, whose files are ranked as one solver.
type Entrant struct {
	// Name is that of its folder or zip.
	Name string `json:"name"`
	// Notes say what is missing, ambiguous or left out.
	Notes []string `json:"notes,omitempty"`
}

// A Board is one problem's leaderboard.
type Board struct {
	// Problem is the name of the problem.
	Problem string `json:"problem"`
	// Order says in words how the rows are ordered.
	Order string `json:"order"`
	// Relative says that the rows are ordered by OfBest, and not by Score.
	Relative bool `json:"relative,omitempty"`
	// Rows has the solutions, best first.
	Rows []Row `json:"rows"`
	// Lead compares the scores of the first two rows. It is nil unless both have scores on several cases.
	Lead *Lead `json:"lead,omitempty"`
	// Notes say in words what Lead shows, and whether the other order has another winner.
	Notes []string `json:"notes,omitempty"`
	// Advice suggests how to break a tie between many solutions.
	Advice string `json:"advice,omitempty"`
	// Hardest holds up to ten cases that the most solutions failed.
	Hardest []HardCase `json:"hardest,omitempty"`
	// Splits holds up to ten of the commonest ways in which solutions disagree.
	Splits []Split `json:"splits,omitempty"`
	// Catches lists the solutions that fail exactly one case.
	Catches []Catch `json:"catches,omitempty"`
}

// A Row is one solution on a Board. A case's time is the median of its runs.
type Row struct {
	// Place counts from 1. Tied rows share a place.
	Place int `json:"place"`
	// Tied says that another row has the same place.
	Tied bool `json:"tied,omitempty"`
	// Solution is the name of the solution, as in its Result.
	Solution string `json:"solution"`
	// Language is the name of its language.
	Language string `json:"language"`
	// Verdict is the solution's verdict.
	Verdict Verdict `json:"verdict"`
	// Passed counts the cases that it passed.
	Passed int `json:"passed"`
	// Cases counts the cases that it had to pass.
	Cases int `json:"cases"`
	// Score is its score, or nil if it has none.
	Score *float64 `json:"score,omitempty"`
	// OfBest is the mean, over the cases, of its score relative to the best score on that case.
	// It runs from 0 to 1, and is set for a scored problem that defines no full marks, and on a Relative board.
	OfBest *float64 `json:"of_best,omitempty"`
	// TotalCPUMS is the sum of its cases' CPU times.
	TotalCPUMS float64 `json:"total_cpu_ms"`
	// SpreadMS is half the range of that sum over repeated rounds.
	SpreadMS float64 `json:"spread_ms,omitempty"`
	// WorstCPUMS is the CPU time of its slowest case.
	WorstCPUMS float64 `json:"worst_cpu_ms"`
	// MemoryKiB is its highest peak memory.
	MemoryKiB int64 `json:"memory_kib"`
	// Ratio is its total time divided by that of the fastest solution in first place.
	// It is 0 for a solution that never ran.
	Ratio float64 `json:"ratio,omitempty"`
}

// A Lead compares the first row of a Board with the second, case by case.
type Lead struct {
	// Better counts the cases on which the first did better.
	Better int `json:"better"`
	// Worse counts those on which it did worse.
	Worse int `json:"worse"`
	// Equal counts the rest.
	Equal int `json:"equal"`
	// PValue is the chance of so large a gap between two solutions that are equally good.
	PValue float64 `json:"p_value"`
}

// A HardCase is a case that some solutions failed.
type HardCase struct {
	// Name is the name of the case.
	Name string `json:"name"`
	// Failed counts the solutions that failed it.
	Failed int `json:"failed"`
	// Ran counts the solutions that ran it.
	Ran int `json:"ran"`
}

// A Split is a set of cases that the same solutions fail, while others pass them.
type Split struct {
	// Cases names the cases.
	Cases []string `json:"cases"`
	// Failing names the solutions that fail them.
	Failing []string `json:"failing"`
}

// A Catch is a wrong solution that only one case exposes.
type Catch struct {
	// Solution is the name of the solution.
	Solution string `json:"solution"`
	// Case names the only case that it fails.
	Case string `json:"case"`
	// Verdict is its verdict on that case.
	Verdict Verdict `json:"verdict"`
}

// A Standing is one solver's rank across all the problems.
type Standing struct {
	// Place counts from 1. Tied solvers share a place.
	Place int `json:"place"`
	// Tied says that another solver has the same place.
	Tied bool `json:"tied,omitempty"`
	// Solver is the name that the solver's solutions have in common.
	Solver string `json:"solver"`
	// Solved counts the problems solved with full marks or, where there is no score, on every case.
	Solved int `json:"solved"`
	// Points is the sum over the problems, each of which gives at most 1.
	Points float64 `json:"points"`
	// Places has the solver's best place on each board, or 0 where it has no solution.
	Places []int `json:"places"`
}
