package schedule

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

const (
	// patience is how long a run may keep new work waiting.
	patience = 250 * time.Millisecond
	// longRunsPerJob is low enough for each to get its CPU time before the sandbox stops stretching its wall limit.
	longRunsPerJob = 11
)

// longRuns are those that have given their place to new work, and go on beside it.
type longRuns struct {
	room *semaphore.Weighted // in bytes
	// A run counts as its memory limit, but as least if that is more.
	memory, least int64
}

func newLongRuns(memory int64, jobs int) *longRuns {
	return &longRuns{room: semaphore.NewWeighted(memory), memory: memory, least: memory / int64(longRunsPerJob*jobs)}
}

// gradeOvertaken gives up the executor's token if the case takes long while others wait. If there is no room for one more
// long run, the case is stopped instead, and starts again once there is.
func (l *Local) gradeOvertaken(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error) {
	long := l.pool.long
	need := max(job.Limits.Memory, long.least)
	if l.lanes == nil {
		return grade.Outcome{}, ctx.Err()
	}
	if !l.hasToken || need > long.memory {
		return l.grade(ctx, job, c)
	}
	run, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	wasStopped := false
	watching.Go(func() {
		switch {
		case !l.pool.awaitImpatience(run, patience):
		case long.room.TryAcquire(need):
			l.reserved = need
			l.hasToken = false
			<-l.pool.lent
		// Stopping a run wastes its work, so it gets more time first.
		case l.pool.awaitImpatience(run, 3*patience):
			wasStopped = true
			stop()
		}
	})
	outcome, err := l.grade(run, job, c)
	stop()
	watching.Wait()
	if !wasStopped {
		return outcome, err
	}
	l.Release()
	if err := long.room.Acquire(ctx, need); err != nil {
		return grade.Outcome{}, err
	}
	l.reserved = need
	l.lanes = l.pool.takeLanes()
	return l.grade(ctx, job, c)
}

// awaitImpatience waits until a run has had its time and another caller is waiting. It returns false if ctx ends first.
func (p *LocalPool) awaitImpatience(ctx context.Context, pause time.Duration) bool {
	for ; ; pause = patience / 10 {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		if p.waiting.Load() > 0 {
			return true
		}
	}
}
