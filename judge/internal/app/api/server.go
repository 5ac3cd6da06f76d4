// Package api puts an engine behind HTTP. docs/schema/openapi.yaml describes its routes.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/web"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// Config is what is fixed for a server's life.
type Config struct {
	Engine *engine.Engine
	// Projects are searched in order for a named problem. The first gives the languages and the grants.
	Projects []*project.Project
	Token    string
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
	// A body up to smallBody is read before its request waits, since only then is a hang-up noticed.
	// A larger one stays with the client until its turn, which bounds the server's memory.
	smallBody = 128 * model.KB
	// answerTime bounds how long a client that does not read can keep its turn.
	answerTime = 30 * time.Second
)

// A Server judges what is posted to it.
type Server struct {
	config  Config
	terms   *model.Project
	ceiling model.Limits
	named   namedProblems
	// A request has a token in admitted while it is here, and one in turns while it is parsed, judged and answered.
	admitted, turns chan struct{}
	judged          chan struct{}
}

// New makes a server. It reads a problem's cases when the first request names it.
func New(config Config) *Server {
	return &Server{
		config:   config,
		terms:    config.Projects[0].Terms(),
		ceiling:  ceiling(config),
		named:    newNamedProblems(config.Projects),
		admitted: make(chan struct{}, maxRequests),
		// With two turns for each job, the next request is ready when a slot comes free.
		turns:  make(chan struct{}, 2*config.Engine.Jobs(model.DefaultLimits.Memory)),
		judged: make(chan struct{}, 1),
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
	route("POST", "/v1/judge", s.queued(web.Bearer, s.judge))
	route("POST", "/{token}/run_code", s.queued(func(r *http.Request) string { return r.PathValue("token") }, s.runCode))
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, r, http.StatusNotFound, errors.New("there is no such route; use POST /v1/judge, POST /TOKEN/run_code or GET /health"))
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

// queued makes a handler that checks the token, and does some work in the request's turn.
// A *model.FieldError from the work is the client's mistake, and any other error is the server's.
func (s *Server) queued(token func(*http.Request) string, work func(context.Context, []byte) (any, error)) http.HandlerFunc {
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
			w.Header().Set("Retry-After", "1")
			refuse(w, r, http.StatusTooManyRequests, fmt.Errorf("%d requests are under way; try again in a moment", maxRequests))
			return
		}
		body, ok := s.readInTurn(w, r)
		if !ok {
			return
		}
		defer func() { <-s.turns }()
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

// readInTurn returns a request's body, and has taken a turn for it. If it returns false, it has refused the request instead.
func (s *Server) readInTurn(w http.ResponseWriter, r *http.Request) (body []byte, ok bool) {
	if r.ContentLength >= 0 && r.ContentLength <= smallBody {
		if body, ok = readBody(w, r); ok {
			s.takeTurn(r.Context())
		}
		return body, ok
	}
	s.takeTurn(r.Context())
	if body, ok = readBody(w, r); !ok {
		<-s.turns
	}
	return body, ok
}

// takeTurn ends the handler if the client hangs up first.
func (s *Server) takeTurn(ctx context.Context) {
	select {
	case s.turns <- struct{}{}:
	case <-ctx.Done():
		panic(http.ErrAbortHandler)
	}
}

// run is the server's only call of the engine's Judge.
func (s *Server) run(ctx context.Context, problem *model.Problem, source model.Source, options engine.Options) (*result.Result, error) {
	if !kind.IsIsolated(problem.Kind) && !s.config.SharedProcess {
		return nil, model.FieldErrorf("problem", "its tests share the solution's process, where a pass can be faked; "+
			"use Python tests without shared_process, or start the server with --shared-process")
	}
	problem.Project = s.terms
	options.TimeFactor = s.config.TimeFactor
	solution := model.ExpectedToPass(source)
	r, err := s.config.Engine.Judge(ctx, problem, &solution, options)
	select {
	case s.judged <- struct{}{}:
	default:
	}
	return r, err
}

func answer(w http.ResponseWriter, status int, value any) {
	http.NewResponseController(w).SetWriteDeadline(time.Now().Add(answerTime))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(value)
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
