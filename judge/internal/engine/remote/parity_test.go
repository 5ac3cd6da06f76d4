package remote

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtin(t *testing.T, name string) *model.Language {
	for _, l := range language.Builtin() {
		if l.Name == name {
			return l
		}
	}
	t.Fatalf("no language is called %s", name)
	return nil
}

func startServer(t *testing.T) Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	server := exec.CommandContext(t.Context(), "nats-server", "-a", "127.0.0.1", "-p", strconv.Itoa(address.Port), "-js", "-sd", t.TempDir())
	must(t, server.Start())
	t.Cleanup(func() { server.Wait() })
	for range 1000 {
		if connection, err := net.Dial("tcp", address.String()); err == nil {
			connection.Close()
			return Server{URL: address.String()}
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("nats-server did not start")
	return Server{}
}

func newEngine(t *testing.T, remote engine.Site) *engine.Engine {
	e, err := engine.New(engine.Config{Jobs: 1, NoCache: true, Site: remote})
	must(t, err)
	t.Cleanup(e.Close)
	return e
}

func TestLocalAndRemoteOutcomesAgree(t *testing.T) {
	judgetest.Needs(t, "nats-server", "python3")
	server := startServer(t)
	project := &model.Project{Dir: t.TempDir()}
	python := builtin(t, "python")
	host := Host{Info: result.Worker{Name: "w", Slots: 1}, Project: project, Engine: newEngine(t, nil), Log: func(string) {}}
	host.Languages = []*model.Language{python}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- Work(ctx, server, host) }()
	defer func() {
		stop()
		must(t, <-stopped)
	}()
	local := newEngine(t, nil)
	coordinator, err := Coordinate(ctx, Config{Server: server, Wait: time.Minute, Cache: local.Cache(), Tell: func(string) {}})
	must(t, err)
	defer coordinator.Close()
	remote := newEngine(t, coordinator)

	const echo = "import sys\nprint(input(), *sys.argv[1:])\nprint('log', file=sys.stderr)\n"
	const method = "class A:\n    def delete(self):\n        return 7\n"
	checker := &model.Jury{Source: model.SourceOfText("check", python, "import sys\nsys.exit(sys.argv[4:] != ['ok'])\n")}
	checker.Convention = result.Testlib
	checker.Args = []string{"ok"}
	checked := model.Problem{CustomChecker: checker}
	class := model.Problem{Kind: model.ClassOf(&model.Signature{Class: "A", Method: "delete"})}
	input := model.Bytes("a\n")
	for _, test := range []struct {
		name    string
		problem model.Problem
		source  string
		c       model.Case
		verdict result.Verdict
		stdout  string
	}{
		{"Args", model.Problem{}, echo, model.Case{Input: input, Answer: model.Bytes("a b\n"), Args: []string{"b"}}, result.AC, "a b\n"},
		{"no answer", model.Problem{}, echo, model.Case{Input: input}, result.AC, "a\n"},
		{"empty answer", model.Problem{}, echo, model.Case{Input: input, Answer: model.Bytes("")}, result.WA, "a\n"},
		{"no CheckerArgs", checked, echo, model.Case{Input: input}, result.AC, "a\n"},
		{"CheckerArgs", checked, echo, model.Case{Input: input, CheckerArgs: []string{"no"}}, result.WA, "a\n"},
		{"empty CheckerArgs", checked, echo, model.Case{Input: input, CheckerArgs: []string{}}, result.WA, "a\n"},
		{"a C++ keyword as the method", class, method, model.Case{Input: model.Bytes("")}, result.AC, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.problem.Project = project
			test.problem.Limits = model.DefaultLimits
			source := model.SourceOfText("main", python, test.source)
			limits := model.DefaultLimits
			limits.Wall = time.Minute
			outcomeOn := func(e *engine.Engine) grade.Outcome {
				job, err := e.Build(ctx, build.Request{Problem: &test.problem, Limits: limits, Source: &source})
				defer job.Release()
				must(t, err)
				job.KeepsOutput = true
				o, err := e.Grade(ctx, job, test.c)
				must(t, err)
				printedOther := o.Output != nil && test.stdout != "" && o.Output.Stdout != test.stdout
				if o.Verdict != test.verdict || o.Output == nil || printedOther {
					t.Fatalf("got %+v with the output %+v, want %s with %q", o, o.Output, test.verdict, test.stdout)
				}
				// Measurements, and where they were made, may differ.
				o.CPUMS, o.WallMS, o.MemoryKiB, o.MemoryIsBound = 0, 0, 0, false
				o.Worker, o.Toolchain = "", ""
				return o
			}
			if here, there := outcomeOn(local), outcomeOn(remote); !reflect.DeepEqual(here, there) {
				t.Errorf("local:  %+v %+v\nremote: %+v %+v", here, here.Detail, there, there.Detail)
			}
		})
	}
}

func TestWorkerRefusesInvalidKinds(t *testing.T) {
	for _, k := range []model.Kind{
		{Name: "unknown"},
		model.ClassOf(&model.Signature{Class: "A;", Method: "f"}),
		model.ClassOf(&model.Signature{Class: "A", Method: "f()"}),
		model.ClassOf(&model.Signature{Class: "A", Method: "f", Params: []model.Param{{Name: "a b"}}}),
		model.ClassOf(&model.Signature{Class: "A", Method: "f", Params: []model.Param{{Name: "a"}, {Name: "a"}}}),
		model.ClassOf(&model.Signature{Class: "A", Method: "f", Returns: model.Type{Scalar: model.Letter}}),
		model.ClassOf(&model.Signature{Class: "A", Method: "f", Returns: model.Type{Scalar: model.TreeNode}}),
		model.ClassOf(&model.Signature{Class: "A", Method: "f", Void: true}),
		model.ClassOf(&model.Signature{Class: "A", Method: "f", Returns: model.Type{Depth: maxArrayDepth + 1}}),
	} {
		if cmp.Or(validateKind(k, builtin(t, "python")), model.Complete(&model.Problem{Kind: k})) == nil {
			t.Errorf("%+v was accepted", k)
		}
	}
}

func TestWorkerHasTheRulesOfAManifest(t *testing.T) {
	w := &worker{languages: map[string]*model.Language{"": builtin(t, "python")}}
	program := source{Name: "a.py", Path: "a.py", Limits: model.DefaultLimits.Scaled(1)}
	interactor := &jury{Info: result.JuryInfo{Convention: result.Testlib}, Source: program}
	j := &job{Solution: program, Interactor: interactor, Compare: result.Checker{Tolerance: 1e-6}}
	if _, _, err := w.problemOf(j, nil); !strings.Contains(fmt.Sprint(err), "only a custom checker can follow an interactor") {
		t.Errorf("got %v", err)
	}
}
