package report

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/gavel/gavel/judge/internal/output/rank"
)

// parseMarkdown counts a document's elements but for text and code spans, and
// gives the text that is outside code.
func parseMarkdown(written string) (elements map[string]int, prose string) {
	source := []byte(written)
	elements = map[string]int{}
	var outside strings.Builder
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(mdtext.NewReader(source))
	ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			outside.Write(n.Value(source))
		default:
			if entering {
				elements[n.Kind().String()]++
			}
		}
		return ast.WalkContinue, nil
	})
	return elements, outside.String()
}

func TestMarkdownWithHostileText(t *testing.T) {
	for name, sample := range ciSamples {
		harmless := sample()
		wrapStrings(reflect.ValueOf(harmless), "x")
		want, _ := parseMarkdown(rendered(t, WriteMarkdown, harmless))
		lacksTable := name != "error" && want["Table"] == 0
		if want["HTMLBlock"] != 1 || lacksTable {
			t.Fatalf("%s has %v", name, want)
		}
		for _, hostile := range hostileTexts {
			report := sample()
			wrapStrings(reflect.ValueOf(report), hostile)
			written := rendered(t, WriteMarkdown, report)
			got, prose := parseMarkdown(written)
			if !maps.Equal(got, want) {
				t.Fatalf("%q changes %v to %v in:\n%s", hostile, want, got, written)
			}
			// GitHub acts on more than the parser does: mentions, references, emoji and mathematics.
			if strings.ContainsAny(prose, "@#$&<>[]`|\\*_~") || strings.Contains(prose, ":smile:") || strings.Contains(prose, "invalid") {
				t.Fatalf("%q is outside code in:\n%s", hostile, written)
			}
		}
	}
}

func TestMarkdownFitsAStepSummary(t *testing.T) {
	// Each of these words grows the most when it is made inert.
	long := strings.Repeat("` | ", 500)
	crowded := func(problems, solutions int) *result.Report {
		report := uniformRun(problems, solutions, 1, "```")
		report.Gate = &result.Gate{}
		report.Error = strings.Repeat("```\x00", 1<<18)
		for i := range report.Results {
			r := &report.Results[i]
			r.Solution = fmt.Sprint(i, long)
			r.Notes = []string{long}
			report.Warnings = append(report.Warnings, long)
			report.Gate.Changes = append(report.Gate.Changes, result.Change{
				Kind:       result.Broke,
				Regression: true,
				Problem:    r.Problem,
				Solution:   r.Solution,
				Cases:      []string{r.Cases[0].Name},
				Message:    long,
			})
		}
		return report
	}
	for _, report := range []*result.Report{crowded(1, 1500), crowded(20, 75), crowded(1500, 1)} {
		for _, report.Ranking = range []*result.Ranking{nil, rank.Of(report)} {
			written := rendered(t, WriteMarkdown, report)
			if len(written) >= 1<<20 || !strings.HasPrefix(written, "<!-- gavel -->\n") {
				t.Errorf("it has %d bytes, and begins %.20q", len(written), written)
			}
			for _, want := range []string{" more rows.", "1480 more warnings.", "```diff", "1490 more failing solutions."} {
				if !strings.Contains(written, want) {
					t.Errorf("with %d problems, %q is missing", len(report.Problems), want)
				}
			}
		}
	}
}

func TestMarkdownShowsALargeRankingWhole(t *testing.T) {
	report := uniformRun(1, 200, 500, "x")
	report.Ranking = rank.Of(report)
	if written := rendered(t, WriteMarkdown, report); strings.Count(written, "| 0/500 |") != 200 {
		t.Errorf("rows are missing from:\n%s", written)
	}
}

func TestMarkdownLeavesPossessivesAsProse(t *testing.T) {
	got := mdProse("the baseline's build, a'b")
	want := "the baseline's build, `a'b`"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
