package judge_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/judge/internal/browsertest"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the arena")

func photograph(t *testing.T, tab *browsertest.Tab, name string) {
	if *screenshots != "" {
		picture := browsertest.Run(tab, chromedp.CaptureScreenshot())
		if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// awaitEditor waits until the draft has come from the server.
func awaitEditor(tab *browsertest.Tab) { tab.Await("#source:read-write", "") }

func paste(tab *browsertest.Tab, selector, text string) {
	tab.Await(selector+":read-write", "")
	browsertest.Run(tab, chromedp.Evaluate[bool](fmt.Sprintf(
		`{ const e = document.querySelector(%q); e.focus(); e.select(); `+
			`document.execCommand("insertText", false, %q); e.scrollTop = 0; true }`, selector, text)))
}

func draftIn(tab *browsertest.Tab) string {
	awaitEditor(tab)
	return sourceIn(tab)
}

func sourceIn(tab *browsertest.Tab) string {
	return browsertest.Run(tab, chromedp.Evaluate[string](`document.querySelector("#source").value`))
}

func TestArenaFromAWrongSolutionToARightOne(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "go")
	tab, submissions := browsertest.Start(t), t.TempDir()
	url, stop := serveArena(t, "..", submissions)
	tab.Do(chromedp.EmulateViewport(1280, 960), chromedp.Navigate(url+"/?token="+arenaToken))
	tab.Await("main td", "Block3Checkers")
	tab.Press(`a[href="#CCHECKER"]`, kb.Enter)
	tab.Await(".statement", "generated")
	if !strings.Contains(draftIn(tab), "int main") {
		t.Errorf("the skeleton is %q", draftIn(tab))
	}

	tab.Press("#language", kb.Home)
	right := string(contentOf(t, "../solutions/CCHECKER/dfs.c"))
	paste(tab, "#source", "int main(void) {\n    return x;\n}\n")
	tab.Click("#run-examples")
	tab.Await("#status", "does not compile")
	tab.Await(".gutter .faulty", "2")
	tab.Press(".compiler button", kb.Enter)
	if line := browsertest.Run(tab, chromedp.Evaluate[string](`getSelection().toString()`)); line != "    return x;" {
		t.Errorf("the error leads to %q", line)
	}
	photograph(t, tab, "compile-error")

	tab.Press("#language", "g")
	wrong := string(contentOf(t, "../solutions/CCHECKER/row_wrap.go"))
	paste(tab, "#source", wrong)
	tab.Click("#submit")
	tab.Await("#status", "wrong answer")
	tab.Await("#submissions", "WA")
	tab.Press("#cases .AC", kb.Enter)
	tab.Await("#detail", "accepted")
	tab.Await("#detail dt", "input")
	tab.Click("#cases .WA")
	tab.Await("#detail .line.got", "+")
	expected, got := tab.Texts("#detail .line.expected pre"), tab.Texts("#detail .line.got pre")
	if len(expected) == 0 || slices.Equal(expected, got) {
		t.Errorf("the diff has %q and %q", expected, got)
	}
	photograph(t, tab, "arena")

	tab.Do(chromedp.Reload())
	tab.Await("#submissions", "WA")
	if draftIn(tab) != wrong {
		t.Errorf("after a reload, the draft is %q", draftIn(tab))
	}
	tab.Click(".desk > details summary")
	paste(tab, "#input", "2\n1")
	tab.Click("#run-input")
	tab.Await("#status", `expected "3", got "9"`)
	photograph(t, tab, "input")

	tab.Press("#language", kb.Home)
	paste(tab, "#source", right)
	tab.Do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl, chromedp.ModifierShift)))
	tab.Await("#status", "accepted")
	tab.Await("#submissions", "AC")
	if cells := tab.Texts("#cases .cell"); len(cells) < 10 || len(tab.Texts("#cases .AC")) != len(cells) {
		t.Errorf("the grid is %q", cells)
	}

	// Another server finds both, and reopens the first.
	tab.Do(chromedp.Navigate("about:blank"))
	stop()
	url, _ = serveArena(t, "..", submissions)
	tab.Do(chromedp.Navigate(url + "/?token=" + arenaToken))
	tab.Await("main td", "AC")
	photograph(t, tab, "list")
	tab.Click(`a[href="#CCHECKER"]`)
	tab.Click("#submissions tr:last-child button")
	tab.Await("#detail .line.got", "+")
	if sourceIn(tab) != wrong {
		t.Errorf("the submission opens as %q", sourceIn(tab))
	}
	tab.PreferDark()
	tab.Do(chromedp.EmulateViewport(360, 1400))
	if width := browsertest.Run(tab, chromedp.Evaluate[int](`document.documentElement.scrollWidth`)); width > 360 {
		t.Errorf("in a narrow window, the page is %d pixels wide", width)
	}
	photograph(t, tab, "narrow")
}

