package grade

import (
	"cmp"
	"encoding/hex"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Job is a built solution, and the terms on which its cases are judged.
type Job struct {
	Problem  *model.Problem
	Language *model.Language
	Limits   model.Limits // with time factors and the language's allowance
	// Checker and Interactor are nil unless the problem has them.
	Program, Checker, Interactor *build.Program
	Settings

	timedOutAlone sync.Map // of *atomic.Bool, by group
	// startsAfresh is set once a case has come near a limit, since more are likely to.
	startsAfresh atomic.Bool
	// usesFiles is set once a case has shown that the solution needs its PossibleFiles.
	usesFiles atomic.Bool

	valgrind     string // "" unless the job counts instructions
	dropsPrompts bool

	sessions  sessions
	once      sync.Once
	spec      *sandbox.Spec // a Slot keeps the last one, and must not keep the whole job through it
	err       error
	jurySpecs sync.Map // by role, arguments and scratch folder
}

// Settings are the choices of a job's caller. They do not change a verdict.
type Settings struct {
	// KeepsOutput has every Outcome carry what the program printed and logged.
	KeepsOutput bool
	// KeepsStreams makes that the whole log, and for an interactive solution all that it sent.
	KeepsStreams bool
	// Lane is below Lanes. Jobs that take turns should have different lanes: each
	// lane has its own launchers, which need not then confine themselves anew for every run.
	Lane int
	// Player, unless nil, converses with the solution in place of a case's input.
	Player *Player
}

// Lanes is the number of lanes.
const Lanes = 4

func (j *Job) grading() kind.Grading { return kind.GradingOf(j.Problem.Kind) }

func (j *Job) display() kind.Display { return kind.DisplayOf(j.Problem.Kind) }

func (j *Job) mayUseFiles() bool { return len(j.Problem.PossibleFiles) > 0 && j.Interactor == nil }

// TimedOutAlone is set once a case of a group has been stopped for its CPU time while no other work ran.
func (j *Job) TimedOutAlone(group string) *atomic.Bool {
	seen, _ := j.timedOutAlone.LoadOrStore(group, new(atomic.Bool))
	return seen.(*atomic.Bool)
}

// Release frees the job's programs.
func (j *Job) Release() {
	j.Program.Release()
	j.Checker.Release()
	j.Interactor.Release()
}

// Changed returns the path of a tool or a granted file that has changed since the job was built, or "".
func (j *Job) Changed() string {
	return cmp.Or(j.Program.Changed(), j.Checker.Changed(), j.Interactor.Changed())
}

// MayChange reports whether one of the job's programs can behave otherwise though Identity is the same.
func (j *Job) MayChange() bool {
	return slices.ContainsFunc([]*build.Program{j.Program, j.Checker, j.Interactor}, func(p *build.Program) bool {
		return p != nil && p.MayChange
	})
}

// Identity covers all of the job that can change a case's result.
func (j *Job) Identity() store.Key {
	p := j.Problem
	running := func(program *build.Program, l *model.Language) store.Key {
		return store.NewKey(program.Key, program.Build, l.Run, l.Env, l.MemoryAllowance, l.OutOfMemory)
	}
	jury := func(program *build.Program, jury *model.Jury) store.Key {
		if jury == nil {
			return store.Key{}
		}
		return store.NewKey(running(program, jury.Source.Language), jury.Convention, jury.Args, jury.FullScore)
	}
	return store.NewKey(running(j.Program, j.Language), j.Limits, p.Checker, p.Kind,
		jury(j.Checker, p.CustomChecker), jury(j.Interactor, p.Interactor), p.Passes, p.Files, p.PossibleFiles, p.Scoring != nil,
		p.Reference != nil)
}

// SourceHash identifies the sources of the job's programs, on any machine.
func (j *Job) SourceHash() string {
	parts := sourcesOf(j.Program, j.Checker, j.Interactor)
	if k := j.Problem.Kind; k.Prefix != "" || k.Tests != "" {
		parts = append(parts, k.Prefix, k.Tests)
	}
	hash := store.NewKey(parts...)
	return hex.EncodeToString(hash[:])
}

// JuryHash is SourceHash for the checker and the interactor alone. It is "" without them.
func (j *Job) JuryHash() string {
	parts := sourcesOf(j.Checker, j.Interactor)
	if parts == nil {
		return ""
	}
	hash := store.NewKey(parts...)
	return hex.EncodeToString(hash[:])
}

func sourcesOf(programs ...*build.Program) (hashes []any) {
	for _, program := range programs {
		if program != nil {
			hashes = append(hashes, program.Sources)
		}
	}
	return hashes
}

// A run is killed at killFactor times its limit, so that a program that is slightly
// too slow can be told from an endless loop.
const killFactor = 1.2

func sandboxLimits(l model.Limits) sandbox.Limits {
	return sandbox.Limits{
		CPU: l.Time, Wall: l.Wall, Memory: l.Memory, Stack: cmp.Or(l.Stack, l.Memory), Output: l.Output, Disk: l.Output, Processes: l.Processes,
	}
}

func (j *Job) solutionSpec() (*sandbox.Spec, error) {
	j.once.Do(func() {
		j.spec = new(sandbox.Spec)
		*j.spec, j.err = j.Program.Command()
		if j.valgrind != "" {
			j.underValgrind(j.spec)
		}
		if j.dropsPrompts {
			j.spec.Env = append(slices.Clone(j.spec.Env), language.NoPrompts)
		}
		j.spec.Limits = sandboxLimits(j.Limits)
		j.spec.Limits.CPU = j.Limits.Scaled(killFactor).Time
		if j.Problem.Files.Output == "" {
			j.spec.Output = j.grading().OutputDescriptor()
		}
		j.spec.KeepScratch = j.Problem.Files != (result.Files{}) || j.Problem.Folder != nil
		if j.Problem.Files.Input != "" {
			j.spec.Input = 3
		}
		if j.Program.Tester() != nil {
			// The solution waits while its tests work. They hold it to its own wall limit.
			j.spec.Limits.Wall += j.Limits.Wall + controlFactor*j.Limits.Jury
			j.spec.KeepScratch = true
		}
		if j.mayUseFiles() {
			j.spec.KeepScratch = true
			j.spec.Input = 3
			j.spec.AlsoStdin = true
		}
	})
	return j.spec, j.err
}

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
