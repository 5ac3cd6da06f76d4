// Package schedule shares a run's work among the executors of a pool, reuses
// stored results, and reports what happens as events.
package schedule

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Config is what is the same for all of a run's tasks.
type Config struct {
	Pool Pool
	// Jobs is the most executors that the run holds at once.
	Jobs int
	// Turn is how long the run keeps an executor before it joins the pool's queue again.
	Turn  time.Duration
	Store *store.Store
	// World identifies all that can change a result and is not part of a task:
	// the judge itself, the machine and the sandbox.
	World  store.Key
	Stop   result.StopRule
	Repeat int
	// Interleave is for a fair comparison: all is built first, and a problem's
	// solutions then take turns on each case, a round at a time.
	Interleave bool
	// KeepOutput and KeepStreams become the Settings of each job.
	KeepOutput, KeepStreams bool
	// Expected is the least that a build.Request gives as its own.
	Expected int
	// OneOff is passed on in each build.Request.
	OneOff bool
	// History has results stored, and reused unless Rerun is set.
	History, Rerun bool
	// Retime is Rerun for the cases whose instructions are not counted.
	Retime bool
	// Valgrind, unless "", is the program under which instructions are counted.
	Valgrind string
	// Journal, unless nil, lets the run be resumed. It does not go with History.
	Journal *store.Journal
	// Emit and Advance are never called concurrently. Advance may be nil.
	Emit    func(result.Event)
	Advance func(model.Progress)
}

type scheduler struct {
	Config
	juryBuilds     juryBuilds
	testedCheckers sync.Map       // of *model.Jury
	sources        map[string]int // by the name of their language
	stopWaiting    context.CancelFunc

	mu       sync.Mutex
	changed  *sync.Cond
	tasks    []*Task
	reported int // tasks[:reported] are judged, and have been told of
	workers  []*worker
	progress model.Progress
}

// A worker is a goroutine of a run. It holds an executor only while there is work for it.
type worker struct {
	Executor
	acquired time.Time

	task   *Task
	index  int // of a case, or buildIndex
	round  int
	cancel context.CancelFunc
}

const buildIndex = -1

func (w *worker) release() {
	if w.Executor != nil {
		w.Release()
		w.Executor = nil
	}
}

// Run judges the tasks, earlier ones first. If ctx ends, every result is still
// settled with what is known.
func Run(ctx context.Context, config Config, tasks []*Task) {
	s := &scheduler{Config: config, tasks: tasks, sources: map[string]int{}}
	s.changed = sync.NewCond(&s.mu)
	defer s.juryBuilds.release()
	s.progress.Solutions = len(tasks)
	for _, t := range tasks {
		s.progress.Runs += len(t.Problem.Cases) * s.Repeat
		s.sources[t.Solution.Language.Name]++
	}
	for range min(s.Jobs, max(len(tasks), s.progress.Runs)) {
		s.workers = append(s.workers, &worker{})
	}
	var waiting context.Context
	waiting, s.stopWaiting = context.WithCancel(ctx)
	defer s.stopWaiting()
	var group sync.WaitGroup
	for _, w := range s.workers {
		group.Go(func() { s.work(ctx, waiting, w) })
	}
	group.Wait()
	for _, t := range tasks {
		if t.phase != judged {
			model.GiveReason(t.Result, result.Interrupted)
			s.finish(t)
		}
	}
}

// work runs until all is judged. waiting ends then too, to get the worker out of the pool's queue.
func (s *scheduler) work(ctx, waiting context.Context, w *worker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	defer w.release()
	for ctx.Err() == nil && s.reported < len(s.tasks) {
		switch t := s.nextTask(); {
		case t == nil:
			w.release()
			s.changed.Wait()
			continue
		case w.Executor == nil:
			// The work is chosen again afterwards, so that none is held up in the queue.
			s.unlocked(func() { w.Executor, _ = s.Pool.Acquire(waiting) })
			w.acquired = time.Now()
			continue
		case t.phase == unbuilt:
			t.phase = building
			w.task = t
			w.index = buildIndex
			s.build(ctx, w)
		default:
			w.task = t
			w.index, w.round = t.take()
			s.judge(ctx, w)
		}
		w.task = nil
		if s.Advance != nil {
			s.Advance(s.progress)
		}
	}
}

