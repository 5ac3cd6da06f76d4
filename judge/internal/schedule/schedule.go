// Package schedule shares a run's work among its executors, reuses stored
// results, and reports what happens as events.
package schedule

import (
	"context"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/store"
)

// Config is what is the same for all of a run's tasks.
type Config struct {
	Store *store.Store
	// World identifies all that can change a result and is not part of a task:
	// the judge itself, the machine and the sandbox.
	World   store.Key
	Project string
	Stop    model.StopRule
	Repeat  int
	Rerun   bool
	// Interleave is for a fair comparison: all is built first, and a problem's
	// solutions then take turns on each case, a round at a time.
	Interleave bool
	// Journal, unless nil, takes the place of stored results.
	Journal *Journal
	// Emit and Advance are never called concurrently. Advance may be nil.
	Emit    func(model.Event)
	Advance func(model.Progress)
}

type scheduler struct {
	Config
	juries         Juries
	testedCheckers sync.Map // of *model.Jury

	mu       sync.Mutex
	changed  *sync.Cond
	tasks    []*Task
	reported int // tasks[:reported] are judged, and have been told of
	workers  []*worker
	progress model.Progress
}

// A worker drives one executor.
type worker struct {
	Executor
	task   *Task
	index  int // of a case, or buildIndex
	round  int
	cancel context.CancelFunc
}

const buildIndex = -1

// Run judges the tasks, earlier ones first. If ctx ends, every result is still
// settled with what is known.
func Run(ctx context.Context, config Config, executors []Executor, tasks []*Task) {
	s := &scheduler{Config: config, tasks: tasks}
	s.changed = sync.NewCond(&s.mu)
	for _, executor := range executors {
		s.workers = append(s.workers, &worker{Executor: executor})
	}
	for _, t := range tasks {
		s.progress.Solutions, s.progress.Runs = len(tasks), s.progress.Runs+len(t.Problem.Cases)*s.Repeat
	}
	var group sync.WaitGroup
	for _, w := range s.workers {
		group.Go(func() { s.work(ctx, w) })
	}
	group.Wait()
	for _, t := range tasks {
		if t.phase != judged {
			t.Result.Message = model.Interrupted
			s.finish(t)
		}
	}
}

func (s *scheduler) work(ctx context.Context, w *worker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	for ctx.Err() == nil && s.reported < len(s.tasks) {
		switch s.assign(w); {
		case w.task == nil:
			s.changed.Wait()
		case w.index == buildIndex:
			s.build(ctx, w)
		default:
			s.judge(ctx, w)
		}
		if s.Advance != nil {
			s.Advance(s.progress)
		}
	}
}

// assign takes the earliest work that can start. While one solution compiles,
// the other workers run cases or compile the next.
func (s *scheduler) assign(w *worker) {
	w.task = nil
	mayJudge := !s.Interleave || s.progress.Built == len(s.tasks)
	for _, t := range s.tasks[s.reported:] {
		switch {
		case w.task != nil && (!s.Interleave || t.Problem != w.task.Problem):
			w.index, w.round = w.task.take()
			return
		case t.phase == unbuilt:
			t.phase, w.task, w.index = building, t, buildIndex
			return
		case t.phase == judging && mayJudge && (w.task == nil || t.next < w.task.next) && t.hasWork():
			w.task = t
		}
	}
	if w.task != nil {
		w.index, w.round = w.task.take()
	}
}

func (s *scheduler) unlocked(work func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	work()
}

func (s *scheduler) judge(ctx context.Context, w *worker) {
	t, index := w.task, w.index
	ctx, w.cancel = context.WithCancel(ctx)
	defer w.cancel()
	needsDetail := t.keepsDetail(index)
	var result model.CaseResult
	var reused bool
	s.unlocked(func() { result, reused = s.resultOf(ctx, w, needsDetail) })
	t.running--
	if s.progress.Done++; reused {
		s.progress.Reused++
	}
	if ctx.Err() == nil && result.Verdict != "" {
		end := t.end
		t.record(index, result)
		s.Emit(model.Event{Kind: model.CaseJudged, Problem: t.Result.Problem, Solution: t.Result.Solution, Case: &t.Result.Cases[index]})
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
		model.Settle(t.Result, s.Stop, t.Problem.Scoring, t.Subset, func(index int) string { return t.Problem.Cases[index].Group })
		if t.history != nil {
			t.history.close(t.Result.Cases)
		}
		t.job.Program.Release()
	case t.Result.Verdict == "":
		t.Result.Verdict = model.SKIP
	}
	t.phase, t.job, t.history, t.order = judged, nil, nil, nil
	s.report()
	s.changed.Broadcast()
}

// report tells of judged solutions, in order.
func (s *scheduler) report() {
	for ; s.reported < len(s.tasks) && s.tasks[s.reported].phase == judged; s.reported++ {
		result := s.tasks[s.reported].Result
		s.Emit(model.Event{Kind: model.SolutionJudged, Problem: result.Problem, Solution: result.Solution, Result: result})
	}
}
