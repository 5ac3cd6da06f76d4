package report

import (
	"sync"
	"time"
)

// DrawPeriod is the time between two drawings of a LiveLine.
const DrawPeriod = 80 * time.Millisecond

const eraseLine = "\r\x1b[K"

// A LiveLine is the line at the foot of a terminal that follows a run. Off a terminal it draws nothing.
type LiveLine struct {
	Screen Screen
	// The mutex is held while the line is described, so it also guards what the line is made from.
	sync.Mutex
	describe func() []Span
	onScreen bool
}

// Follow draws what describe returns again and again, until Stop. It skips a turn if describe returns nothing.
func (l *LiveLine) Follow(describe func() []Span) {
	l.Lock()
	defer l.Unlock()
	l.describe = describe
	go func() {
		ticks := time.Tick(DrawPeriod)
		for following := l.Screen.Width != nil; following; following = l.draw() {
			<-ticks
		}
	}()
}

// draw reports whether the line is still followed.
func (l *LiveLine) draw() bool {
	l.Lock()
	defer l.Unlock()
	if l.describe == nil {
		return false
	}
	if spans := l.describe(); len(spans) > 0 {
		l.Screen.Status(spans...)
		l.onScreen = true
	}
	return true
}

// Say shows what goes on before the run, or with "" erases that.
func (l *LiveLine) Say(status string) {
	l.Lock()
	defer l.Unlock()
	l.Screen.Status(Dim(status))
	l.onScreen = status != ""
}

// WhileHidden erases the line, and calls print before it can be drawn again.
func (l *LiveLine) WhileHidden(print func()) {
	l.Lock()
	defer l.Unlock()
	if l.onScreen {
		l.Screen.Status()
	}
	l.onScreen = false
	print()
}

// Stop erases the line for good.
func (l *LiveLine) Stop() { l.WhileHidden(func() { l.describe = nil }) }
