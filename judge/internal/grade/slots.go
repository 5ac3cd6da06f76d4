package grade

import "github.com/gavel/gavel/judge/internal/sandbox"

// Slots are where a case's programs run.
type Slots struct{ Solution, Jury *sandbox.Slot }

// Interference is the more severe of the two slots'.
func (s Slots) Interference() sandbox.Interference {
	solution := s.Solution.Interference()
	jury := s.Jury.Interference()
	if jury.Severity > solution.Severity {
		return jury
	}
	return solution
}

// ResetInterference applies to both slots.
func (s Slots) ResetInterference() {
	s.Solution.ResetInterference()
	s.Jury.ResetInterference()
}

// TraceCalls applies to both slots.
func (s Slots) TraceCalls(on bool) {
	s.Solution.TraceCalls(on)
	s.Jury.TraceCalls(on)
}

// Close ends both launchers.
func (s Slots) Close() {
	s.Solution.Close()
	s.Jury.Close()
}
