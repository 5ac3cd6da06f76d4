package model

// A Ranking orders a report's solutions.
type Ranking struct {
	Boards    []Board    `json:"boards"`              // one for each problem, in order
	Standings []Standing `json:"standings,omitempty"` // if there are several
}

// A Board is one problem's leaderboard.
type Board struct {
	Problem string `json:"problem"`
	Order   string `json:"order"` // in words
	Rows    []Row  `json:"rows"`
	// Advice says how a wide tie might be parted.
	Advice string `json:"advice,omitempty"`
	// Hardest holds the cases that the most solutions failed.
	Hardest []HardCase `json:"hardest,omitempty"`
	// Splits are the commonest ways in which solutions disagree.
	Splits []Split `json:"splits,omitempty"`
	// Catches are the solutions that fail exactly one case.
	Catches []Catch `json:"catches,omitempty"`
}

// A Row is one solution on a Board. A case's time is the median of its runs.
type Row struct {
	Place    int      `json:"place"` // from 1; tied rows share one
	Tied     bool     `json:"tied,omitempty"`
	Solution string   `json:"solution"`
	Language string   `json:"language"`
	Verdict  Verdict  `json:"verdict"`
	Passed   int      `json:"passed"`
	Cases    int      `json:"cases"`
	Score    *float64 `json:"score,omitempty"`
	// OfBest is the mean, over the cases, of its score against the best on
	// that case: from 0 to 1. Only a problem without full marks has it.
	OfBest     *float64 `json:"of_best,omitempty"`
	TotalCPUMS float64  `json:"total_cpu_ms"`
	// SpreadMS is half the range of the totals of repeated rounds.
	SpreadMS   float64 `json:"spread_ms,omitempty"`
	WorstCPUMS float64 `json:"worst_cpu_ms"`
	MemoryKiB  int64   `json:"memory_kib"`
	// Ratio is its total time over that of the fastest solution in first place.
	// It is 0 for a solution that never ran.
	Ratio float64 `json:"ratio,omitempty"`
}

// A HardCase is a case that some solutions failed.
type HardCase struct {
	Name   string `json:"name"`
	Failed int    `json:"failed"`
	Ran    int    `json:"ran"`
}

// A Split is some cases that the same solutions fail, while others pass them.
type Split struct {
	Cases   []string `json:"cases"`
	Failing []string `json:"failing"`
}

// A Catch is a wrong solution, and the only case that shows it.
type Catch struct {
	Solution string  `json:"solution"`
	Case     string  `json:"case"`
	Verdict  Verdict `json:"verdict"`
}

// A Standing is one solver across all the problems.
type Standing struct {
	Place  int     `json:"place"`
	Tied   bool    `json:"tied,omitempty"`
	Solver string  `json:"solver"`
	Solved int     `json:"solved"` // with full marks, or where there is no score, on every case
	Points float64 `json:"points"` // at most 1 a problem
	// Places has its best place on each board, or 0 where it has no solution.
	Places []int `json:"places"`
}

// StandingsOrder words the order of the standings.
const StandingsOrder = "problems solved, then points (at most 1 a problem), then the sum of places"
