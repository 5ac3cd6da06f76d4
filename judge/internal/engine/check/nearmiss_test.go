package check

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

func TestANearMissIsOneOnlyIfAllTheRestAgrees(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ output, answer, remark string }{
		{"Yes\nno\n", "YES\nNO\n", "only the letter case differs"},
		{"Yes\nyes\n", "YES\nNO\n", ""},
		{"Yes\n", "YES\nNO\n", ""},
		{"0.5 1", "0.500000 1.000", "all numbers agree to within " + "1e-9"},
		{"0.33333333333 0.66667", "0.333333333 0.666666667", "all numbers agree to within " + "1e-5"},
		{"0.3333333 0.7", "0.333333333 0.666666667", ""},
		{"1000000001", "1000000002", ""},
		{"0.3333333 1000000001", "0.333333333 1000000002", ""},
	} {
		difference, err := Text(result.Checker{Compare: result.Tokens}, strings.NewReader(c.output), strings.NewReader(c.answer))
		if err != nil || difference == nil {
			t.Fatalf("%q against %q: %v, %v", c.output, c.answer, difference, err)
		}
		if _, remark, _ := strings.Cut(difference.Message, "; "); remark != c.remark {
			t.Errorf("%q against %q: the message is %q, want the remark %q", c.output, c.answer, difference.Message, c.remark)
		}
	}
}
