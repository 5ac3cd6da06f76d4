package report

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
)

func stored(t *testing.T, report *result.Report) string {
	t.Helper()
	var b strings.Builder
	if err := WriteJSON(&b, report); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestReadJSON(t *testing.T) {
	whole := stored(t, sample())
	got, err := ReadJSON("r.json", []byte("\ufeff"+strings.ReplaceAll(whole, "\n", "\r\n")))
	if err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v, %v; want what was written", got, err)
	}
	for damaged, want := range map[string]string{
		"":                   "r.json: it is empty",
		"[]":                 "r.json: it has no version",
		`{"version": 1}`:     "it has no results",
		whole[:len(whole)/2]: "it is not whole JSON",
		strings.Replace(whole, `"version":1`, `"version":2`, 1):         "upgrade Gavel",
		strings.Replace(whole, `"jobs":2`, "\n\"jobs\":\"2\"", 1):       "r.json:2: jobs cannot be a JSON string",
		strings.Replace(whole, `"ok":false`, `"ok":true`, 1):            "its ok is true, but",
		strings.Replace(whole, `"ok":false`, `"ok":false,"gate":{}`, 1): "its ok is false, but",
		strings.Replace(whole, `"cpu_ms"`, `"x"`, 1):                    "lacks its cpu_ms",
		strings.Replace(whole, `"as_expected"`, `"x"`, 1):               "has no as_expected",
		strings.Replace(whole, `"verdict":"AC"`, `"verdict":"OK"`, 1):   `unknown verdict "OK"`,
		strings.Replace(whole, `"problem":"Sum"`, `"problem":"Sun"`, 1): `the problem "Sun"`,
		strings.Replace(whole, `"name":"1","verdict"`, `"verdict"`, 1):  "are not those of its problem",
	} {
		if _, err := ReadJSON("r.json", []byte(damaged)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatIsReadCanBeShown(t *testing.T) {
	report := sample()
	report.Ranking = rank.Of(report)
	model.Conclude(report)
	random := rand.New(rand.NewPCG(7, 8))
	shown := 0
	for _, whole := range []string{stored(t, sample()), stored(t, report)} {
		keys := regexp.MustCompile(`"\w+":`).FindAllStringIndex(whole, -1)
		for range 400 {
			at := keys[random.IntN(len(keys))][0] + 1
			if read, err := ReadJSON("r.json", []byte(whole[:at]+"x"+whole[at:])); err == nil {
				var out strings.Builder
				terminal := Terminal{Screen: Screen{Out: &out}, Again: func(*result.Result, string) string { return "" }}
				terminal.Replay(read)
				if out.Len() > 0 {
					shown++
				}
			}
		}
	}
	if shown < 400 {
		t.Errorf("only %d reports that lack a field were shown", shown)
	}
}

func TestBoardGolden(t *testing.T) {
	for name, width := range map[string]int{"board.txt": 100, "board_narrow.txt": 50} {
		report := sample()
		report.Ranking = rank.Of(report)
		golden(t, name, replay(report, &Terminal{Screen: columns(width), Ranks: true}))
	}
}

func TestEstimateLeavesOutBuildsAndResumedRuns(t *testing.T) {
	var e estimate
	at := func(seconds int64) time.Time { return time.Unix(seconds, 0) }
	e.advance(model.Progress{Solutions: 2, Built: 1, Runs: 1000}, at(1))
	if got := e.describe(at(2)); got != "building 2/2" {
		t.Errorf("got %q", got)
	}
	e.advance(model.Progress{Solutions: 2, Built: 2, Runs: 1000, Done: 500, Reused: 500}, at(100))
	e.advance(model.Progress{Solutions: 2, Built: 2, Runs: 1000, Done: 600, Reused: 500}, at(110))
	got := e.describe(at(110))
	want := "600/1000 runs, about 40 s left"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
