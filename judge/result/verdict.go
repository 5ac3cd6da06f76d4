package result

// A Verdict is the judgement of one case, or of a whole solution.
type Verdict string

// The verdicts. The zero Verdict means "not judged yet".
const (
	AC   Verdict = "AC"   // accepted
	WA   Verdict = "WA"   // wrong answer
	TLE  Verdict = "TLE"  // time limit exceeded
	MLE  Verdict = "MLE"  // memory limit exceeded
	OLE  Verdict = "OLE"  // output limit exceeded
	RE   Verdict = "RE"   // runtime error
	CE   Verdict = "CE"   // compile error
	JE   Verdict = "JE"   // the judge or the data is at fault
	SKIP Verdict = "SKIP" // not run
)
