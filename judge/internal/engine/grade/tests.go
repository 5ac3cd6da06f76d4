package grade

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
)

// The tests of one solution run in one session, in their own order, since a test may rely on those before it. A session
// ends at its first failure, and the next begins with the case after that. So a case's result does not depend on which
// cases were asked for, and a crash or a time-out costs no other case its result.
type sessions struct {
	mu    sync.Mutex
	names []string
	// starts has the first case of each session that is known, in order.
	starts []int
	// pending has the results that nobody has asked for yet.
	pending map[int]evidence
}

// ErrTestsDied says that the tests' own process ended before it reported.
var ErrTestsDied = errors.New("the tests ended without a result")

// A MissingPackageError says that a problem's own source imports a package that is not installed.
type MissingPackageError struct{ Name, Language string }

func (e *MissingPackageError) Error() string {
	return fmt.Sprintf("the problem imports %s, which is not installed for %s; install it", e.Name, e.Language)
}

// A SharedProcessError says that some tests cannot work in a process of their own. Its text is the cause.
type SharedProcessError string

func (e SharedProcessError) Error() string {
	return "the tests need the solution's own process, since " + string(e) +
		"; give the problem `shared_process: true`, or give a data set --shared-process"
}

// runTests gives the evidence of one of the cases of a test runner.
func (j *Job) runTests(ctx context.Context, slots Slots, c model.Case) (evidence, error) {
	if j.Problem.Kind.TestsReadCases {
		results, err := j.runSession(ctx, slots, c, 0)
		if err != nil {
			return evidence{}, err
		}
		return results[0], nil
	}
	s := &j.sessions
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names == nil {
		s.starts = []int{0}
		s.pending = map[int]evidence{}
		for _, each := range kind.TestCases(j.Problem.Kind) {
			name, _ := model.Content(each.Input)
			s.names = append(s.names, string(name))
		}
	}
	name, err := model.Content(c.Input)
	index := slices.Index(s.names, string(name))
	if err != nil || index < 0 {
		return evidence{}, cmp.Or(err, fmt.Errorf("there is no test called %q", name))
	}
	for {
		if e, known := s.pending[index]; known {
			delete(s.pending, index)
			return e, nil
		}
		after, _ := slices.BinarySearch(s.starts, index+1)
		first := s.starts[after-1]
		results, err := j.runSession(ctx, slots, c, first)
		// An error belongs to the case at which the session ended.
		if err != nil && first+len(results) <= index {
			return evidence{}, err
		}
		for i, e := range results {
			s.pending[first+i] = e
		}
		next := first + len(results)
		if at, known := slices.BinarySearch(s.starts, next); !known && err == nil {
			s.starts = slices.Insert(s.starts, at, next)
		}
	}
}

