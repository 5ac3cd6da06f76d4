package arena

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/input/importer"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

const (
	token   = "sesame"
	doubler = "read n; echo $((2 * n))"
	picture = "\x89PNG\r\n\x1a\n"

	doubleManifest = judgetest.Shell + "problems: {Double: {statement: s.md, cases: cases, reference: right.sh}}"
)

type site struct {
	*judgetest.Project
	server  *Server
	handler http.Handler
}

func newSite(t *testing.T) site {
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": doubleManifest, "right.sh": doubler, "s.md": "![](shown.png)", "shown.png": picture, "other.png": picture,
		"cases/1.in": "1\n", "cases/1.out": "2\n", "cases/2.in": "2\n", "cases/2.out": "4\n",
	})
	server := &Server{Token: token, Host: "judge.test", Engine: p.Engine(), Open: func() ([]Project, error) {
		return []Project{{Project: p.Open(), Submissions: p.Path("kept")}}, nil
	}}
	return site{p, server, server.Handler()}
}

// send gives a handler what the page would, but for the headers that are given as pairs.
func send(handler http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, path, strings.NewReader(body))
	headers = append([]string{"Host", "localhost:80", "Authorization", "Bearer " + token, "Content-Type", "application/json"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, r)
	return response
}

// ask demands success, and returns each JSON value of the answer.
func ask[T any](s site, method, path string, request any) (values []T) {
	s.T.Helper()
	body, _ := json.Marshal(request)
	response := send(s.handler, method, path, string(body))
	if response.Code != http.StatusOK {
		s.T.Fatalf("%s: got %d, %s", path, response.Code, response.Body)
	}
	for decoder := json.NewDecoder(response.Body); decoder.More(); {
		var value T
		s.Check(decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

func get[T any](s site, path string) T {
	s.T.Helper()
	return ask[T](s, "GET", path, nil)[0]
}

// judge tells in a line what the page is told.
func (s site) judge(mode, source, input string) string {
	var told []string
	for _, m := range ask[progressMessage](s, "POST", "/api/judge", request{"Double", "shell", source, mode, input}) {
		switch {
		case m.Result != nil:
			told = append(told, judgetest.Verdicts(*m.Result))
		case m.Trial != nil:
			told = append(told, fmt.Sprintf("%s %q for %q", m.Trial.Result.Verdict, m.Trial.Output, m.Trial.Answer))
		case m.Error != "":
			told = append(told, m.Error)
		case m.Done:
			told = append(told, "done")
		}
	}
	return strings.Join(told, ", ")
}

type history struct {
	Submissions []submission
	Faults      []string
}

func TestGuards(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, c := range []struct {
		method, path, header, value string
		want                        int
	}{
		{"GET", "/api/news", "Host", "JUDGE.test:80", 200},
		{"GET", "/api/news", "Host", "[::1]:80", 200},
		{"GET", "/api/news", "Host", "localhost.other.test", 403},
		{"GET", "/api/news", "Host", "", 403},
		{"GET", "/api/news", "Origin", "http://localhost:80", 200},
		{"GET", "/api/news", "Origin", "http://localhost:81", 403},
		{"GET", "/api/news?token=" + token, "Authorization", "", 401},
		{"GET", "/?token=" + token, "Authorization", "", 200},
		{"GET", "/?token=earlier", "Authorization", "", 401},
		{"POST", "/api/judge", "Content-Type", "text/plain", 415},
		{"POST", "/api/judge", "Content-Type", "application/json; charset=utf-8", 400},
	} {
		if got := send(s.handler, c.method, c.path, `{"mode": "other"}`, c.header, c.value).Code; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestOnlyAProblemsOwnFilesAreServed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const attachment = "/attachment?token=" + token + "&problem=Double&name="
	for path, want := range map[string]string{
		attachment + "shown.png":                     picture,
		attachment + "other.png":                     "the statement of Double shows no file \"other.png\"\n",
		"/api/input?problem=Double&case=2":           "2\n",
		"/api/input?problem=Double&case=3":           "Double no longer has a case \"3\"\n",
		"/api/submission?problem=Double&id=../judge": "there is no such submission\n",
	} {
		if got := send(s.handler, "GET", path, "").Body.String(); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestADraftReplacesOnlyWhatItsPageSaw(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, step := range []struct {
		language, source string
		replaces         *string
		want             string
	}{
		{"c++", "first", nil, "first"},
		{"c++", "from a new tab", nil, "first"},
		{"c++", "", new("first"), ""},
		{"c++", "from a stale tab", new("first"), ""},
		{"c++", "a whole solution", new(""), "a whole solution"},
		{"c++", "a whole solution!", new("a whole solution"), "a whole solution!"},
		{"c++", "pasted", new("a whole solution!"), "pasted"},
		{"C++", "another language's", nil, "another language's"},
	} {
		kept := ask[draftView](s, "PUT", "/api/draft", draftChange{"Double", step.language, step.source, step.replaces, false})[0]
		shown := get[draftView](s, "/api/draft?problem=Double&language="+strings.ReplaceAll(step.language, "+", "%2B"))
		if *kept.Source != step.want || *shown.Source != step.want {
			t.Errorf("%q: it answers %q and shows %q, want %q", step.source, *kept.Source, *shown.Source, step.want)
		}
	}
	var replaced []string
	for _, kept := range get[[]replacedDraft](s, "/api/replaced?problem=Double&language=c%2B%2B") {
		replaced = append(replaced, kept.Source)
	}
	if slices.Sort(replaced); !slices.Equal(replaced, []string{"a whole solution!", "from a new tab", "from a stale tab"}) {
		t.Errorf("the replaced drafts are %q", replaced)
	}
	if shown := get[draftView](s, "/api/draft?problem=Double&language=go"); shown.Source != nil {
		t.Errorf("a draft that was never saved is %q", *shown.Source)
	}
}

func TestOnlySubmissionsAreKept(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, step := range []struct {
		mode, source, told string
		best               result.Verdict
	}{
		{"input", "echo 5", `WA "5\n" for "14\n", done`, ""},
		{"examples", doubler, "AC AC, done", ""},
		{"submit", "echo 2", "AC WA, done", result.WA},
		{"submit", doubler, "AC AC, done", result.AC},
		{"submit", "exit 1", "RE RE, done", result.AC},
	} {
		told := s.judge(step.mode, step.source, "7\n")
		best := get[struct{ Problems []problemSummary }](s, "/api/problems").Problems[0].Verdict
		if told != step.told || best != step.best {
			t.Errorf("%+v: it told %s, and lists %q", step, told, best)
		}
	}
	s.Write(judgetest.Files{"kept/broken.json": "{}", "kept/later.json": `{"version": 2, "verdict": "AC"}`, "kept/.hidden.json": ""})
	listed := get[history](s, "/api/submissions?problem=Double")
	var got []string
	for _, kept := range listed.Submissions {
		got = append(got, fmt.Sprintf("%s %d/%d%s", kept.Verdict, kept.Passed, kept.Cases, kept.Source))
	}
	if want := "RE 0/2, AC 2/2, WA 1/2"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	if len(listed.Faults) != 2 || !strings.Contains(listed.Faults[0], "upgrade") || !strings.Contains(listed.Faults[1], "not a submission") {
		t.Errorf("the faults are %q", listed.Faults)
	}
}

func TestAnOldSubmissionTellsWhatHasChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.judge("submit", doubler, "")
	id := get[history](s, "/api/submissions?problem=Double").Submissions[0].ID
	type reopened struct {
		Submission submission
		Changes    problemChanges
		Error      string
	}
	for _, step := range []struct {
		edits judgetest.Files
		want  problemChanges
	}{
		{nil, problemChanges{Cases: []string{}}},
		{judgetest.Files{"cases/2.out": "five\n", "cases/3.in": "", "cases/3.out": ""}, problemChanges{Cases: []string{"2"}, Added: 1}},
		{judgetest.Files{"judge.yaml": "limits: {time: 3s}\n" + doubleManifest}, problemChanges{Cases: []string{"2"}, Added: 1, Terms: true}},
	} {
		s.Write(step.edits)
		if got := get[reopened](s, "/api/submission?problem=Double&id="+id).Changes; !reflect.DeepEqual(got, step.want) {
			t.Errorf("after %q: got %+v, want %+v", step.edits, got, step.want)
		}
	}
	s.WriteFile("kept/"+id+reportSuffix, "{")
	if got := get[reopened](s, "/api/submission?problem=Double&id="+id); got.Submission.Source != doubler || got.Error == "" {
		t.Errorf("with a damaged report: got %+v, want the source and an error", got)
	}
}

func TestAFullQueueRefusesUntilOneLeaves(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for want := range 1 + maxWaiting {
		if ahead, ok := s.server.queue.join(); ahead != want || !ok {
			t.Fatalf("got %d, %v; want %d ahead", ahead, ok, want)
		}
	}
	if got := send(s.handler, "POST", "/api/judge", "{}").Code; got != http.StatusTooManyRequests {
		t.Errorf("a full queue gave %d", got)
	}
	s.server.queue.leave()
	if first := ask[progressMessage](s, "POST", "/api/judge", request{Mode: "input"})[0]; first.Ahead != maxWaiting {
		t.Errorf("the first message is %+v", first)
	}
}

func TestNewsKeepsTheLatestNotices(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for i := range 35 {
		s.server.Announce(fmt.Sprint(i+1), i == 34)
	}
	got := get[struct{ Notices []notice }](s, "/api/news").Notices
	if len(got) != 30 || got[0] != (notice{6, "6", false}) || got[29] != (notice{35, "35", true}) {
		t.Errorf("got %+v", got)
	}
}

func TestCompanionAddsAProblemOnceAndKeepsEdits(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	python, err := s.Open().Languages.Named("python")
	s.Check(err)
	var skeletons, announced []string
	c := &Companion{Dir: s.Dir, Language: python}
	c.Tell = func(_ importer.Outcome, skeleton string, _ error) { skeletons = append(skeletons, skeleton) }
	c.Announce = func(message string, refused bool) { announced = append(announced, fmt.Sprint(refused, " ", message)) }
	const problem = `{"name": "Sum", "url": "https://a.test/sum", "timeLimit": 1000, "memoryLimit": 64,
		"tests": [{"input": "1", "output": "1"}]}`
	post := func(body, origin string, want int) {
		t.Helper()
		if got := send(c, "POST", "/", body, "Origin", origin).Code; got != want {
			t.Fatalf("from %q: got %d, want %d; it announced %q", origin, got, want, announced)
		}
	}
	post(problem, "https://a.test", http.StatusForbidden)
	post(problem, "moz-extension://id", http.StatusOK)
	_, err = os.Stat(s.Path(skeletons[0]))
	s.Check(err)
	s.WriteFile(skeletons[0], "edited")
	post(problem, "", http.StatusOK)
	post("{}", "", http.StatusUnprocessableEntity)
	for i, want := range []string{"false Sum has arrived", "false Sum is here already", "true A problem"} {
		if !strings.HasPrefix(announced[i], want) {
			t.Errorf("it announced %q, want %q", announced[i], want)
		}
	}
	if s.Open().Lookup("Sum") == nil || s.Read(skeletons[0]) != "edited" {
		t.Errorf("the solution is %q, and the manifest:\n%s", s.Read(skeletons[0]), s.Read("judge.yaml"))
	}
}
