package judge_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/app/arena"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/importer"
	projects "github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

const arenaToken = "open-sesame"

// serveArena serves a folder on loopback, until stop is called or the test ends.
func serveArena(t *testing.T, dir, submissions string, adjust ...func(*arena.Server)) (url string, stop func()) {
	e, err := engine.New(engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	server := &arena.Server{Token: arenaToken, Engine: e, Open: func() ([]arena.Project, error) {
		s, err := projects.Open(dir)
		return []arena.Project{{Project: s, Title: "the built-in problems", Submissions: submissions}}, err
	}}
	for _, change := range adjust {
		change(server)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		arena.Serve(ctx, listener, server.Handler())
		close(done)
	}()
	stop = func() {
		cancel()
		<-done
	}
	t.Cleanup(stop)
	return "http://" + listener.Addr().String(), stop
}

// post sends what the page would, but for the headers that are given as pairs.
func post(t *testing.T, url, body string, headers ...string) *http.Response {
	t.Helper()
	r, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	headers = append([]string{"Authorization", "Bearer " + arenaToken, "Content-Type", "application/json"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func submissionOf(source string) string {
	body, _ := json.Marshal(map[string]string{"problem": "Quiet", "language": "c", "mode": "submit", "source": source})
	return string(body)
}

const quietProject = "limits: {wall: 5m}\nproblems: {Quiet: {cases: [{input: '', output: ''}]}}"

func TestArenaRefusesOtherPages(t *testing.T) {
	t.Parallel()
	submissions := t.TempDir()
	url, _ := serveArena(t, judgetest.NewProject(t, judgetest.Files{"judge.yaml": quietProject}).Dir, submissions)
	body := submissionOf("int main(void) {}")
	for _, c := range []struct {
		status     int
		path, body string
		headers    []string
	}{
		{401, "/api/judge", body, []string{"Authorization", ""}},
		{401, "/api/judge", body, []string{"Authorization", "Bearer open"}},
		{401, "/api/judge?token=" + arenaToken, body, []string{"Authorization", ""}},
		{401, "/", "", nil},
		{403, "/api/judge", body, []string{"Origin", "http://elsewhere.example"}},
		{403, "/api/judge", body, []string{"Origin", "http://127.0.0.1:1"}},
		{403, "/api/judge", body, []string{"Origin", "null"}},
		{403, "/api/judge", body, []string{"Host", "rebound.example", "Origin", "http://rebound.example"}},
		{415, "/api/judge", body, []string{"Content-Type", "text/plain"}},
		{413, "/api/judge", submissionOf(strings.Repeat(" ", 16<<20)), nil},
		{400, "/api/judge", "[]", nil},
	} {
		if got := post(t, url+c.path, c.body, c.headers...).StatusCode; got != c.status {
			t.Errorf("%s with %q: status %d, want %d", c.path, c.headers, got, c.status)
		}
	}
	if kept, _ := os.ReadDir(submissions); len(kept) > 0 {
		t.Errorf("a refused request left %v", kept)
	}
}

func TestArenaBoundsItsQueueAndCancels(t *testing.T) {
	judgetest.Needs(t, "gcc")
	url, _ := serveArena(t, judgetest.NewProject(t, judgetest.Files{"judge.yaml": quietProject}).Dir, t.TempDir())
	sleeping := post(t, url+"/api/judge", submissionOf("#include <unistd.h>\nint main(void) { sleep(290); }"))
	for lines := bufio.NewScanner(sleeping.Body); lines.Scan() && !strings.Contains(lines.Text(), "started"); {
	}
	var waiting []*http.Response
	for range 4 {
		waiting = append(waiting, post(t, url+"/api/judge", submissionOf("int main(void) {}")))
	}
	if got := post(t, url+"/api/judge", submissionOf("")).StatusCode; got != http.StatusTooManyRequests {
		t.Errorf("a sixth request got the status %d", got)
	}
	sleeping.Body.Close()
	for _, response := range waiting {
		news, _ := io.ReadAll(response.Body)
		if !strings.Contains(string(news), `"ahead"`) || !strings.Contains(string(news), `"verdict":"AC","as_expected":true`) {
			t.Errorf("a request that waited got %s", news)
		}
	}
}

func TestCompanionAddsAContest(t *testing.T) {
	t.Parallel()
	dir := judgetest.NewProject(t, judgetest.Files{"judge.yaml": "# Mine\n" + quietProject + "\n"}).Dir
	var told []string
	tell := func(o importer.Outcome, skeleton string, err error) {
		told = append(told, strings.Join(append(o.Unhonoured, o.Name, skeleton), " "))
	}
	server := httptest.NewServer(&arena.Companion{Dir: dir, Language: language.Builtin()[1], Tell: tell})
	defer server.Close()
	send := func(status int, fields string, headers ...string) {
		t.Helper()
		if !strings.Contains(fields, "tests") {
			fields += `, "tests": [{"input": "1 2\n", "output": "3\n"}]`
		}
		body := `{"timeLimit": 1500, "memoryLimit": 64, "batch": {"id": "x", "size": 3}, ` + fields + `}`
		if got := post(t, server.URL, body, append([]string{"Origin", "chrome-extension://abc"}, headers...)...).StatusCode; got != status {
			t.Errorf("%s with %q: status %d, want %d", fields, headers, got, status)
		}
	}
	const first = `"name": "A. Sum", "languages": {"java": {"taskClass": "ASum"}}`
	send(200, first)
	send(200, `"name": "../../B: x", "input": {"type": "file", "fileName": "b.in"}`)
	send(200, `"name": "Guess", "interactive": true`)
	skeleton := filepath.Join(dir, "solutions/ASum/ASum.cpp")
	if !strings.Contains(string(contentOf(t, skeleton)), "main") {
		t.Error("the skeleton has no main")
	}
	os.WriteFile(skeleton, []byte("my work"), 0o644)
	before := contentOf(t, filepath.Join(dir, "judge.yaml"))

	send(200, first)
	send(422, first+`, "tests": [{"input": "other", "output": ""}]`)
	send(422, `"name": "C", "output": {"type": "file", "fileName": "../out"}`)
	send(422, `"name": "D", "tests": [{"input": ""}]`)
	send(403, `"name": "E"`, "Origin", "https://judge.example")
	send(403, `"name": "E"`, "Origin", "null")
	send(403, `"name": "E"`, "Host", "rebound.example")
	send(415, `"name": "E"`, "Content-Type", "text/plain")
	after := contentOf(t, filepath.Join(dir, "judge.yaml"))
	if string(after) != string(before) || string(contentOf(t, skeleton)) != "my work" ||
		string(contentOf(t, filepath.Join(dir, "cases/ASum/examples/1.in"))) != "1 2\n" {
		t.Errorf("something was overwritten; the manifest is\n%s", after)
	}
	s, err := projects.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	names := strings.Join(projects.Names(s.Problems), " ")
	if names != "Quiet ASum B_x" || s.Problems[1].Limits.Memory != 64<<20 ||
		s.Problems[1].Limits.Time.Seconds() != 1.5 ||
		s.Problems[2].Files.Input != "b.in" || !strings.HasPrefix(string(before), "# Mine") || !strings.Contains(told[2], "interactive") {
		t.Errorf("got the problems %s, the news %q, and\n%s", names, told, before)
	}
}

func TestArenaOpensAStoredSubmission(t *testing.T) {
	t.Parallel()
	url, _ := serveArena(t, "testdata/v1", "testdata/v1/submissions")
	get := func(path string) (answer map[string]any) {
		r, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url+path, nil)
		r.Header.Set("Authorization", "Bearer "+arenaToken)
		response, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
			t.Fatalf("%s: %s", path, response.Status)
		}
		return answer
	}
	const id = "20261225-154008-251335"
	listed := []any{map[string]any{"id": id, "verdict": "WA"}}
	if err := firstLoss("the list", listed, get("/api/submissions?problem=Scored")["submissions"]); err != nil {
		t.Error(err)
	}
	var submission any
	var report struct{ Results [1]any }
	stem := "testdata/v1/submissions/" + id
	err := cmp.Or(json.Unmarshal(contentOf(t, stem+".json"), &submission), json.Unmarshal(contentOf(t, stem+".report.json"), &report))
	if err != nil {
		t.Fatal(err)
	}
	stored := map[string]any{"submission": submission, "result": report.Results[0]}
	if err := firstLoss(id, stored, get("/api/submission?id="+id)); err != nil {
		t.Error(err)
	}
}
