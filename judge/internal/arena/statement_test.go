package arena

import (
	"strings"
	"testing"
)

// sketch writes elements as tag(children), and leaves out blank paragraphs.
func sketch(children []any) (s string) {
	for _, child := range children {
		if e, ok := child.(element); !ok {
			s += child.(string)
		} else if inner := sketch(e.Children); strings.TrimSpace(inner) != "" {
			s += e.Tag + "(" + inner + ")"
		}
	}
	return s
}

func TestLayOutLosesNothingOfAStatement(t *testing.T) {
	for statement, want := range map[string]string{
		`$\sum_{i=1}^{n} a_{i}$ and $\{a*b*c\}$, *so*`: `p($\sum_{i=1}^{n} a_{i}$ and $\{a*b*c\}$, em(so))`,
		"$$\nx_{1} \\\\\n- y_{2}\n$$":                  `p($$ x_{1} \\ - y_{2} $$)`,
		"$5 or *only* $4":                              "p($5 or em(only) $4)",
		"`$` is *a wall*, as is `$`":                   "p(code($) is em(a wall), as is code($))",
		"    $_*$":                                     "pre($_*$)",
		"Limits:\n- one\n- two":                        "p(Limits:)ul(li(p(one))li(p(two)))",
		"- one\n\n```\n1 2\n3\n```\nafter":             "ul(li(p(one)))pre(1 2\n3)p(after)",
	} {
		if got := sketch(parseStatement("s.md", statement)); got != want {
			t.Errorf("%q is laid out as %q, want %q", statement, got, want)
		}
	}
}
