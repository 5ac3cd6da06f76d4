package cli_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

const apiToken = "a-token-for-tests"

type jsonObject = map[string]any

// An apiServer is a running `gavel serve --api`. Every exchange with it is held to the OpenAPI file.
type apiServer struct {
	*judgetest.Process
	t       *testing.T
	project *judgetest.Project
	address string
	openAPI jsonObject
}

func startAPI(t *testing.T, files judgetest.Files, flags ...string) *apiServer {
	t.Helper()
	s := &apiServer{t: t, project: judgetest.NewProject(t, files, "python3")}
	argv := []string{"env", "GAVEL_TOKEN=" + apiToken, "gavel", "serve", "--api", "--listen", "127.0.0.1:0", "--sandbox", "auto"}
	s.Process = s.project.Start(append(argv, flags...)...)
	s.Says("serving the API")
	s.address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(s.String())
	description, err := os.ReadFile("../../docs/schema/openapi.yaml")
	s.project.Check(err)
	s.project.Check(yaml.Unmarshal(description, &s.openAPI))
	return s
}

// valueAt follows keys into JSON, and takes the first item of any list on the way.
func valueAt(value any, keys ...string) any {
	for _, key := range keys {
		if list, ok := value.([]any); ok && len(list) > 0 {
			value = list[0]
		}
		holder, _ := value.(jsonObject)
		value = holder[key]
	}
	return value
}

