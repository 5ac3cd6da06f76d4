package result

// Scoring says how a problem's cases add up to a score.
type Scoring struct {
	// Objective says whether a higher or a lower score is better.
	Objective Objective `json:"objective"`
	// Groups divides the cases. A problem that lists no groups has one, without a name.
	Groups []Group `json:"groups"`
}

// An Objective says whether a higher or a lower score is better.
type Objective string

// The objectives.
const (
	Maximize Objective = "max" // higher is better
	Minimize Objective = "min" // lower is better
)

// A Group is a set of cases that are scored together, such as a subtask.
type Group struct {
	// Name is how cases and other groups refer to the group.
	Name string `json:"name"`
	// Points is the most that the group can earn, or nil if there is no bound.
	Points *float64 `json:"points,omitempty"`
	// Rule makes the group's score from those of its cases.
	Rule Rule `json:"rule"`
	// Size counts the group's cases, selected or not.
	Size int `json:"cases"`
	// Needs names earlier groups that must pass, or this one earns nothing.
	Needs []string `json:"needs,omitempty"`
}

// A Rule makes a group's score from those of its cases.
type Rule string

// The rules.
const (
	AllOrNothing Rule = "all" // the group's points if every case earns full marks, and otherwise 0
	Sum          Rule = "sum" // the sum of the cases' scores; the points are divided equally between the cases
	Min          Rule = "min" // the lowest of the cases' scores
)

// A Mark is the score that a checker or an interactor gave a case that passed.
// With the zero Mark, the case earns all that it is worth.
type Mark struct {
	// Unit says what Value counts.
	Unit Unit `json:"unit"`
	// Value is the score.
	Value float64 `json:"value"`
}

// A Unit says what a Mark's value counts.
type Unit string

// The units.
const (
	Points Unit = "points" // a number of points
	Share  Unit = "share"  // a fraction of what the case is worth
)

// A Range holds the scores that are expected of a solution. It includes its ends.
type Range struct {
	// Least is the lowest score, or nil if there is no bound.
	Least *float64 `json:"least,omitempty"`
	// Most is the highest score, or nil if there is no bound.
	Most *float64 `json:"most,omitempty"`
}

// A GroupResult is what a solution earned in one group.
type GroupResult struct {
	// Name is the group's name.
	Name string `json:"name"`
	// Score is the points earned. It is 0, and means nothing, if Unscored is set.
	Score float64 `json:"score"`
	// Unscored says that the group has no score: a lower score is better, and the group did not pass.
	Unscored bool `json:"unscored,omitempty"`
	// Blocked names a group that this one needs, and that did not pass.
	Blocked string `json:"blocked,omitempty"`
}
