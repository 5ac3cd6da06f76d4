package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/api"
	"github.com/gavel/gavel/judge/internal/app/web"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

const token, judgePath, runPath = "sesame", "/v1/judge", "/sesame/run_code"

type object = map[string]any

type service struct {
	*judgetest.Project
	handler http.Handler
}

func newService(t *testing.T) service {
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": judgetest.Shell + `problems:
  Double: {limits: {time: 9s, memory: 100MB}, cases: [{input: "1", output: "2"}, {input: "2", output: "4"}, {input: "3", output: "6"}]}
  Lost: {cases: lost}`,
		"lost/1.in": "", "lost/1.out": "",
	})
	config := api.Config{Engine: p.Engine(), Projects: []*project.Project{p.Open()}, Token: token}
	config.Time = 5 * time.Second
	config.Memory = 200 * model.MB
	return service{p, api.New(config).Handler()}
}

func (s service) send(method, path, bearer, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(s.T.Context(), method, path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+bearer)
	response := httptest.NewRecorder()
	s.handler.ServeHTTP(response, request)
	return response
}

// post sends a request in the shell's language, demands success, and reads the answer.
func (s service) post(path string, request object, answer any) {
	s.T.Helper()
	request["language"] = "shell"
	body, _ := json.Marshal(request)
	response := s.send("POST", path, token, string(body))
	if response.Code != http.StatusOK {
		s.T.Fatalf("%s: got %d, %s", body, response.Code, response.Body)
	}
	s.Check(json.Unmarshal(response.Body.Bytes(), answer))
}

func TestRoutesAndTokens(t *testing.T) {
	t.Parallel()
	s := newService(t)
	for _, c := range []struct {
		method, path, bearer string
		status               int
		allow                string
	}{
		{"GET", "/health", "", 200, ""},
		{"POST", "/health", token, 405, "GET"},
		{"GET", judgePath, token, 405, "POST"},
		{"GET", runPath, "", 405, "POST"},
		{"POST", runPath + "/more", "", 404, ""},
		{"POST", judgePath, "", 401, ""},
		{"POST", judgePath, token + "x", 401, ""},
		{"POST", "/wrong/run_code", token, 401, ""},
	} {
		response := s.send(c.method, c.path, c.bearer, "{}")
		if response.Code != c.status || response.Header().Get("Allow") != c.allow {
			t.Errorf("%+v: got %d, with %v", c, response.Code, response.Header())
		}
		if !json.Valid(response.Body.Bytes()) || strings.Contains(response.Body.String(), token) {
			t.Errorf("%+v: the answer is %s", c, response.Body)
		}
	}
}

func TestAMistakeNamesItsField(t *testing.T) {
	t.Parallel()
	s := newService(t)
	const toJudge, toRun = `{"language": "shell", "source": "", `, `{"language": "shell", "code": "", `
	for _, c := range []struct{ path, body, field, mention string }{
		{judgePath, `{"language"`, "", "not JSON"},
		{judgePath, `[]`, "", "not a JSON object"},
		{judgePath, "\"\xff\"", "", "not UTF-8"},
		{judgePath, "\ufeff" + toJudge + `"problem": null}`, "problem", "missing"},
		{judgePath, toJudge + `"problem": 1}`, "problem", "wrong type"},
		{judgePath, toJudge + `"problem": "Doubel"}`, "problem", "Double"},
		{judgePath, toJudge + `"problem": "Double", "failfast": true}`, "failfast", "fail_fast"},
		{judgePath, toJudge + `"problem": "Double", "fail_fast": 1}`, "fail_fast", "true or false"},
		{judgePath, `{"language": "shel", "source": "", "problem": "Double"}`, "language", "shell"},
		{judgePath, toJudge + `"problem": {"cases": [{"input": "", "output": ""}], "limits": {"time": "6s"}}}`, "problem.limits.time", "5 s"},
		{runPath, `{"language": "shell"}`, "code", "missing"},
		{runPath, toRun + `"run_timeout": 0}`, "run_timeout", "millisecond"},
		{runPath, toRun + `"files": {"../a": ""}}`, "files", "inside the working folder"},
		{runPath, toRun + `"files": {"a": "?"}}`, "files", "base64"},
		{runPath, toRun + `"files": {"a": "", "a/b": ""}}`, "files", "both a file and a folder"},
		{runPath, toRun + `"files": {"./solution.sh": ""}}`, "files", "the code itself"},
		{runPath, toRun + `"fetch_files": ["/a"]}`, "fetch_files", "inside the working folder"},
	} {
		response := s.send("POST", c.path, token, c.body)
		var refusal struct{ Error, Field string }
		s.Check(json.Unmarshal(response.Body.Bytes(), &refusal))
		if response.Code != http.StatusBadRequest || refusal.Field != c.field || !strings.Contains(refusal.Error, c.mention) {
			t.Errorf("%s: got %d, %+v; want the field %q and %q", c.body, response.Code, refusal, c.field, c.mention)
		}
	}
}

func TestRefusalsGiveBackTheirPlaces(t *testing.T) {
	t.Parallel()
	s := newService(t)
	huge := strings.Repeat(" ", web.MaxBody+1)
	for range 2 {
		if got := s.send("POST", judgePath, token, huge).Code; got != http.StatusRequestEntityTooLarge {
			t.Errorf("a huge body got %d", got)
		}
	}
	var health struct{ Requests *int }
	s.Check(json.Unmarshal(s.send("GET", "/health", "", "").Body.Bytes(), &health))
	if *health.Requests != 0 {
		t.Errorf("%d requests are still under way", *health.Requests)
	}
}

func TestUnreadableCasesAreTheServersFault(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.Check(os.RemoveAll(s.Path("lost")))
	response := s.send("POST", judgePath, token, `{"language": "shell", "source": "", "problem": "Lost"}`)
	if response.Code != http.StatusInternalServerError || !strings.Contains(response.Body.String(), "the cases of Lost") {
		t.Errorf("got %d, %s", response.Code, response.Body)
	}
}

func TestJudge(t *testing.T) {
	t.Parallel()
	s := newService(t)
	inline := object{"cases": []object{{"input": "5", "output": "10"}}}
	for _, c := range []struct {
		request object
		want    string
	}{
		// The server lowers a limit that is over its own, and raises none.
		{object{"problem": "double", "source": "read n; echo $((2 * n))"}, "AC: AC AC AC in 5000 ms and 100 MB"},
		{object{"problem": "Double", "source": "echo 4"}, "WA: WA AC WA in 5000 ms and 100 MB"},
		{object{"problem": "Double", "source": "echo 4", "fail_fast": true}, "WA: WA SKIP SKIP in 5000 ms and 100 MB"},
		{object{"problem": inline, "source": "echo 10"}, "AC: AC in 2000 ms and 200 MB"},
	} {
		var r result.Result
		s.post(judgePath, c.request, &r)
		got := fmt.Sprintf("%s: %s in %g ms and %d MB", r.Verdict, judgetest.Verdicts(r), r.Limits.TimeMS, r.Limits.MemoryKiB/1024)
		if got != c.want {
			t.Errorf("%v: got %s, want %s", c.request, got, c.want)
		}
	}
}

func TestRunCodeTellsHowTheProgramEnded(t *testing.T) {
	t.Parallel()
	s := newService(t)
	for _, c := range []struct {
		request object
		want    string
	}{
		{object{"code": "read a; echo $a; echo log >&2", "stdin": "é\n", "unknown": 1, "run_timeout": 1e300}, `Success Finished 0 "é\n"`},
		{object{"code": "echo before; exit 3"}, `Failed Finished 3 "before\n"`},
		{object{"code": "kill -TERM $$"}, `Failed Finished -15 ""`},
		{object{"code": "if"}, `Failed Finished 1 ""`},
		{object{"code": "i=0; while [ $i -lt 9000000 ]; do i=$((i + 1)); done", "run_timeout": 0.05}, `Failed TimeLimitExceeded <nil> ""`},
	} {
		var answer struct {
			Status  string
			Compile object `json:"compile_result"`
			Run     object `json:"run_result"`
		}
		s.post(runPath, c.request, &answer)
		got := fmt.Sprintf("%s %v %v %q", answer.Status, answer.Run["status"], answer.Run["return_code"], answer.Run["stdout"])
		if got != c.want || answer.Compile != nil {
			t.Errorf("%v: got %+v, want %s", c.request, answer, c.want)
		}
	}
}

func TestRunCodeTakesAndGivesFiles(t *testing.T) {
	t.Parallel()
	var answer struct{ Files map[string][]byte }
	newService(t).post(runPath, object{
		"code":        "read word < data/in; echo $word$word > out",
		"files":       object{"data/in": []byte("ab\n"), "unset": nil},
		"fetch_files": []string{"out", "data", "unset"},
	}, &answer)
	if len(answer.Files) != 1 || string(answer.Files["out"]) != "abab\n" {
		t.Errorf("got %q, want only out", answer.Files)
	}
}
