package arena

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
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

// A notice tells the page what became of a problem that Competitive Companion sent.
type notice struct {
	Number  int    `json:"number"`
	Message string `json:"message"`
	Refused bool   `json:"refused"`
}

// news holds the latest notices, for which the page polls.
type news struct {
	mu      sync.Mutex
	count   int
	notices []notice
}

// Announce shows a message on every open page.
func (s *Server) Announce(message string, refused bool) {
	const most = 30 // a whole contest
	s.news.mu.Lock()
	defer s.news.mu.Unlock()
	s.news.count++
	s.news.notices = append(s.news.notices, notice{s.news.count, message, refused})
	s.news.notices = s.news.notices[max(0, len(s.news.notices)-most):]
}

func (s *Server) sendNews(w http.ResponseWriter, _ *http.Request) {
	s.news.mu.Lock()
	notices := slices.Clone(s.news.notices)
	s.news.mu.Unlock()
	respond(w, map[string]any{"receives": s.Receives, "notices": notices}, nil)
}
