package check

import (
	"errors"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

func TestReturnedValuesCompareAsInPython(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		got, want, fault string
		tolerance        float64
		call             model.Call
	}{
		{got: `[1, true, null, "é", {}, []]`, want: ` [1.0,1,null,"\u00e9",{ },[ ]]` + "\n"},
		{got: `{"a": 1, "b": [2]}`, want: `{"b": [2], "a": 1}`},
		{got: `[NaN, Infinity, -0.0, 1e+22]`, want: `[NaN,1e999,0,10000000000000000000000]`},
		{got: `9007199254740993`, want: `9007199254740992.0`, fault: "expected 9007199254740992.0, got 9007199254740993"},
		{got: `100000000000000000001`, want: `100000000000000000000`, tolerance: 1e-6, fault: "expected"},
		{got: `[0.30000000000000004]`, want: `[0.3]`, fault: "at [0]: expected 0.3"},
		{got: `[0.30000000000000004]`, want: `[0.3]`, tolerance: 1e-6},
		{got: `1.5`, want: `Infinity`, tolerance: 1e-6, fault: "expected"},
		{got: `["\ud800", "\ud83d\ude00\ufffd"]`, want: `["\uD800", "😀\uFFFD"]`},
		{got: `"\ud800"`, want: `"\ud801"`, fault: "expected"},
		{got: `"\ufffd\ud800"`, want: `"\ud800\ufffd"`, fault: "expected"},
		{got: `"\ufffd\\ud800"`, want: `"\ufffd\ud800"`, fault: "expected"},
		{got: `"1"`, want: `1`, fault: "expected"},
		{got: `null`, want: `0`, fault: "expected"},
		{got: `[]`, want: `{}`, fault: "expected"},
		{got: `[1, 2]`, want: `[1]`, fault: "expected a list of length 1, got one of length 2"},
		{got: `{"a": {}}`, want: `{"a": {"b": 1}}`, fault: `at ["a"]: expected the key "b"`},
		{got: `{1: 2}`, want: `{"1": 2}`, fault: "did not expect the key 1"},
		{got: `{-1: 2}`, want: `{"-1": 2}`, call: model.Call{IntegerKeys: true}},
		{got: `[3]`, want: `[[3]]`, fault: "at [0]"},
		{got: `[3]`, want: `[[3]]`, call: model.Call{WrappedAnswer: true}},
	} {
		d, err := Returned(result.Checker{Tolerance: c.tolerance}, c.call, strings.NewReader("="+c.got), strings.NewReader(c.want))
		isOtherFault := d != nil && !strings.HasPrefix(d.Message, c.fault)
		if err != nil || (d == nil) != (c.fault == "") || isOtherFault {
			t.Errorf("%s for %s: got %+v, %v; want the fault %q", c.got, c.want, d, err, c.fault)
		}
	}
}

func TestBrokenRepliesAreNoValue(t *testing.T) {
	t.Parallel()
	for _, reply := range []string{"", "1", "=", "=[1,]", "=[1", `={"a"}`, `="\`, "=1 2", "=01", "=" + strings.Repeat("[", 20000)} {
		if _, err := Returned(result.Checker{}, model.Call{}, strings.NewReader(reply), strings.NewReader("1")); !errors.Is(err, ErrNoValue) {
			t.Errorf("%.20q: got %v, want ErrNoValue", reply, err)
		}
	}
}

func TestNumericLines(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("7", 3*margin)
	for _, c := range []struct {
		got, want string
		agree     bool
	}{
		{"\n 1.0   2e1 \r\n\n  a b\n\n", "1 20\n\na b", true},
		{long + " x\n", long + " x", true},
		{"", " \n", true},
		{long + "1", long + "2", false},
		{long + " 1", long + "1", false},
		{"1\n2", "1 2", false},
		{"1\n\n2", "1\n2", false},
		{"1", "1\n2", false},
		{"a  b", "a b", false},
		{"1.0 a", "1 a", false},
		{"a 1.0", "a 1", false},
		{"yes", "YES", false},
		{"50000000000000001", "50000000000000000", false},
	} {
		d, err := Text(result.Checker{Compare: result.Lines, Numeric: true}, strings.NewReader(c.got), strings.NewReader(c.want))
		if err != nil || (d == nil) != c.agree {
			t.Errorf("%.20q for %.20q: got %.80v, %v", c.got, c.want, d, err)
		}
	}
}
