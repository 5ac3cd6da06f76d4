// Package browsertest drives a headless Chromium. Only tests import it.
package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// stepTimeout bounds one step, so that a missing element fails its test and does not hang it.
const stepTimeout = time.Minute

// A Tab is a page in a browser of its own. A step that goes wrong ends the test.
type Tab struct {
	t   testing.TB
	ctx context.Context

	mu            sync.Mutex
	requests      []string
	consoleErrors []string
}

// Start starts a browser that ends with the test. The test fails if a page
// throws, or if it or the browser writes to the console, as of a breach of the
// content security policy. Without Chromium it is skipped, unless CI is set.
func Start(t testing.TB) *Tab {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.StartTimeout(stepTimeout),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root, Chromium does not start with it
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"))
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	tab := &Tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		tab.mu.Lock()
		defer tab.mu.Unlock()
		for _, message := range tab.consoleErrors {
			t.Errorf("in the browser's console: %s", message)
		}
	})
	if err := chromedp.Listen(ctx, tab.record); err != nil {
		t.Fatalf("starting %s: %v", program, err)
	}
	return tab
}

func (tab *Tab) record(event any) {
	if tab.t.Context().Err() != nil {
		return // the test is over, and its servers may go before the page does
	}
	tab.mu.Lock()
	defer tab.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		tab.requests = append(tab.requests, e.Request.URL)
	case *log.EventEntryAdded:
		if e.Entry.Level != "verbose" {
			tab.consoleErrors = append(tab.consoleErrors, e.Entry.Text)
		}
	case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
		whole, _ := json.Marshal(e)
		tab.consoleErrors = append(tab.consoleErrors, string(whole))
	}
}

// Requests lists every address that the tab has asked for, its pages included.
func (tab *Tab) Requests() []string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.Clone(tab.requests)
}

// Run performs an action, and returns its value.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, stepTimeout)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return value
}

// Do performs actions in order.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	Run(tab, chromedp.Steps(steps...))
}

// Click clicks the first element that a CSS selector matches, with the mouse.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Press focuses the first element that a CSS selector matches, and types keys.
func (tab *Tab) Press(selector, keys string) {
	tab.t.Helper()
	tab.Do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// PreferDark has pages use their dark colours.
func (tab *Tab) PreferDark() {
	tab.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	if _, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		tab.t.Fatal(err)
	}
}

// Await waits until some element that a CSS selector matches has a text in it.
func (tab *Tab) Await(selector, text string) {
	tab.t.Helper()
	deadline := time.Now().Add(stepTimeout)
	for texts := tab.Texts(selector); len(texts) == 0 || !strings.Contains(strings.Join(texts, "\n"), text); texts = tab.Texts(selector) {
		if time.Now().After(deadline) {
			tab.t.Fatalf("%s never came to hold %q; the page says %q", selector, text, tab.Texts("main"))
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Texts gives the text of every element that a CSS selector matches.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector)))
}
