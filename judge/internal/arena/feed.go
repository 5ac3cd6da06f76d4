package arena

import (
	"bytes"
	"encoding/json"
	"net/http"
	"sync"
	"time"
)

// A feed sends progress messages as lines of JSON. Sending never waits for the browser, which
// would hold up the run, and so its measurements.
type feed struct {
	mu      sync.Mutex
	pending bytes.Buffer
	stop    chan struct{}
	stopped sync.WaitGroup
}

// startFeed calls abandon if the browser stops reading.
func startFeed(w http.ResponseWriter, abandon func()) *feed {
	w.Header().Set("Content-Type", "application/x-ndjson")
	f := &feed{stop: make(chan struct{})}
	control := http.NewResponseController(w)
	f.stopped.Go(func() {
		defer control.SetWriteDeadline(time.Time{})
		for last := false; !last; {
			select {
			case <-f.stop:
				last = true
			case <-time.After(30 * time.Millisecond):
			}
			f.mu.Lock()
			lines := f.pending.Bytes()
			f.pending = bytes.Buffer{}
			f.mu.Unlock()
			control.SetWriteDeadline(time.Now().Add(30 * time.Second))
			if _, err := w.Write(lines); err != nil || control.Flush() != nil {
				abandon()
			}
		}
	})
	return f
}

func (f *feed) send(n progressMessage) {
	f.mu.Lock()
	defer f.mu.Unlock()
	json.NewEncoder(&f.pending).Encode(n)
}

func (f *feed) close() {
	close(f.stop)
	f.stopped.Wait()
}
