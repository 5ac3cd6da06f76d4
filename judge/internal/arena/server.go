// Package arena serves a project's problems to a browser, and judges what is submitted.
package arena

import (
	"context"
	"encoding/json"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/page"
	"github.com/gavel/gavel/judge/internal/project"
	"github.com/gavel/gavel/judge/internal/web"
)

// A Project is the project that is served, as it is now.
type Project struct {
	*project.Project
	Title string
	// Submissions is the folder in which its submissions are kept.
	Submissions string
}

// A Server is the arena's handler.
type Server struct {
	// Open is called for each request, so that changes to the project show at once.
	Open   func() (Project, error)
	Engine *engine.Engine
	// Selection gives the limits that replace the problems' own.
	Selection  project.Selection
	TimeFactor float64
	Token      string
	// Host is the name that the server listens on. Addresses and localhost are always accepted.
	Host string

	queue queue
}

// Handler routes the requests that pass the guards.
func (s *Server) Handler() http.Handler {
	s.queue = newQueue()
	html, policy := page.Arena()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		w.Write(html)
	})
	routes.Handle("GET /api/problems", s.answer(s.listProblems))
	routes.Handle("GET /api/problem", s.answer(s.showProblem))
	routes.Handle("GET /api/case", s.answer(s.showCase))
	routes.Handle("GET /api/submissions", s.answer(listSubmissions))
	routes.Handle("GET /api/submission", s.answer(showSubmission))
	routes.HandleFunc("POST /api/judge", s.judge)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff",
			"Referrer-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		// Only the page takes the token from its URL. A form or a link cannot set a header.
		token := web.Bearer(r)
		if r.URL.Path == "/" {
			token = r.URL.Query().Get("token")
		}
		switch origin := r.Header.Get("Origin"); {
		case !isOwnHost(r.Host, s.Host):
			http.Error(w, "this server does not go by that name; open the address that gavel serve printed", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "other pages cannot use this server", http.StatusForbidden)
		case !web.SameToken(token, s.Token):
			http.Error(w, "the token is missing, or is that of an earlier server; open the address that gavel serve printed",
				http.StatusUnauthorized)
		default:
			routes.ServeHTTP(w, r)
		}
	})
}

// isOwnHost refuses a name that another site could have pointed at this machine.
func isOwnHost(header, listening string) bool {
	host := (&url.URL{Host: header}).Hostname()
	_, notAddress := netip.ParseAddr(host)
	return notAddress == nil || strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, listening)
}

// answer serves a value as JSON, or an error as text.
func (s *Server) answer(get func(Project, url.Values) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served, err := s.Open()
		var value any
		if err == nil {
			value, err = get(served, r.URL.Query())
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(value)
	})
}

// readBody has answered the request if it returns false.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		http.Error(w, "the body must be application/json", http.StatusUnsupportedMediaType)
		return nil, false
	}
	body, err := web.ReadBody(w, r)
	if err != nil {
		http.Error(w, "the request is incomplete, or larger than "+model.FormatSize(web.MaxBody), http.StatusRequestEntityTooLarge)
	}
	return body, err == nil
}

// Serve answers on a listener until ctx ends, and returns when its requests have.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	return web.Serve(ctx, listener, handler, web.Cancel)
}
