package judge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/judge/internal/browsertest"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// A draftScene is a browser on the problem P, in C.
type draftScene struct {
	*browsertest.Tab
	t                     *testing.T
	dir, submissions, url string
}

func newDraftScene(t *testing.T) *draftScene {
	judgetest.Needs(t, "gcc", "go")
	s := &draftScene{Tab: browsertest.Start(t), t: t, submissions: t.TempDir()}
	s.dir = judgetest.NewProject(t, judgetest.Files{"judge.yaml": "problems: {P: {cases: [{input: '', output: ''}]}}"}).Dir
	s.serve()
	s.Press("#language", kb.Home)
	return s
}

// serve opens the page of a new server, which has another port.
func (s *draftScene) serve() {
	s.url, _ = serveArena(s.t, s.dir, s.submissions)
	s.Do(chromedp.Navigate(s.url + "/?token=" + arenaToken + "#P"))
	awaitEditor(s.Tab)
}

func (s *draftScene) undo() {
	s.Do(chromedp.Focus(chromedp.CSS("#source")), chromedp.KeyEvent("z", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

func (s *draftScene) wantDraft(want string) {
	s.t.Helper()
	if got := draftIn(s.Tab); got != want {
		s.t.Errorf("the draft is %q, want %q", got, want)
	}
}

// awaitStored waits until the server has exactly these drafts, in alphabetical order.
func (s *draftScene) awaitStored(want ...string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var stored []string
		files, _ := filepath.Glob(filepath.Join(s.submissions, "drafts", "P*.txt"))
		for _, file := range files {
			content, _ := os.ReadFile(file)
			stored = append(stored, string(content))
		}
		if slices.Sort(stored); slices.Equal(stored, want) {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("the server has %q, want %q", stored, want)
		}
	}
}

// restore takes a text back from the replaced drafts.
func (s *draftScene) restore(text string) {
	s.t.Helper()
	browsertest.Run(s.Tab, chromedp.Evaluate[bool](`document.querySelector("#replaced").open = true`))
	s.Await("#replaced pre", text)
	s.Click(fmt.Sprintf("#replaced div div:nth-child(%d) button", 1+slices.Index(s.Texts("#replaced pre"), text)))
}

func TestArenaDraftsAreUndoneByTheBrowserAndOnlyInView(t *testing.T) {
	t.Parallel()
	s := newDraftScene(t)
	paste(s.Tab, "#source", "c one")
	s.Press("#source", kb.Tab)
	s.wantDraft("c one    ")
	s.undo()
	s.wantDraft("c one")
	if caret := browsertest.Run(s.Tab, chromedp.Evaluate[int](`document.querySelector("#source").selectionEnd`)); caret != len("c one") {
		t.Errorf("undo left the caret at %d", caret)
	}
	s.Press("#language", "g")
	skeleton := draftIn(s.Tab)
	s.undo()
	s.wantDraft(skeleton)
	paste(s.Tab, "#source", "go one")
	s.Click(".desk > details summary")
	s.Do(chromedp.Focus(chromedp.CSS("#input")))
	s.Do(chromedp.KeyEvent("z", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	s.wantDraft("go one")
	s.Press("#language", kb.Home)
	s.wantDraft("c one")
	s.awaitStored("c one", "go one")
}

func TestArenaDraftsSurviveReadingSubmissions(t *testing.T) {
	t.Parallel()
	s := newDraftScene(t)
	paste(s.Tab, "#source", "int main(void) {}")
	s.Click("#submit")
	s.Await("#submissions", "AC")
	paste(s.Tab, "#source", "c draft")
	s.Press("#language", "g")
	paste(s.Tab, "#source", "go draft")

	s.Click("#submissions button")
	s.Await("#reading", "a submission in c")
	s.Await("#language :checked", "c")
	s.Click("#run-examples")
	s.Await("#status", "Examples: accepted")
	s.Press("#source", "x")
	s.Click("#reading button")
	s.wantDraft("go draft")
	// Neither that nor typing an input has cost the draft its history.
	s.Press("#source", "!")
	s.Click("#submissions button")
	s.Click("#reading button")
	s.Click(".desk > details summary")
	s.Press("#input", "1")
	s.undo()
	s.wantDraft("go draft")

	// Leaving by a change of language brings up that language's own draft.
	s.Click("#submissions button")
	s.Await("#reading", "a submission in c")
	s.Press("#language", "g")
	s.wantDraft("go draft")
	s.awaitStored("c draft", "go draft")

	// Editing a submission replaces only the draft in its language, and can be undone.
	s.Press("#language", kb.End)
	s.Click("#submissions button")
	s.Click("#reading span button")
	s.awaitStored("go draft", "int main(void) {}")
	s.undo()
	s.awaitStored("c draft", "go draft")
}

func TestArenaDraftsAreNotOverwrittenByAnotherTab(t *testing.T) {
	t.Parallel()
	s := newDraftScene(t)
	paste(s.Tab, "#source", "old")
	s.awaitStored("old")
	other := browsertest.Start(t)
	other.Do(chromedp.Navigate(s.url + "/?token=" + arenaToken + "#P"))
	paste(other, "#source", "newer")
	s.awaitStored("newer")

	// This tab types before it has heard of that.
	browsertest.Run(s.Tab, chromedp.Evaluate[bool](`document.execCommand("insertText", false, "!")`))
	s.Await("#draft-notice", "Another tab has saved a newer draft")
	s.wantDraft("newer")
	s.undo()
	s.wantDraft("newer")
	s.awaitStored("newer")
	s.restore("old!")
	s.awaitStored("old!")
	s.restore("newer")
	s.awaitStored("newer")

	paste(s.Tab, "#source", "newest")
	s.awaitStored("newest")
	browsertest.Run(other, chromedp.Evaluate[bool](`dispatchEvent(new Event("focus"))`))
	for deadline := time.Now().Add(time.Minute); draftIn(other) != "newest"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("a tab that has no edits of its own shows %q", draftIn(other))
		}
	}
}

func TestArenaDraftsFollowTheServerToAnotherPort(t *testing.T) {
	t.Parallel()
	s := newDraftScene(t)
	s.Press("#language", "g")
	paste(s.Tab, "#source", "go draft")
	s.awaitStored("go draft")
	s.serve()
	s.wantDraft("go draft")

	// The last release kept drafts in the browser.
	browsertest.Run(s.Tab, chromedp.Evaluate[bool](fmt.Sprintf(`localStorage.setItem(%q, "c draft"), true`, "draft c "+s.submissions+"/P")))
	s.Press("#language", kb.Home)
	s.wantDraft("c draft")
	s.awaitStored("c draft", "go draft")
}

func TestArenaDraftsThatAreUnsavedSurviveAnotherPagesTyping(t *testing.T) {
	t.Parallel()
	s := newDraftScene(t)
	paste(s.Tab, "#source", "saved")
	s.awaitStored("saved")
	// A second Draft stands for a second tab, since it shares the browser's storage. The first can no longer reach the server.
	browsertest.Run(s.Tab, chromedp.Evaluate[bool](`{
		const first = desk.draft(), own = JSON.stringify(Object.entries(sessionStorage));
		first.save = () => {};
		const second = new Draft(desk.problem, desk.problem.languages[0]);
		second.loaded.then(() => {
			for (const [key, value] of JSON.parse(own)) sessionStorage.setItem(key, value);
			first.editor.replace("unsaved");
			document.body.append(second.element);
			second.editor.replace("second");
		});
		true
	}`))
	s.awaitStored("second")
	s.Do(chromedp.Reload())
	s.Await("#draft-notice", "Another tab has saved a newer draft")
	s.wantDraft("second")
	s.restore("unsaved")
	s.awaitStored("unsaved")
}

func TestArenaDraftsComeBackAfterSkeletonAndAReload(t *testing.T) {
	t.Parallel()
	s := newDraftScene(t)
	skeleton := draftIn(s.Tab)
	paste(s.Tab, "#source", "my work")
	s.Click("#reset")
	s.awaitStored(skeleton)
	s.Do(chromedp.Reload())
	s.wantDraft(skeleton)
	paste(s.Tab, "#source", "a whole new solution")
	s.awaitStored("a whole new solution")
	s.Do(chromedp.Reload())
	awaitEditor(s.Tab)
	s.undo()
	s.wantDraft("a whole new solution")
	s.restore("my work")
	s.awaitStored("my work")
	s.Await("#replaced pre", "a whole new solution")
}

func TestArenaDraftsStartFromTheTemplateAndFitAPhone(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	const template = `int puts(const char *); int main(void) { puts("0.3334"); }`
	s := &draftScene{Tab: browsertest.Start(t), t: t, submissions: t.TempDir()}
	s.dir = judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "templates: {c: start.c}\nproblems: {P: {cases: [{input: '', output: '0.3333'}]}}", "start.c": template,
	}).Dir
	s.Do(chromedp.EmulateViewport(390, 800))
	s.serve()
	s.Press("#language", kb.Home)
	s.wantDraft(template)
	s.Click("#run-examples")
	s.Await("#detail", "it would pass with a tolerance of")
	if excess := browsertest.Run(s.Tab, chromedp.Evaluate[int](`document.documentElement.scrollWidth - innerWidth`)); excess > 0 {
		t.Errorf("the page is %d pixels too wide", excess)
	}
}
