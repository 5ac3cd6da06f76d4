package arena

import (
	"net/http"
	"slices"
	"sync"
)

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
