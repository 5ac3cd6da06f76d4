package api

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"syscall"
	"time"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// maxRunOutput is lower than a problem's limit on output, because run_code holds the output in memory.
const maxRunOutput = 8 * model.MB

// A runRequest is the body of SandboxFusion's run_code.
type runRequest struct {
	code, language, stdin      string
	compileTimeout, runTimeout float64
	memoryMB                   float64
	files                      map[string]*string
	fetchFiles                 []string
}

type runAnswer struct {
	Status        string            `json:"status"`
	Message       string            `json:"message"`
	CompileResult *commandResult    `json:"compile_result"`
	RunResult     *commandResult    `json:"run_result"`
	Files         map[string][]byte `json:"files"`
}

type commandResult struct {
	Status        string   `json:"status"`
	ExecutionTime *float64 `json:"execution_time"`
	ReturnCode    *int     `json:"return_code"`
	Stdout        string   `json:"stdout"`
	Stderr        string   `json:"stderr"`
}

// runCode is POST /TOKEN/run_code. It judges the code on one case that any output passes.
func (s *Server) runCode(ctx context.Context, body []byte) (any, error) {
	request := runRequest{compileTimeout: 10, runTimeout: 10, memoryMB: -1}
	err := decode(body, false, map[string]field{
		"code":            {&request.code, "the program's text", true},
		"language":        {&request.language, `a name such as "python"`, true},
		"stdin":           {&request.stdin, "a string", false},
		"compile_timeout": {&request.compileTimeout, "a number of seconds", false},
		"run_timeout":     {&request.runTimeout, "a number of seconds", false},
		"memory_limit_MB": {&request.memoryMB, "a number of megabytes, or -1", false},
		"files":           {&request.files, "an object from paths to base64", false},
		"fetch_files":     {&request.fetchFiles, "a list of paths", false},
	})
	if err != nil {
		return nil, err
	}
	switch request.language {
	case "nodejs":
		request.language = "javascript"
	case "pytest":
		request.wrapInPytest()
	}
	language, err := s.language(request.language)
	if err != nil {
		return nil, model.InField("language", err)
	}
	limits, err := request.limits(s.ceiling)
	if err != nil {
		return nil, err
	}
	problem := &model.Problem{
		Name: "run_code", Kind: model.Kind{BuiltPlainly: true}, Limits: limits, Checker: result.Checker{Compare: result.Tokens},
		Cases: []model.Case{{Name: "stdin", Input: model.Text(request.stdin)}},
	}
	source := model.SourceOfText("solution", language, request.code)
	folder, err := newFolder(request.files, request.fetchFiles)
	if err == nil {
		err = folder.addTo(problem, &source)
	}
	if err != nil {
		return nil, err
	}
	r, err := s.run(ctx, problem, source, engine.Options{KeepOutput: true})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	answer := asRunAnswer(r, language)
	answer.Files = folder.fetched
	return answer, nil
}

// limits lowers what is over the server's limits. It cannot refuse that, since clients send their defaults unasked.
func (r *runRequest) limits(most model.Limits) (model.Limits, error) {
	limits := most
	if r.runTimeout < 0.001 {
		return limits, model.FieldErrorf("run_timeout", "it is less than a millisecond; give a number of seconds")
	}
	if r.compileTimeout < 0.001 {
		return limits, model.FieldErrorf("compile_timeout", "it is less than a millisecond; give a number of seconds")
	}
	duration := func(seconds float64, most time.Duration) time.Duration {
		return time.Duration(min(seconds, most.Seconds()) * float64(time.Second))
	}
	limits.Time = duration(r.runTimeout, most.Time)
	// A busy loop must reach its CPU limit first. At the wall limit it would be run again.
	limits.Wall = limits.Time * 3 / 2
	limits.Compile = duration(r.compileTimeout, most.Compile)
	limits.Output = maxRunOutput
	if r.memoryMB > 0 {
		limits.Memory = int64(min(max(r.memoryMB, 1)*model.MB, float64(most.Memory)))
	}
	return limits, nil
}

func asRunAnswer(r *result.Result, language *model.Language) runAnswer {
	compiled := &commandResult{Status: "Finished", ReturnCode: new(0), Stderr: r.CompilerOutput}
	answer := runAnswer{Status: "Failed", Message: r.Message}
	// An interpreter only checks the syntax beforehand. SandboxFusion reports such an error as the run's.
	interpreted := len(language.Compile) == 0 || language.Compile[0] == language.Run[0]
	if !interpreted {
		answer.CompileResult = compiled
	}
	if r.Verdict == result.CE {
		compiled.ReturnCode = new(1)
		compiled.Stderr = cmp.Or(compiled.Stderr, r.Message)
		if r.Reason == result.CompileTimeout {
			compiled.Status = "TimeLimitExceeded"
			compiled.ReturnCode = nil
		}
		if interpreted {
			compiled.ExecutionTime = new(0.0)
			answer.RunResult = compiled
		}
		return answer
	}
	if len(r.Cases) == 0 {
		return runAnswer{Status: "SandboxError", Message: r.Message}
	}
	run := r.Cases[0]
	if run.Verdict == result.JE || run.Output == nil {
		return runAnswer{Status: "SandboxError", Message: run.Message}
	}
	answer.Message = run.Message
	answer.RunResult = asCommandResult(run)
	if run.Verdict == result.AC {
		answer.Status = "Success"
	}
	return answer
}

func asCommandResult(run result.CaseResult) *commandResult {
	outcome := &commandResult{Status: "Finished", ExecutionTime: new(run.WallMS / 1000), Stdout: run.Output.Stdout, Stderr: run.Output.Stderr}
	switch {
	case run.Verdict == result.TLE:
		outcome.Status = "TimeLimitExceeded"
	case run.Output.Signal != "":
		outcome.ReturnCode = new(-int(unix.SignalNum(run.Output.Signal)))
	case run.Verdict != result.AC && run.Output.ExitCode == 0:
		// It passed a limit, but ended before it could be stopped. Clients go by the code alone.
		outcome.ReturnCode = new(-int(syscall.SIGKILL))
	default:
		outcome.ReturnCode = new(run.Output.ExitCode)
	}
	return outcome
}

// wrapInPytest makes the code a file of tests, and the program a call of pytest on it.
func (r *runRequest) wrapInPytest() {
	const file = "test_solution.py"
	if r.files == nil {
		r.files = map[string]*string{}
	}
	r.files[file] = new(base64.StdEncoding.EncodeToString([]byte(r.code)))
	r.language = "python"
	r.code = fmt.Sprintf(language.PytestRunner, file)
}
