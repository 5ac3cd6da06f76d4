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
		if l.runAlone(brief(), mustNotRun) == nil {
			t.Error("runAlone did not give up")
		}
	})
	l.runAlone(t.Context(), func() {
		if _, err := l.runShared(brief(), mustNotRun); err == nil {
			t.Error("runShared did not give up")
		}
	})
}