// runSession runs the tests from a case on. It gives the evidence of the cases that have ended: at least one, or an error.
func (j *Job) runSession(ctx context.Context, slots Slots, c model.Case, first int) ([]evidence, error) {
	e, events, err := j.runTestsOnce(ctx, slots, c, language.TestSession{First: first})
	if err != nil {
		return nil, err
	}
	results, err := j.splitSession(e, events, first)
	addObjections(results, first, events)
	controls := j.controlsFor(events)
	if len(controls) == 0 {
		return results, err
	}
	passed := len(results)
	last := events[len(events)-1]
	if last.Event != language.TestsEnded {
		passed = min(passed, last.Case-first)
	}
	if passed == 0 {
		return results, err
	}
	control := language.TestSession{First: first, ControlCases: passed, UsualSeconds: last.OwnSeconds}
	for len(controls) > 0 && ctx.Err() == nil {
		control.Control, controls = controls[0], controls[1:]
		found := j.runControl(ctx, slots, c, control)
		addObjections(results, first, found)
		for _, event := range found {
			controls = append(controls, event.Controls...)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return results, err
}

func (j *Job) runTestsOnce(
	ctx context.Context, slots Slots, c model.Case, session language.TestSession,
) (e evidence, events []language.TestEvent, err error) {
	if session.Folder, err = slots.Solution.Scratch(); err != nil {
		return e, nil, err
	}
	session.IsScored = j.Problem.Scoring != nil
	session.Wall = j.Limits.Wall
	session.Stem = j.Program.Stem()
	session.HasReference = j.Problem.Reference != nil || j.Problem.Kind.JudgesReference
	if j.Program.Tester() != nil {
		return j.runIsolated(ctx, slots, c, session)
	}
	e, err = j.run(ctx, slots.Solution, attempt{open: model.Bytes(nil).Open, args: session.Arguments(),
		consume: func(output io.Reader) (*check.Difference, error) {
			report, err := io.ReadAll(io.LimitReader(output, mostReported))
			events = readEvents(report)
			return nil, err
		}})
	return e, events, err
}

const mostReported = 16 * model.MB

func readEvents(report []byte) (events []language.TestEvent) {
	for line := range bytes.Lines(report) {
		var event language.TestEvent
		if json.Unmarshal(line, &event) == nil {
			events = append(events, event)
		}
	}
	return events
}

// splitSession shares a session's evidence among its cases. Each gets the part of the CPU time for which it kept the solution busy.
func (j *Job) splitSession(whole evidence, events []language.TestEvent, first int) (results []evidence, err error) {
	seconds := func(event language.TestEvent) time.Duration {
		return time.Duration(event.Seconds * float64(time.Second))
	}
	last := language.TestEvent{}
	if n := len(events); n > 0 && events[n-1].Event != language.TestBegan {
		last = events[n-1]
	}
	u := &whole.usage
	if j.Program.Tester() != nil && last.Event != "" {
		u.Wall = max(seconds(last), u.CPU)
		u.Queued = 0
	}
	if last.Event == language.TestTooSlow && u.Ending != sandbox.CPULimit {
		u.Ending = sandbox.WallLimit
	}
	var spent sandbox.Usage
	for _, event := range events {
		if event.Event != language.TestBegan || event.Case != first+len(results)+1 {
			continue
		}
		share := sandbox.Usage{Wall: seconds(event) - spent.Wall, Memory: min(u.Memory, j.Limits.Memory), MemoryIsBound: u.MemoryIsBound}
		share.CPU = time.Duration(float64(u.CPU) * min(1, share.Wall.Seconds()/max(u.Wall, 1).Seconds()))
		spent.CPU += share.CPU
		spent.Wall += share.Wall
		results = append(results, evidence{usage: share, notForked: whole.notForked})
	}
	ranOutOfTime := u.Ending == sandbox.CPULimit || u.Ending == sandbox.WallLimit
	// Each case has the limits to itself, so one that the earlier ones may have cost its pass starts a session of its own.
	wasCrowded := ranOutOfTime && spent.Wall > u.Wall/10
	mayHaveInherited := len(results) > 0 && u.Memory > j.Limits.Memory
	if wasCrowded || mayHaveInherited {
		return results, nil
	}
	if !ranOutOfTime {
		u.CPU -= spent.CPU
		u.Wall -= spent.Wall
	}
	if err := j.readEnding(&whole, last); err != nil {
		return results, err
	}
	return append(results, whole), nil
}

// callTime is about what a call from one process to the other costs the solution.
const callTime = 50 * time.Microsecond

// readEnding adds to the evidence of a session's last case how that ended.
func (j *Job) readEnding(e *evidence, last language.TestEvent) error {
	u := &e.usage
	where := kind.DescribeAssertion(j.Problem.Kind, last.Line, last.Text)
	isOverTime := u.Ending == sandbox.WallLimit || u.CPU > j.Limits.Time
	hasFailed := last.Event == language.TestFailed || last.Event == language.TestCrashed
	// A reference shows whether the tests work across the boundary. Without one, a doubt is enough.
	mayDoubt := j.Problem.Reference == nil
	switch {
	case mayDoubt && isOverTime && time.Duration(last.Calls)*callTime > j.Limits.Time/2:
		return SharedProcessError(fmt.Sprintf("they call it %d times, which is slow between processes", last.Calls))
	case mayDoubt && hasFailed && last.Doubt != "":
		return fmt.Errorf("with no reference to say otherwise, %w", SharedProcessError(last.Doubt))
	case last.Event == language.TestsRefused:
		return SharedProcessError(last.Text)
	case last.Event == language.TestsMissing:
		return &MissingPackageError{Name: last.Text, Language: cmp.Or(strings.Join(j.Program.Tools, " and "), j.Language.Name)}
	case last.Event == language.TestsBroken && last.Line > 0:
		return errors.New(where)
	case last.Event == language.TestsBroken:
		return errors.New(last.Text)
	case last.Event == language.TestFailed:
		e.difference = &check.Difference{Message: where}
	case last.Event == language.TestCrashed:
		e.raised = "an exception ended it"
		if last.Line > 0 {
			e.raised = cmp.Or(kind.DescribeAssertion(j.Problem.Kind, last.Line, ""), e.raised)
		}
		e.exception = last.Text
		return nil
	case last.Event != language.TestsEnded:
		e.unfinished = true
		if last.Line > 0 {
			e.calledBy = where
		}
		return nil
	}
	// The tests have decided, so it does not matter how the solution's process then ended.
	if u.Ending <= sandbox.Signaled || u.Ending == sandbox.Stopped {
		u.Ending, u.Code, u.BySignal = sandbox.Exited, 0, false
	}
	return nil
}
