package model

import (
	"strings"
	"testing"
	"time"
)

func testParser[T comparable](t *testing.T, parse func(string) (T, error), good map[string]T, bad map[string][]string) {
	t.Helper()
	for s, want := range good {
		if got, err := parse(s); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", s, got, err, want)
		}
	}
	for want, texts := range bad {
		for _, s := range texts {
			if _, err := parse(s); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", s, err, want)
			}
		}
	}
}

func TestParseDuration(t *testing.T) {
	testParser(t, ParseDuration,
		map[string]time.Duration{
			"2s":         2 * time.Second,
			" 2 Seconds": 2 * time.Second,
			"2\u00a0s":   2 * time.Second,
			".3s":        300 * time.Millisecond,
			"1ms":        time.Millisecond,
			"1.5m":       90 * time.Second,
		},
		map[string][]string{
			"such as 2s or 500ms": {"", "2", "-1s", "1,5s", "2MB", "s"},
			"out of range":        {"0s", "0.5ms", "99999999999999999999s"},
		})
}

func TestParseSize(t *testing.T) {
	testParser(t, ParseSize,
		map[string]int64{"256MB": 256 << 20, "256 MiB": 256 << 20, "1.5g": 3 << 29, "64kb": 65536, "50000B": 50000},
		map[string][]string{"such as 256MB": {"", "256", "-1MB", "1,024MB", "2s"}, "out of range": {"0MB", "1025GB"}})
	testParser(t, ParseMemory, map[string]int64{"1MB": 1 << 20}, map[string][]string{"at least 1MB": {"256KB"}})
}

func TestParseFactor(t *testing.T) {
	testParser(t, ParseFactor, map[string]float64{"1.5": 1.5}, map[string][]string{
		"like 1.5":    {"2x", "1,5"},
		"0.01 to 100": {"0", "-1", "NaN", "Inf"},
	})
}

func TestFormatting(t *testing.T) {
	for want, got := range map[string]string{
		"2 s": FormatDuration(2 * time.Second), "1.5 s": FormatDuration(1500 * time.Millisecond), "500 ms": FormatDuration(time.Second / 2),
		"1536 MB": FormatSize(1536 * MB), "1025 KB": FormatSize(MB + KB), "50000 B": FormatSize(50000),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestScaledLimits(t *testing.T) {
	if l := DefaultLimits.Scaled(1.5); l.Time != 3*time.Second || l.Wall != 7*time.Second || l.Memory != 256*MB {
		t.Errorf("a derived wall limit: %+v", l)
	}
	halved := (Limits{Time: 2 * time.Second, Wall: 4 * time.Second, Compile: time.Minute}).Scaled(0.5)
	if halved.Time != time.Second || halved.Wall != 2*time.Second || halved.Compile != time.Minute {
		t.Errorf("a given wall limit: %+v", halved)
	}
}

func TestAReferencesCheckerHasASolutionsCheckersLimits(t *testing.T) {
	got := DefaultLimits.ForJury().ForJury()
	want := DefaultLimits.ForJury()
	if got != want || got.Time == 0 {
		t.Errorf("the limits are %+v, want %+v", got, want)
	}
}
