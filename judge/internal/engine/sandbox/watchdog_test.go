package sandbox

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

// A steady program holds some memory, and uses no CPU.
type steady struct {
	memory int64
	killed chan struct{}
}

func (p steady) wait() (Usage, error) { panic("the watchdog does not wait") }

func (p steady) denials() []Denial { return nil }

func (p steady) sample() sample {
	return sample{memory: p.memory, queued: func() time.Duration { return 0 }}
}

// kill also ends the watchdog, which would otherwise outlive its test.
func (p steady) kill() {
	close(p.killed)
	runtime.Goexit()
}

const noJudge = socket(-1)

var roomy = Limits{CPU: time.Minute, Wall: time.Minute, Memory: 1 << 30, Processes: 1}

// lifetime is how long a program lasts, on the test's own clock.
func lifetime(w *watchdog, limits Limits, memory int64) time.Duration {
	start := time.Now()
	program := steady{memory, make(chan struct{})}
	w.watch(program, &Spec{Limits: limits}, start)
	<-program.killed
	return time.Since(start)
}

// Nothing checks the wall limit after a run, so a late sample lets a program pass.
func TestWatchdogSamplesOftenNearTheWallLimit(t *testing.T) {
	limits := roomy
	for limits.Wall = 100 * time.Millisecond; limits.Wall < 130*time.Millisecond; limits.Wall += time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			if got := lifetime(newWatchdog(noJudge), limits, 0); got <= limits.Wall || got > limits.Wall+closePeriod {
				t.Errorf("stopped after %v, with a wall limit of %v", got, limits.Wall)
			}
		})
	}
}

func TestWatchdogForgetsTheLimitsOfTheLastProgram(t *testing.T) {
	small, several := roomy, roomy
	small.Memory = 16 << 20
	several.Processes = 4
	for _, limits := range []Limits{small, several} {
		for last := time.Millisecond; last < 3*farPeriod; last += time.Millisecond {
			synctest.Test(t, func(t *testing.T) {
				w := newWatchdog(noJudge)
				w.watch(steady{}, &Spec{Limits: roomy}, time.Now())
				time.Sleep(last)
				w.release(&Usage{})
				if got := lifetime(w, limits, limits.Memory+1); got > 2*closePeriod {
					t.Errorf("%+v, after a run of %v: first looked at after %v", limits, last, got)
				}
			})
		}
	}
}