// nextTask finds the earliest task with work that can start. While one solution
// compiles, the other workers run cases or compile the next.
func (s *scheduler) nextTask() (next *Task) {
	mayJudge := !s.Interleave || s.progress.Built == len(s.tasks)
	for _, t := range s.tasks[s.reported:] {
		takesTurns := next != nil && s.Interleave && t.Problem == next.Problem
		isBehind := next == nil || t.next < next.next
		switch {
		case next != nil && !takesTurns:
			return next
		case t.phase == unbuilt:
			return t
		case t.phase == judging && mayJudge && isBehind && t.hasWork():
			next = t
		}
	}
	return next
}

// execute does a worker's piece of work without the lock, and ends its turn if that is over.
func (s *scheduler) execute(w *worker, work func()) {
	s.unlocked(func() {
		work()
		if time.Since(w.acquired) >= s.Turn {
			w.release()
		}
	})
}

func (s *scheduler) unlocked(work func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	work()
}

func (s *scheduler) judge(ctx context.Context, w *worker) {
	t := w.task
	index := w.index
	ctx, w.cancel = context.WithCancel(ctx)
	defer w.cancel()
	needsDetail := t.keepsDetail(index)
	var outcome grade.Outcome
	var reused bool
	s.execute(w, func() { outcome, reused = s.resultOf(ctx, w, needsDetail) })
	t.running--
	s.progress.Done++
	if reused {
		s.progress.Reused++
	}
	if ctx.Err() == nil && outcome.Verdict != "" {
		t.Result.ColdStart = cmp.Or(t.Result.ColdStart, text.Valid(outcome.NotForked))
		t.Result.MissingPackage = cmp.Or(t.Result.MissingPackage, outcome.MissingPackage)
		t.Result.Reason = cmp.Or(t.Result.Reason, outcome.Reason)
		t.Unproven = append(t.Unproven, outcome.Unproven...)
		end := t.end
		t.record(index, outcome.CaseResult)
		s.Emit(result.Event{Kind: result.CaseJudged, Problem: t.Result.Problem, Solution: t.Result.Solution, Case: &t.Result.Cases[index]})
		if t.end < end {
			s.cancelBeyondStop(t)
		}
	}
	if t.exhausted() {
		s.finish(t)
	}
}

func (s *scheduler) cancelBeyondStop(t *Task) {
	for _, w := range s.workers {
		if w.task == t && w.index >= t.end {
			w.cancel()
		}
	}
}

func (s *scheduler) finish(t *Task) {
	switch {
	case t.job != nil:
		groupOf := func(index int) string { return t.Problem.Cases[index].Group }
		demandScores(t)
		noteUncounted(t)
		model.Settle(t.Result, s.Stop, t.Problem.Scoring, t.Problem.OmittedCases > 0, groupOf)
		if t.history != nil {
			t.history.close(t.Result.Cases)
		}
		if path := t.job.Changed(); path != "" && !t.Problem.Project.Grants.MayWriteIn(path) {
			model.Withdraw(t.Result, text.Valid(path)+" changed during the run, so cases may have seen either version; run again")
		}
		if t.rejected != nil {
			t.reject(t.rejected)
		}
		t.job.Program.Release()
	case t.Result.Verdict == "":
		t.Result.Verdict = result.SKIP
	}
	t.phase = judged
	t.job = nil
	t.counting = nil
	t.history = nil
	t.order = nil
	s.report()
	s.changed.Broadcast()
}

// report emits the events of judged solutions, in order.
func (s *scheduler) report() {
	for ; s.reported < len(s.tasks) && s.tasks[s.reported].phase == judged; s.reported++ {
		r := s.tasks[s.reported].Result
		s.Emit(result.Event{Kind: result.SolutionJudged, Problem: r.Problem, Solution: r.Solution, Result: r})
	}
	if s.reported == len(s.tasks) {
		s.stopWaiting()
	}
}