// conforms validates a value against a request or a response of the OpenAPI file.
func (s *apiServer) conforms(described, value any) error {
	reference, ok := valueAt(described, "content", "application/json", "schema", "$ref").(string)
	if !ok {
		return fmt.Errorf("the OpenAPI file does not describe it")
	}
	document, _ := json.Marshal(jsonObject{"$ref": reference, "$defs": valueAt(s.openAPI, "components", "schemas")})
	parse := func(document []byte) (*jsonschema.Schema, error) {
		// The library reads all the files as one draft, whose name for definitions is $defs.
		names := strings.NewReplacer("#/components/schemas/", "#/$defs/", "#/definitions/", "#/$defs/", `"definitions"`, `"$defs"`)
		var schema jsonschema.Schema
		err := json.Unmarshal([]byte(names.Replace(string(document))), &schema)
		schema.Schema = ""
		return &schema, err
	}
	load := func(uri *url.URL) (*jsonschema.Schema, error) {
		document, err := os.ReadFile("../../docs/schema/" + path.Base(uri.Path))
		if err != nil {
			return nil, err
		}
		return parse(document)
	}
	schema, err := parse(document)
	if err != nil {
		return err
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{BaseURI: "file:///openapi.yaml", Loader: load})
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

// call sends a body, as it is if it is a string. route is as the OpenAPI file writes it.
func (s *apiServer) call(method, route, token string, body any) (int, jsonObject) {
	s.t.Helper()
	sent, _ := json.Marshal(body)
	if written, ok := body.(string); ok {
		sent = []byte(written)
	}
	request, _ := http.NewRequest(method, "http://"+s.address+strings.Replace(route, "{token}", token, 1), bytes.NewReader(sent))
	if strings.HasPrefix(route, "/v1/") {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	s.project.Check(err)
	defer response.Body.Close()
	var answer, asked jsonObject
	s.project.Check(json.NewDecoder(response.Body).Decode(&answer))
	operation := valueAt(s.openAPI, "paths", route, strings.ToLower(method))
	if err := s.conforms(valueAt(operation, "responses", fmt.Sprint(response.StatusCode)), answer); err != nil {
		s.t.Errorf("%s answered %d %v: %v", route, response.StatusCode, answer, err)
	}
	if response.StatusCode == http.StatusOK && json.Unmarshal(sent, &asked) == nil {
		if err := s.conforms(valueAt(operation, "requestBody"), asked); err != nil {
			s.t.Errorf("%s took %s: %v", route, sent, err)
		}
	}
	if response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") == "" {
		s.t.Error("429 came without Retry-After")
	}
	return response.StatusCode, answer
}

func (s *apiServer) judge(source, problem string) (int, jsonObject) {
	s.t.Helper()
	return s.call("POST", "/v1/judge", apiToken, jsonObject{"language": "python", "source": source, "problem": json.RawMessage(problem)})
}

// expectRun holds the answer of run_code to some values, whose keys are paths with dots.
func (s *apiServer) expectRun(request, want jsonObject) {
	s.t.Helper()
	request["language"] = cmp.Or(request["language"], any("python"))
	_, answer := s.call("POST", "/{token}/run_code", apiToken, request)
	for key, value := range want {
		if got := valueAt(answer, strings.Split(key, ".")...); fmt.Sprint(got) != fmt.Sprint(value) {
			s.t.Errorf("%v: %s is %v, want %v, in %v", request, key, got, value, answer)
		}
	}
}

// begin posts to /v1/judge, and leaves the answer unread.
func (s *apiServer) begin(body string) net.Conn {
	s.t.Helper()
	connection, err := net.Dial("tcp", s.address)
	s.project.Check(err)
	s.t.Cleanup(func() { connection.Close() })
	fmt.Fprintf(connection, "POST /v1/judge HTTP/1.1\r\nHost: gavel\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		apiToken, len(body), body)
	return connection
}

func (s *apiServer) awaitRequests(count float64) {
	s.t.Helper()
	s.Until(fmt.Sprint(count, " requests under way"), func() bool {
		_, health := s.call("GET", "/health", "", "")
		return health["requests"] == count
	})
}

func TestAPIJudges(t *testing.T) {
	t.Parallel()
	s := startAPI(t, judgetest.Files{
		"judge.yaml": "problems: {Sum: {cases: sum.jsonl, limits: {time: 9s}}, Broken: {cases: broken.jsonl}}",
		"sum.jsonl":  `{"input": "1 2", "output": "3"}`, "broken.jsonl": "{",
	}, "--time", "5s")
	const sum, method = "print(sum(map(int, input().split())))", "class Solution:\n    def twice(self, x): return 2 * x"
	const odd = `{"icpc": "import sys\nsys.exit(42 if int(input()) % 2 else 43)", "language": "python"}`
	for _, c := range []struct{ source, problem, want string }{
		{sum, `"Sum"`, "AC"},
		{"def (", `"Balance"`, "CE"},
		{sum, `{"limits": {"time": "1s"}, "cases": [{"input": "1 2\n", "output": "4\n"}]}`, "WA"},
		{"print(input())", `{"checker": "exact", "cases": [{"input": "\ud83d\ude00 \/", "output": "😀 /\n"}]}`, "AC"},
		{"print(1.01)", `{"checker": {"tolerance": 0.1}, "cases": {"input": "", "output": 1}}`, "AC"},
		{method, `{"signature": "long twice(long x)", "cases": [{"args": [9007199254740993], "expected": 18014398509481986}]}`, "AC"},
		{"def root(x): return math.isqrt(x)", `{"prefix": "import math\n", "tests": "assert root(9) == 3"}`, "AC"},
		{"def root(x): return x", `{"tests": "assert root(9) == 3"}`, "WA"},
		{"print(3)", `{"checker": ` + odd + `, "cases": [{"input": ""}]}`, "AC"},
		{"print(4)", `{"checker": ` + odd + `, "cases": [{"input": ""}]}`, "WA"},
		{sum, `{"groups": {"all": {"cases": "a", "points": 7}}, "cases": [{"name": "a", "input": "1", "output": "1"}]}`, "AC"},
	} {
		if _, result := s.judge(c.source, c.problem); result["verdict"] != c.want {
			t.Errorf("%s: want %s, got %v", c.problem, c.want, result)
		}
	}
	s.project.WriteFile("sum.jsonl", "no longer read")
	if _, result := s.judge(sum, `"Sum"`); result["verdict"] != "AC" || valueAt(result, "limits", "time_ms") != 5000.0 {
		t.Errorf("want AC within 5 s, got %v", result)
	}
	if status, answer := s.judge(sum, `"Broken"`); status != http.StatusInternalServerError {
		t.Errorf("a broken problem got %d %v", status, answer)
	}
	_, result := s.call("POST", "/v1/judge", apiToken, `{"language": "python", "source": "print(0)", "fail_fast": true,
		"problem": {"cases": [{"input": "1", "output": "1"}, {"input": "2", "output": "0"}]}}`)
	if result["verdict"] != "WA" || strings.Contains(fmt.Sprint(result["cases"]), "verdict:AC") {
		t.Errorf("fail_fast gave %v", result)
	}
}

func TestAPIRefuses(t *testing.T) {
	t.Parallel()
	s := startAPI(t, judgetest.Files{"cases.jsonl": `{"input": "", "output": ""}`, "check.py": "pass"}, "--memory", "300MB")
	const cases = `"cases": [{"input": "", "output": ""}]`
	refused := map[string]string{
		`"Nowhere"`: "problem", `7`: "problem", `null`: "problem", `{}`: "problem",
		`{"cases": "cases.jsonl"}`:                               "problem.cases",
		`{"cases": [["cases.jsonl"]]}`:                           "problem.cases[0][0]",
		`{"cases": [{"path": "cases.jsonl"}]}`:                   "problem.cases[0].path",
		`{"cases": [{"input": "", "output": ""}, {"input": 1}]}`: "problem.cases[1]",
		`{"tests": "check.py"}`:                                  "problem.tests",
		`{"tests": ["check.py"]}`:                                "problem.tests",
		`{"checker": {"icpc": "check.py"}, ` + cases + `}`:       "problem.checker.icpc",
		`{"interactor": {"entry": "a"}, ` + cases + `}`:          "problem.interactor.entry",
		`{"limits": {"time": "soon"}, ` + cases + `}`:            "problem.limits.time",
		`{` + cases + `, ` + cases + `}`:                         "problem.cases",
	}
	refused[`{"checker": {"icpc": "#!/bin/sh\n", "language": "executable"}, `+cases+`}`] = "problem.checker.language"
	refused[`{"class": `+strings.Repeat("[", 100)+strings.Repeat("]", 100)+`}`] = "problem"
	for key := range strings.FieldsSeq("statement solutions grader generator validator reference files sandbox languages <<") {
		refused[fmt.Sprintf(`{%q: "check.py", %s}`, key, cases)] = "problem." + key
	}
	for key, value := range map[string]string{
		"time": "31s", "wall": "62s", "memory": "301MB", "output": "65MB", "source": "2MB", "processes": "17",
		"compile_time": "61s", "checker_time": "11s",
	} {
		refused[fmt.Sprintf(`{"limits": {%q: %q}, %s}`, key, value, cases)] = "problem.limits." + key
	}
	for problem, field := range refused {
		if status, answer := s.judge("pass", problem); status != http.StatusBadRequest || answer["field"] != field {
			t.Errorf("%s: want 400 for %s, got %d %v", problem, field, status, answer)
		}
	}
	for _, route := range []string{"/v1/judge", "/{token}/run_code"} {
		for _, c := range []struct {
			token, body string
			want        int
		}{
			{"wrong", "{}", 401}, {apiToken, "{", 400}, {apiToken, "[]", 400}, {apiToken, `{"language": 1}`, 400},
			{apiToken, strings.Repeat(" ", 20<<20), 413},
		} {
			if status, answer := s.call("POST", route, c.token, c.body); status != c.want {
				t.Errorf("%s: want %d, got %d %v", route, c.want, status, answer)
			}
		}
	}
	if status := s.End(syscall.SIGTERM); status != 0 || strings.Contains(s.String(), apiToken) {
		t.Errorf("it exited with %d, having printed:\n%s", status, s)
	}
}

func TestAPIRunsCode(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "g++", "node", "javac")
	s := startAPI(t, nil, "--memory", "64MB")
	s.expectRun(jsonObject{"code": "print(input()[::-1])", "stdin": "abc", "memory_limit_MB": -1, "run_timeout": 1e300, "other": 1},
		jsonObject{"status": "Success", "compile_result": nil, "run_result.stdout": "cba\n", "run_result.return_code": 0})
	s.expectRun(jsonObject{"code": "import sys; sys.stderr.write('no'); sys.exit(3)", "stdin": nil},
		jsonObject{"status": "Failed", "run_result.status": "Finished", "run_result.stderr": "no", "run_result.return_code": 3})
	s.expectRun(jsonObject{"code": "def ("}, jsonObject{"status": "Failed", "compile_result": nil, "run_result.return_code": 1})
	s.expectRun(jsonObject{"code": "import time; time.sleep(20)", "run_timeout": 0.2},
		jsonObject{"status": "Failed", "run_result.status": "TimeLimitExceeded", "run_result.return_code": nil})
	s.expectRun(jsonObject{"code": "x = b'x' * (100 << 20)", "memory_limit_MB": 4096},
		jsonObject{"status": "Failed", "message": "used more than 64 MB of memory", "run_result.return_code": -9})
	s.expectRun(jsonObject{"code": "import multiprocessing as m\nwith m.Pool(2) as p: print(p.map(abs, [-1]), m.Value('i', 2).value)"},
		jsonObject{"run_result.stdout": "[1] 2\n"})
	s.expectRun(jsonObject{"language": "java", "code": "public class Main { public static void main(String[] a) { assert false; } }"},
		jsonObject{"status": "Failed", "run_result.return_code": 1})
	s.expectRun(jsonObject{"language": "nodejs", "code": "console.log('x'.repeat(1e6)); process.exit(0)"},
		jsonObject{"run_result.stdout": strings.Repeat("x", 1e6) + "\n"})
	s.expectRun(jsonObject{"language": "nodejs", "code": "console.log(1)"}, jsonObject{"run_result.stdout": "1\n", "compile_result": nil})
	s.expectRun(jsonObject{"language": "cpp", "code": "int main() { __builtin_abort(); }"},
		jsonObject{"status": "Failed", "compile_result.return_code": 0, "run_result.return_code": -6})
	s.expectRun(jsonObject{"language": "cpp", "code": "int main() {"}, jsonObject{"compile_result.return_code": 1, "run_result": nil})
	s.expectRun(jsonObject{"language": "cpp", "code": "#include <regex>\nstd::regex r(\"a\"); int main() {}", "compile_timeout": 0.05},
		jsonObject{"status": "Failed", "compile_result.status": "TimeLimitExceeded", "run_result": nil})
	files := jsonObject{"helper.py": []byte("NAME = 'data.txt'"), "./data.txt": []byte("given"), "none": nil}
	s.expectRun(jsonObject{"code": "import helper; print(open(helper.NAME).read())", "files": files},
		jsonObject{"run_result.stdout": "given\n"})
	s.project.WriteFile("private", "not for clients")
	code := fmt.Sprintf("import os\nopen('d/log', 'a').write('b')\ntry: os.symlink(%q, 'link')\nexcept OSError: pass",
		s.project.Path("private"))
	s.expectRun(jsonObject{"code": code, "files": jsonObject{"d/log": []byte("a")}, "fetch_files": []string{"d/log", "d", "link", "none"}},
		jsonObject{"status": "Success", "files": jsonObject{"d/log": "YWI="}})
	s.expectRun(jsonObject{"code": "import os; print(os.listdir())"}, jsonObject{"run_result.stdout": "[]\n"})
	s.expectRun(jsonObject{"code": "", "files": jsonObject{"a": "", "a/b": ""}}, jsonObject{"field": "files"})
	s.expectRun(jsonObject{"code": "", "files": jsonObject{"../out": ""}}, jsonObject{"field": "files"})
	s.expectRun(jsonObject{"code": "", "files": jsonObject{"a": "not base64"}}, jsonObject{"field": "files"})
	s.expectRun(jsonObject{"code": "", "fetch_files": []string{s.project.Path("a")}}, jsonObject{"field": "fetch_files"})
	s.expectRun(jsonObject{"code": "", "language": "cobol"}, jsonObject{"field": "language"})
}

func TestAPIQueuesCancelsAndDrains(t *testing.T) {
	t.Parallel()
	s := startAPI(t, nil, "--jobs", "1", "--time", "10m")
	sleeper := func(seconds float64) string {
		return fmt.Sprintf(`{"language": "python", "source": "import time; time.sleep(%g)",
			"problem": {"limits": {"time": "5m"}, "cases": [{"input": "", "output": ""}]}}`, seconds)
	}
	var waiting []net.Conn
	for range 512 {
		waiting = append(waiting, s.begin(sleeper(200)))
	}
	s.awaitRequests(512)
	for _, route := range []string{"/v1/judge", "/{token}/run_code"} {
		if status, answer := s.call("POST", route, apiToken, "{}"); status != http.StatusTooManyRequests {
			t.Errorf("a full queue answered %d %v", status, answer)
		}
	}
	for _, connection := range waiting {
		connection.Close()
	}
	s.awaitRequests(0)

	last := []net.Conn{s.begin(sleeper(1)), s.begin(sleeper(1))}
	s.awaitRequests(2)
	s.Signal(syscall.SIGTERM)
	for _, connection := range last {
		response, err := http.ReadResponse(bufio.NewReader(connection), nil)
		s.project.Check(err)
		if result, _ := io.ReadAll(response.Body); !bytes.Contains(result, []byte(`"verdict":"AC"`)) {
			t.Errorf("while draining, it answered %s", result)
		}
	}
	s.Exits(0)
}

func TestAPIMakesAToken(t *testing.T) {
	t.Parallel()
	f := judgetest.NewProject(t, nil)
	server := f.Start("env", "GAVEL_TOKEN=", "gavel", "serve", "--api", "--sandbox", "off", "--listen", "127.0.0.1:0")
	server.Says("serving the API")
	if !regexp.MustCompile(`token: \w{20,}`).MatchString(server.String()) {
		t.Errorf("it printed:\n%s", server)
	}
	if said := f.Start("env", "GAVEL_TOKEN=se/cret", "gavel", "serve", "--api").Exits(2); strings.Contains(said, "cret") {
		t.Errorf("it printed the token: %s", said)
	}
}
