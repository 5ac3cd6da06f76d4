package check

import (
	"bytes"
	"errors"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/harness"
)

func TestValuesInAnyOrder(t *testing.T) {
	for _, c := range []struct {
		returns   string
		rule      result.Checker
		got, want string
		same      bool
	}{
		{"int[]", result.Checker{AnyOrder: 1}, "[2,1,2]", "[1,2,2]", true},
		{"int[]", result.Checker{AnyOrder: 1}, "[2,1,1]", "[1,2,2]", false},
		{"int[]", result.Checker{AnyOrder: 1}, "[1,2,2]", "[1,2]", false},
		{"int[][]", result.Checker{AnyOrder: 1}, "[[3],[1,2]]", "[[1,2],[3]]", true},
		{"int[][]", result.Checker{AnyOrder: 1}, "[[3],[2,1]]", "[[1,2],[3]]", false},
		{"int[][]", result.Checker{AnyOrder: 2}, "[[2],[3,1]]", "[[1,3],[2]]", true},
		{"double[]", result.Checker{AnyOrder: 1, Tolerance: 1e-5}, "[2,1.000001]", "[1,2]", true},
		{"String[]", result.Checker{AnyOrder: 1, IgnoreCase: true}, `["B","a"]`, `["A","b"]`, true},
		{"TreeNode[]", result.Checker{AnyOrder: 1}, "[[1,2],[1,null,2]]", "[[1,null,2],[1,2]]", true},
		{"TreeNode[]", result.Checker{AnyOrder: 1}, "[[1,2,3]]", "[[1,3,2]]", false},
	} {
		sig, _ := harness.ParseSignature("A", c.returns+" f()")
		got, gotErr := harness.ParseExampleOutput(sig, c.got)
		want, wantErr := harness.ParseExampleOutput(sig, c.want)
		reply := append(make([]byte, 8), got...)
		d, err := Value(c.rule, sig.Returns, bytes.NewReader(reply), bytes.NewReader(want))
		if err := errors.Join(gotErr, wantErr, err); err != nil || (d == nil) != c.same {
			t.Errorf("%+v gave %+v and %v", c, d, err)
		}
		if _, err := Value(c.rule, sig.Returns, bytes.NewReader(reply[:len(reply)-1]), bytes.NewReader(want)); !errors.Is(err, ErrNoValue) {
			t.Errorf("%+v, cut short, gave %v", c, err)
		}
	}
}

func TestIgnoringCaseKeepsInvalidBytesApart(t *testing.T) {
	var c valueComparison
	c.IgnoreCase = true
	if c.differOnlyInCase("\xff", "\ufffd") || c.differOnlyInCase("\xc3", "\x89") {
		t.Error("different bytes were taken for the same letter")
	}
	if !c.differOnlyInCase("a\xff", "A\xff") || !c.differOnlyInCase("é", "É") {
		t.Error("case was not ignored")
	}
	if c.folded("\xc3") == c.folded("\x89") || c.folded("a\xff") != c.folded("A\xff") {
		t.Error("sorting and comparing disagree on which strings are equal")
	}
}
