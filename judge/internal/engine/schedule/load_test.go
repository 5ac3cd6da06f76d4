package schedule

import (
	"context"
	"testing"
	"time"

	"golang.org/x/sync/semaphore"
)

func TestWaitingForTheMachineEndsWithTheContext(t *testing.T) {
	l := load{gate: semaphore.NewWeighted(wholeMachine)}
	brief := func() context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}
	mustNotRun := func() { t.Error("work ran beside work that was to be alone") }
	l.runShared(t.Context(), func() {
		if l.runAgain(brief(), mustNotRun) == nil {
			t.Error("runAgain did not give up")
		}
	})
	l.runAgain(t.Context(), func() {
		if _, err := l.runShared(brief(), mustNotRun); err == nil {
			t.Error("runShared did not give up")
		}
	})
}

func TestALoadThatNeverPausesRunsAgainBesideOtherWork(t *testing.T) {
	l := load{gate: semaphore.NewWeighted(wholeMachine), neverPauses: true}
	ran := false
	l.runShared(t.Context(), func() { l.runAgain(t.Context(), func() { ran = true }) })
	if !ran {
		t.Error("the second run did not happen")
	}
}
