package model

import "github.com/gavel/gavel/judge/result"

// The public package result defines and documents these types.
type (
	Detail      = result.Detail
	Field       = result.Field
	DiffLine    = result.DiffLine
	Crash       = result.Crash
	Frame       = result.Frame
	Diagnosis   = result.Diagnosis
	Event       = result.Event
	EventKind   = result.EventKind
	Gate        = result.Gate
	Growth      = result.Growth
	Change      = result.Change
	Figure      = result.Figure
	Removal     = result.Removal
	ChangeKind  = result.ChangeKind
	ProblemInfo = result.ProblemInfo
	LimitsInfo  = result.LimitsInfo
	CaseInfo    = result.CaseInfo
	Checker     = result.Checker
	Comparison  = result.Comparison
	JuryInfo    = result.JuryInfo
	Convention  = result.Convention
	Files       = result.Files
	Ranking     = result.Ranking
	Board       = result.Board
	Row         = result.Row
	Lead        = result.Lead
	HardCase    = result.HardCase
	Split       = result.Split
	Catch       = result.Catch
	Standing    = result.Standing
	Report      = result.Report
	StopRule    = result.StopRule
	Selection   = result.Selection
	Shard       = result.Shard
	Machine     = result.Machine
	Protection  = result.Protection
	Worker      = result.Worker
	Result      = result.Result
	CaseResult  = result.CaseResult
	Output      = result.Output
	Run         = result.Run
	Scoring     = result.Scoring
	Objective   = result.Objective
	Group       = result.Group
	Rule        = result.Rule
	Mark        = result.Mark
	Unit        = result.Unit
	Range       = result.Range
	GroupResult = result.GroupResult
	Verdict     = result.Verdict
	Reason      = result.Reason
)

// These are the constants of package result.
const (
	SideExpected = result.SideExpected
	SideGot      = result.SideGot
	SideBoth     = result.SideBoth

	RunStarted     = result.RunStarted
	CaseJudged     = result.CaseJudged
	SolutionJudged = result.SolutionJudged

	Broke     = result.Broke
	Slower    = result.Slower
	Larger    = result.Larger
	Vanished  = result.Vanished
	Unchecked = result.Unchecked
	Removed   = result.Removed
	Renamed   = result.Renamed
	Edited    = result.Edited
	New       = result.New
	Fixed     = result.Fixed

	Tokens = result.Tokens
	Lines  = result.Lines
	Exact  = result.Exact

	Testlib = result.Testlib
	ICPC    = result.ICPC
	CMS     = result.CMS
	AHC     = result.AHC

	StopAfterTimeouts = result.StopAfterTimeouts
	StopAfterFailure  = result.StopAfterFailure
	StopNever         = result.StopNever

	Maximize = result.Maximize
	Minimize = result.Minimize

	AllOrNothing = result.AllOrNothing
	Sum          = result.Sum
	Min          = result.Min

	Points = result.Points
	Share  = result.Share

	Interrupted    = result.Interrupted
	NoAnswers      = result.NoAnswers
	InOtherShards  = result.InOtherShards
	DoesNotCompile = result.DoesNotCompile
	CompileTimeout = result.CompileTimeout
	AC             = result.AC
	WA             = result.WA
	TLE            = result.TLE
	MLE            = result.MLE
	OLE            = result.OLE
	RE             = result.RE
	CE             = result.CE
	JE             = result.JE
	SKIP           = result.SKIP
)
