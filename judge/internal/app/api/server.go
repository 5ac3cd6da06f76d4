// Package api puts an engine behind HTTP. docs/schema/openapi.yaml describes its routes.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/score"
	"github.com/gavel/gavel/judge/internal/app/web"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// Config is what is fixed for a server's life.
type Config struct {
	Engine *engine.Engine
	// Projects are searched in order for a named problem. The first gives the languages and the grants.
	Projects []*project.Project
	// Set, unless nil, has the tasks of /v1/score in place of the projects.
	Set   *dataset.Set
	Token string
	// Time and Memory, unless 0, are the most that any problem may have.
	Time       time.Duration
	Memory     int64
	TimeFactor float64
	// SharedProcess admits problems whose tests share the solution's process.
	SharedProcess bool
}

const (
	// maxRequests bounds the requests that wait or are being judged.
	maxRequests = 512
	// answerTime bounds how long a client that does not read can keep its place.
	answerTime = 30 * time.Second
)

// A Server judges what is posted to it.
type Server struct {
	config   Config
	terms    *model.Project
	ceiling  model.Limits
	named    namedProblems
	prepared *score.Problems
	// A request has a token in admitted while it is here. Its work waits in the engine's queue.
	admitted chan struct{}
	held     atomic.Int64 // the bytes of their bodies
	judged   chan struct{}
}

// New makes a server. It reads a problem's cases when the first request names it.
func New(config Config) *Server {
	return &Server{
		config:   config,
		terms:    config.Projects[0].Terms(),
		ceiling:  ceiling(config),
		named:    newNamedProblems(config.Projects),
		admitted: make(chan struct{}, maxRequests),
		prepared: score.NewProblems(),
		judged:   make(chan struct{}, 1),
	}
}

// Handler routes requests. No answer repeats a request's path, which may hold the token.
func (s *Server) Handler() http.Handler {
	routes := http.NewServeMux()
	route := func(method, path string, handler http.HandlerFunc) {
		routes.HandleFunc(method+" "+path, handler)
		routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", method)
			refuse(w, r, http.StatusMethodNotAllowed, fmt.Errorf("this route takes only %s", method))
		})
	}
	route("GET", "/health", s.health)
	route("POST", "/v1/judge", s.queued(web.Bearer, web.MaxBody, s.judge))
	route("POST", "/v1/score", s.queued(web.Bearer, dataset.MaxSampleBytes, s.score))
	route("POST", "/{token}/run_code", s.queued(func(r *http.Request) string { return r.PathValue("token") }, web.MaxBody, s.runCode))
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, r, http.StatusNotFound, errors.New("there is no such route; POST to /v1/judge, /v1/score or /TOKEN/run_code"))
	})
	return routes
}

// Precompile prepares the headers that would speed up later requests, until ctx ends.
func (s *Server) Precompile(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.judged:
			s.config.Engine.Precompile(ctx, func(result.Event) {})
		}
	}
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, map[string]any{"status": "ok", "requests": len(s.admitted)})
}

// queued makes a handler that checks the token, reads a body of at most some size, and does some work.
// A *model.FieldError from the work is the client's mistake, and any other error is the server's.
func (s *Server) queued(
	token func(*http.Request) string, most int64, work func(context.Context, []byte) (any, error),
) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !web.SameToken(token(r), s.config.Token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			err := errors.New("the token is missing or wrong; use GAVEL_TOKEN's, or the one that the server printed")
			refuse(w, r, http.StatusUnauthorized, err)
			return
		}
		select {
		case s.admitted <- struct{}{}:
			defer func() { <-s.admitted }()
		default:
			refuseForNow(w, r, fmt.Errorf("%d requests are under way; try again in a moment", maxRequests))
			return
		}
		counted := &countedBody{ReadCloser: r.Body, total: &s.held}
		defer func() { s.held.Add(-counted.own) }()
		body, ok := readBody(w, r, counted, most)
		if !ok {
			return
		}
		value, err := work(r.Context(), body)
		switch _, isClients := errors.AsType[*model.FieldError](err); {
		case r.Context().Err() != nil:
			// A client that has closed only its own half must not take a cancelled request for a success.
			panic(http.ErrAbortHandler)
		case isClients:
			refuse(w, r, http.StatusBadRequest, err)
		case err != nil:
			refuse(w, r, http.StatusInternalServerError, err)
		default:
			answer(w, http.StatusOK, value)
		}
	}
}

func (s *Server) checkIsolation(problem *model.Problem) error {
	if kind.IsIsolated(problem.Kind) || s.config.SharedProcess {
		return nil
	}
	return model.FieldErrorf("problem", "its tests share the solution's process, where a pass can be faked; "+
		"use Python tests without shared_process, or start the server with --shared-process")
}

// run judges one source.
func (s *Server) run(ctx context.Context, problem *model.Problem, source model.Source, options engine.Options) (*result.Result, error) {
	if err := s.checkIsolation(problem); err != nil {
		return nil, err
	}
	defer s.noteJudged()
	problem.Project = s.terms
	options.TimeFactor = s.config.TimeFactor
	return s.config.Engine.Judge(ctx, problem, new(model.ExpectedToPass(source)), options)
}

// noteJudged wakes Precompile.
func (s *Server) noteJudged() {
	select {
	case s.judged <- struct{}{}:
	default:
	}
}

func answer(w http.ResponseWriter, status int, value any) {
	http.NewResponseController(w).SetWriteDeadline(time.Now().Add(answerTime))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	if written, ok := value.(asWritten); ok {
		w.Write(written)
		return
	}
	json.NewEncoder(w).Encode(value)
}

func refuseForNow(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Set("Retry-After", "1")
	refuse(w, r, http.StatusTooManyRequests, err)
}

func refuse(w http.ResponseWriter, r *http.Request, status int, err error) {
	discardBody(w, r)
	refusal := map[string]string{"error": err.Error()}
	if mistake, ok := errors.AsType[*model.FieldError](err); ok && mistake.Field != "" {
		refusal["field"] = mistake.Field
		refusal["error"] = mistake.Field + ": " + err.Error()
	}
	answer(w, status, refusal)
}
