package page

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gavel/gavel/judge/internal/browsertest"
	"github.com/gavel/gavel/judge/result"
)

func TestPageOfManySamples(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "samples.html"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	samples := NewSamples(file)
	for i := range 100_000 {
		sample := Sample{File: i / 50_000, Task: fmt.Sprint("T/", i%50_000/5), Passed: true, Verdict: result.AC, Code: fmt.Sprint("</script>", i)}
		if i == 99_998 {
			sample = Sample{File: 1, Task: sample.Task, Verdict: result.RE, Cause: "KeyError", Code: sample.Code, Message: "<b>no key"}
		}
		samples.Add(sample)
	}
	score := func(name string) map[string]any {
		return map[string]any{"samples": name, "pass_at_k": map[int]float64{1: 0.5}, "interval_95": map[int][]float64{1: {0.4, 0.6}}}
	}
	if err := samples.Finish(map[string]any{"scores": []any{score("a.jsonl"), score("b.jsonl")}, "leads": []string{"a leads"}}); err != nil {
		t.Fatal(err)
	}

	tab := browsertest.Start(t)
	tab.Do(chromedp.Navigate("file://" + file.Name()))
	wantTexts(t, tab, "#plot .figure", "50.0% 40.0% to 60.0%", "50.0% 40.0% to 60.0%")
	wantTexts(t, tab, "#failures td", "1", "RE KeyError", "0", "1")
	tab.Await("main", "Showing 100 of 10000 tasks")
	tab.Click("#failures .link")
	wantTexts(t, tab, "#tasks td", "T/9999", "5/5", "4/5")
	tab.Click("#tasks .some")
	tab.Await(openDialog, "<b>no key")
	wantTexts(t, tab, "dialog .code", "</script>99998")
	tab.Click("dialog .chip")
	tab.Await("dialog .code", "</script>99995")
	if requests := tab.Requests(); len(requests) != 1 {
		t.Errorf("the page asked for %v", requests)
	}
}
