package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
)

// Isolated tests have these files in their own scratch folder. The solution cannot reach that.
const reportFile, controlFile = "report", "control"

// controlFactor is how many times longer the tests may take in a control run, where each call is more work for them.
const controlFactor = 4

// runIsolated runs the solution in one slot and its tests in the other, with a pipe each way. Both work in the solution's
// scratch folder.
func (j *Job) runIsolated(
	ctx context.Context, slots Slots, c model.Case, session language.TestSession,
) (e evidence, events []language.TestEvent, err error) {
	own, err := slots.Jury.Scratch()
	if err != nil {
		return e, nil, err
	}
	defer slots.Jury.ClearScratch()
	defer slots.Solution.ClearScratch()
	if j.Problem.Kind.TestsReadCases {
		if err := cmp.Or(writeBlob(filepath.Join(own, inputFile), c.Input), writeBlob(filepath.Join(own, answerFile), c.Answer)); err != nil {
			return e, nil, err
		}
	}
	if session.ControlCases > 0 {
		if err := os.WriteFile(filepath.Join(own, controlFile), []byte(session.Control), 0o600); err != nil {
			return e, nil, err
		}
	}
	solution, tester, err := j.startIsolated(ctx, slots, session)
	if err != nil {
		return e, nil, err
	}
	usage, testerErr := tester.Wait()
	report, _ := os.ReadFile(filepath.Join(own, reportFile))
	events = readEvents(report)
	ending := language.TestBegan
	if len(events) > 0 {
		ending = events[len(events)-1].Event
	}
	// A solution ends as soon as its tests do, unless it is stuck.
	if ending == language.TestTooSlow || !solution.endsWithin(time.Second) {
		solution.end()
	}
	if err := cmp.Or(solution.err, testerErr); err != nil {
		return e, nil, err
	}
	e.usage = solution.usage
	e.readEnded(solution.Process)
	// What the solution prints reaches the log of its tests.
	e.log = tester.Log() + e.log
	if j.KeepsOutput {
		e.output, _ = os.ReadFile(filepath.Join(own, outputFile))
	}
	passedLimit := e.usage.Ending > sandbox.Signaled && e.usage.Ending != sandbox.Stopped
	switch {
	case ending != language.TestBegan || passedLimit:
	case usage.Ending == sandbox.OutputLimit:
		e.usage.Ending = sandbox.OutputLimit
	case usage.Ending == sandbox.CPULimit || usage.Ending == sandbox.WallLimit:
		err = fmt.Errorf("the tests did not finish in time (checker_time is %s)", model.FormatDuration(j.Limits.Jury))
	case usage.Ending > sandbox.Signaled:
		err = errors.New("the tests passed their limit on memory, files or processes")
	default:
		err = fmt.Errorf("%w; they said: %s", ErrTestsDied, cmp.Or(oneLine(tester.Log()), "nothing"))
	}
	return e, events, err
}

func (j *Job) startIsolated(
	ctx context.Context, slots Slots, session language.TestSession,
) (solution *child, tester *sandbox.Process, err error) {
	solutionSpec, err := j.solutionSpec()
	if err == nil {
		err = j.linkData(slots.Solution)
	}
	if err != nil {
		return nil, nil, err
	}
	// The judge keeps no end of a pipe, so each program learns at once when the other has ended.
	var ends [2][2]*os.File
	for i := range ends {
		if ends[i][0], ends[i][1], err = os.Pipe(); err != nil {
			return nil, nil, err
		}
		defer ends[i][0].Close()
		defer ends[i][1].Close()
	}
	process, err := slots.Solution.Connect(ctx, solutionSpec, ends[0][0], ends[1][1])
	if err != nil {
		return nil, nil, err
	}
	solution = follow(process)
	testerSpec, err := j.testerSpec(session.Folder)
	if err == nil && session.ControlCases > 0 {
		slower := *testerSpec
		slower.Limits.CPU *= controlFactor
		slower.Limits.Wall *= controlFactor
		testerSpec = &slower
	}
	if err == nil {
		tester, err = slots.Jury.Connect(ctx, testerSpec, ends[1][0], ends[0][1], session.Arguments()...)
	}
	if err != nil {
		solution.end()
	}
	return solution, tester, err
}

// testerSpec gives the tests a checker's limits, and lets them work in the solution's scratch folder.
func (j *Job) testerSpec(scratch string) (*sandbox.Spec, error) {
	if spec, ok := j.jurySpecs.Load(scratch); ok {
		return spec.(*sandbox.Spec), nil
	}
	spec, err := j.Program.Tester().Command()
	if err != nil {
		return nil, err
	}
	spec.Read = slices.Concat(spec.Read, j.Program.DataFiles())
	spec.Write = append(slices.Clone(spec.Write), scratch)
	spec.Output = 3
	spec.KeepScratch = true
	spec.ForkAhead = true
	spec.Limits = sandboxLimits(j.Limits.ForJury())
	spec.Limits.Wall += 2 * j.Limits.Wall
	spec.Limits.Output = j.Limits.Output
	spec.Limits.Disk = 4 * model.GB
	spec.Limits.Processes = max(spec.Limits.Processes, j.Limits.Processes)
	stored, _ := j.jurySpecs.LoadOrStore(scratch, &spec)
	return stored.(*sandbox.Spec), nil
}

func writeBlob(path string, blob model.Blob) error {
	if blob == nil {
		return nil
	}
	content, err := model.Content(blob)
	return cmp.Or(err, os.WriteFile(path, content, 0o600))
}