func TestArenaKeepsTextAsTextAndIndents(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	const markup = `<img src=x onerror="document.title='run'">`
	tab := browsertest.Start(t)
	url, _ := serveArena(t, judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `problems: {"<b>#1 %": {statement: s.md, cases: [{name: "<i>", input: "<script>", output: "1"}]}}`,
		"s.md": "Some *stress*, " + markup + " and [a link](javascript:alert(1)).\n\n<div>\n" +
			markup + "\n</div>\n\n![p](http://127.0.0.1:1/p.png)\n",
	}).Dir, t.TempDir())
	tab.Do(chromedp.Navigate(url + "/?token=" + arenaToken))
	tab.Click("main a")
	tab.Await(".prose p", "[picture not in the statement's folder: x]")
	tab.Await(".prose em", "stress")
	tab.Press("#language", "pyt")

	paste(tab, "#source", "if True:")
	tab.Press("#source", kb.Enter+"x = 1"+kb.Enter+kb.Tab)
	tab.Do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
	tab.Press("#source", "raise Exception('<u>')")
	if got := draftIn(tab); got != "if True:\n    x = 1\n    raise Exception('<u>')" {
		t.Errorf("the keys typed %q", got)
	}
	tab.Press("#source", kb.Escape+kb.Tab)
	tab.Do(chromedp.KeyEvent(kb.Enter))
	tab.Await("#detail .crash", "Exception: <u>")
	tab.Await(".gutter .faulty", "3")
	photograph(t, tab, "crash")
	if made := tab.Texts("main img, main script, main u, main i, main b, .prose a"); len(made) > 0 {
		t.Errorf("text became the elements %q", made)
	}
	for _, asked := range tab.Requests() {
		if !strings.HasPrefix(asked, url) && !strings.HasPrefix(asked, "data:") {
			t.Errorf("the page asked for %s", asked)
		}
	}
}

// openArena opens the problem P of a project, in C.
func openArena(t *testing.T, project judgetest.Files) *browsertest.Tab {
	judgetest.Needs(t, "gcc")
	tab := browsertest.Start(t)
	url, _ := serveArena(t, judgetest.NewProject(t, project).Dir, t.TempDir())
	tab.Do(chromedp.Navigate(url + "/?token=" + arenaToken + "#P"))
	tab.Press("#language", kb.Home)
	return tab
}

func TestArenaShowsScores(t *testing.T) {
	t.Parallel()
	tab := openArena(t, judgetest.Files{"judge.yaml": `problems: {P: {
  cases: [{name: a, input: "", output: ""}, {name: b, input: "", output: "1"}],
  groups: {easy: {cases: a, points: 30}, hard: {cases: b, points: 70}}}}`})
	tab.Click("#submit")
	tab.Await("#status", "score 30/100")
	tab.Await("#submissions td:last-child", "30")
	photograph(t, tab, "score")
	tab.Do(chromedp.Reload())
	tab.Click("#submissions button")
	tab.Await("#outcome li", "easy: 30/30\nhard: 0/70")
}

func TestArenaShowsOneCaseAmongMany(t *testing.T) {
	t.Parallel()
	tab := openArena(t, judgetest.Files{
		"judge.yaml": "problems: {P: {cases: many.jsonl}}",
		"many.jsonl": fmt.Sprintf(`{"input": %q, "output": "1"}`+"\n", strings.Repeat("1 ", 1000)) +
			strings.Repeat(`{"input": "1", "output": "1"}`+"\n", 400) + `{"input": "2", "output": "2"}`,
	})
	if offered := browsertest.Run(tab, chromedp.Evaluate[string](`document.querySelector("#input").value`)); offered != "1\n" {
		t.Errorf("my input starts as %q, which is no whole example", offered)
	}
	paste(tab, "#source", "#include <stdio.h>\nint main(void) { puts(\"1\"); }")
	tab.Click("#submit")
	tab.Await("#status", "401/402")
	if !browsertest.Run(tab, chromedp.Evaluate[bool](
		`document.querySelector("#cases .WA").getBoundingClientRect().bottom <= `+
			`document.querySelector("#cases").getBoundingClientRect().bottom`)) {
		t.Error("the failure is out of sight in the grid")
	}
	tab.Press("#cases .AC", kb.Enter)
	tab.Await("#detail", "accepted")
	tab.Await("#detail dt", "input\nexpected")
}

func TestArenaCancelsByKeyboard(t *testing.T) {
	tab := openArena(t, judgetest.Files{"judge.yaml": "limits: {wall: 2m}\nproblems: {P: {cases: [{input: '', output: ''}]}}"})
	paste(tab, "#source", "#include <unistd.h>\nint main(void) { sleep(100); }")
	tab.Press("#submit", kb.Enter+kb.Tab+kb.Enter)
	tab.Await("#status", "cancelled")
	if focused := browsertest.Run(tab, chromedp.Evaluate[string](`document.activeElement.id`)); focused != "source" {
		t.Errorf("the focus is on %q", focused)
	}
}
