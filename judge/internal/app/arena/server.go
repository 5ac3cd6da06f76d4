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
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/app/web"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/page"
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
	// Open is called for each request, so that changes show at once. Where two projects have a problem of one name, the first counts.
	Open   func() ([]Project, error)
	Engine *engine.Engine
	// Selection gives the limits that replace the problems' own.
	Selection  project.Selection
	TimeFactor float64
	Token      string
	// Host is the name that the server listens on. Addresses and localhost are always accepted.
	Host string

	// Language is the one in which the page starts, or "".
	Language string
	// Receives says that problems may arrive from Competitive Companion.
	Receives bool

	queue queue
	news  news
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
	routes.HandleFunc("GET /api/problems", s.listProblems)
	routes.HandleFunc("GET /api/news", s.sendNews)
	routes.Handle("GET /attachment", download(s.sendAttachment))
	routes.Handle("GET /api/input", download(s.sendInput))
	routes.Handle("GET /api/draft", s.answer(showDraft))
	routes.Handle("GET /api/replaced", s.answer(listReplaced))
	routes.HandleFunc("PUT /api/draft", s.saveDraft)
	routes.Handle("GET /api/problem", s.answer(s.showProblem))
	routes.Handle("GET /api/case", s.answer(s.showCase))
	routes.Handle("GET /api/submissions", s.answer(listSubmissions))
	routes.Handle("GET /api/submission", s.answer(s.showSubmission))
	routes.HandleFunc("POST /api/judge", s.judge)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff",
			"Referrer-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		// A form or a link cannot set a header, so only the page and its pictures, which change nothing, take the token from their URL.
		token := web.Bearer(r)
		if r.URL.Path == "/" || r.URL.Path == "/attachment" {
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
	isListenedOn := host != "" && strings.EqualFold(host, listening)
	return notAddress == nil || strings.EqualFold(host, "localhost") || isListenedOn
}

// projectOf finds the project that has a problem. For no name, that is the first.
func (s *Server) projectOf(problem string) (Project, error) {
	projects, err := s.Open()
	if err != nil {
		return Project{}, err
	}
	for _, served := range projects {
		if slices.Contains(project.Names(served.Problems), problem) {
			return served, nil
		}
	}
	if problem != "" {
		_, err = projects[0].Problem(problem)
	}
	return projects[0], err
}

// answer serves what a function says of the project that has the request's problem.
func (s *Server) answer(get func(Project, url.Values) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served, err := s.projectOf(r.URL.Query().Get("problem"))
		var value any
		if err == nil {
			value, err = get(served, r.URL.Query())
		}
		respond(w, value, err)
	})
}

// respond sends a value as JSON, or an error as text.
func respond(w http.ResponseWriter, value any, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(value)
}

// download serves what a function writes, or the error that it returns before it has written anything.
func download(send func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := send(w, r); err != nil {
			respond(w, nil, err)
		}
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
