package judge_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/judge/internal/app/arena"
	"github.com/gavel/gavel/judge/internal/browsertest"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/importer"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// These tests check that the page claims only what happened.

func TestArenaClaimsNothingOfACaseThatHasChanged(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	long := strings.Repeat("7 ", 5000)
	manifest := func(answer string) string {
		return "languages: {absent: {run: no-such-program, extensions: .no}}\nproblems: {P: {validator: refuse.c, reference: quiet.c, " +
			"cases: [{name: a, input: '', output: '" + answer + "'}, {name: b, input: '" + long + "', output: 1}]}}"
	}
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": manifest(""), "quiet.c": "int main(void) {}",
		"refuse.c": "#include <stdio.h>\nint main(void) { return getchar() == 'x'; }",
	})
	tab, submissions := browsertest.Start(t), t.TempDir()
	url, _ := serveArena(t, p.Dir, submissions)
	tab.Do(chromedp.Navigate(url + "/?token=" + arenaToken + "#P"))
	tab.Press("#language", kb.Home)
	if offered := tab.Texts("#language option"); slices.Contains(offered, "absent") {
		t.Errorf("it offers %q", offered)
	}
	paste(tab, "#source", "int main(void) {}")
	browsertest.Run(tab, chromedp.Evaluate[bool](`{ const b = document.querySelector("#submit"); b.click(); b.click(); true }`))
	tab.Await("#submissions", "WA")
	browsertest.Run(tab, chromedp.Evaluate[bool](`document.querySelector("#submit").dispatchEvent(new MouseEvent("click", {detail: 2}))`))

	tab.Click("#input-actions button:last-child")
	tab.Await("#input:focus", "")
	copied := browsertest.Run(tab, chromedp.Evaluate[string](`document.querySelector("#input").value`))
	if strings.TrimSuffix(copied, "\n") != long {
		t.Errorf("%d bytes of %d were copied", len(copied), len(long))
	}
	paste(tab, "#input", "x")
	tab.Click("#run-input")
	tab.Await("#status", "the input is not valid, so there is no verdict")
	if badges := tab.Texts("#status .AC"); len(badges) > 0 {
		t.Errorf("an input that is not valid got %q", badges)
	}
	if kept, _ := filepath.Glob(filepath.Join(submissions, "*[0-9].json")); len(kept) != 1 {
		t.Errorf("a double click submitted %q", kept)
	}

	p.WriteFile("judge.yaml", manifest("2"))
	tab.Click("#submissions button")
	tab.Await("#outcome", "1 case may have changed")
	if cells := tab.Texts("#cases .cell"); !slices.Equal(cells, []string{"?", "W"}) {
		t.Errorf("the grid is %q", cells)
	}
}

func TestArenaClaimsNoVerdictForACancelledSubmission(t *testing.T) {
	tab := openArena(t, judgetest.Files{
		"judge.yaml": "limits: {wall: 2m}\nproblems: {P: {cases: [{input: 0, output: 1}, {input: 1, output: 1}]}}",
	})
	const sleeper = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { if (getchar() != '0') sleep(100); }"
	paste(tab, "#source", sleeper)
	tab.Click("#run-input")
	tab.Await("#status", "it ran")
	paste(tab, "#input", "1")
	tab.Click("#run-input")
	tab.Await("#status", "running…")
	tab.Click("#submit")
	tab.Await("#cases", "W")
	tab.Click("#cancel")
	// The report is written just after the page has hung up.
	for tries := 0; tries < 100 && !strings.Contains(strings.Join(tab.Texts("#submissions"), ""), "0/2"); tries++ {
		tab.Do(chromedp.Reload())
		tab.Await("#submissions", "unfinished")
	}
	tab.Click("#submissions button")
	tab.Await("#status", "stopped after 1 of 2 cases, so it has no verdict")
	tab.Await("#cases .WA", "W")
	if badges := tab.Texts("#status .WA"); len(badges) > 0 {
		t.Errorf("it reopens as %q", badges)
	}
}

func TestArenaShowsWhatCompanionSends(t *testing.T) {
	t.Parallel()
	dir := judgetest.NewProject(t, judgetest.Files{"judge.yaml": quietProject}).Dir
	companion := &arena.Companion{Dir: dir, Language: language.Builtin()[1], Tell: func(importer.Outcome, string, error) {}}
	tab := browsertest.Start(t)
	url, _ := serveArena(t, dir, t.TempDir(), func(s *arena.Server) {
		s.Receives = true
		companion.Announce = s.Announce
	})
	port := httptest.NewServer(companion)
	defer port.Close()
	tab.Do(chromedp.Navigate(url + "/?token=" + arenaToken))
	tab.Await("main td", "Quiet")
	// One poll fails.
	browsertest.Run(tab, chromedp.Evaluate[bool](`{
		const working = fetch;
		fetch = () => { fetch = working; document.body.className = "failed"; return Promise.reject(new Error()); };
		true
	}`))
	tab.Await("body.failed", "")
	for _, name := range []string{"First", "Second", "Sum"} {
		post(t, port.URL, `{"name": "`+name+`", "url": "https://judge.example/`+name+`", "timeLimit": 1000, "memoryLimit": 256, `+
			`"tests": [{"input": "1 2\n", "output": "3\n"}]}`)
	}
	tab.Await("main td", "Sum")
	post(t, port.URL, `[]`)
	tab.Await("#news .bad:first-child", "was not added")
	tab.Await("#news p:nth-child(2):last-child", "3 problems have arrived")
}

func TestArenaShowsAStatementAndOnlyItsPictures(t *testing.T) {
	t.Parallel()
	const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>`
	tab := browsertest.Start(t)
	url, _ := serveArena(t, judgetest.NewProject(t, judgetest.Files{
		"judge.yaml":  "problems: {P: {statement: p/s.md, cases: [{input: '', output: ''}]}}",
		"p/s.md":      "3. a\u00a0b $\\frac{n}{2}$ 10<sup>9</sup>\n\n![](shown.svg) [x](1.ans)",
		"p/shown.svg": svg, "p/unused.svg": svg, "p/1.ans": "42",
	}).Dir, t.TempDir())
	tab.Do(chromedp.Navigate(url + "/?token=" + arenaToken + "#P"))
	tab.Await(`.prose ol[start="3"]`, "a\u00a0b")
	tab.Await(".prose math mfrac", "n2")
	tab.Await(".prose sup", "9")
	browsertest.Run(tab, chromedp.Evaluate[bool](
		`{ const p = document.querySelector(".prose img"); p.decode().finally(() => p.classList.add("decoded")); true }`))
	tab.Await(".decoded", "")
	if width := browsertest.Run(tab, chromedp.Evaluate[int](`document.querySelector(".prose img").naturalWidth`)); width != 30 {
		t.Errorf("the picture is %d pixels wide", width)
	}
	for query, want := range map[string]int{
		"shown.svg&token=" + arenaToken: 200, "shown.svg": 401, "unused.svg&token=" + arenaToken: 422, "1.ans&token=" + arenaToken: 422,
		"../judge.yaml&token=" + arenaToken: 422,
	} {
		response, err := http.Get(url + "/attachment?problem=P&name=" + query)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s: status %d, want %d: %s", query, response.StatusCode, want, body)
		}
	}
}
