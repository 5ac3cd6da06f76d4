package harness

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestSignaturesAsLeetCodeGivesThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"vector<ListNode*> f(TreeNode* root, vector<vector<int>> a, vector<vector<int>> b)": {
			"/**\n * struct TreeNode { TreeNode(); };\n */\nclass Solution {\npublic:\n" +
				"    vector<ListNode*> f(TreeNode *root, vector<vector<int>>& a, vector<vector<int>>& b) {\n\n    }\n};",
			"class Solution {\n    public ListNode[] f(TreeNode root, List<List<Integer>> a, List<int[]> b) {\n    }\n}",
			"# class ListNode:\n#     def __init__(self):\nclass Solution:\n" +
				"    def f(self, root: 'TreeNode', a: List[List[int]], b: list[list[int]]) -> List[Optional[ListNode]]:\n",
			"func f(root *TreeNode, a, b [][]int) (lists []*ListNode) {\n\n}",
		},
		"void f(double x, vector<string>& a)": {
			"void f(double x, vector<string>& a) {",
			"public void f(double x, List<String> a)",
			"def f(self, x: float, a: List[str]) -> None:\n    \"\"\"\n    Change a; return nothing.\n    \"\"\"",
			"func f(x float64, a []string)  {",
			"func f(\n\tx float64,\n\ta []string,\n) {",
			"def f(\n    self,\n    x: float,\n    a: List[str],\n) -> None:",
		},
		"long long f(char c, ListNode* head)": {"func f(c byte, head *ListNode) int64", "Long f(Character c, ListNode head)"},
	} {
		for _, written := range spellings {
			if got := Notation.Declaration(parse(t, written)); got != want {
				t.Errorf("%q is read as %q, want %q", written, got, want)
			}
		}
	}
}

func TestClassWithASequenceOfCallsIsRefused(t *testing.T) {
	for _, written := range []string{
		"class Counter {\npublic:\n    Counter(int start) {\n    }\n    int next() {\n    }\n};",
		"class Counter {\n    public Counter() {\n    }\n    public int next() {\n    }\n}",
		"class Counter:\n    def __init__(self):\n    def next(self) -> int:",
		"type Counter struct {\n}\nfunc Constructor() Counter {\n}",
		"func (this *Counter) Next() int {",
		"Counter(int start)",
		"class Codec {\npublic:\n    string encode(string s) {\n    }\n    string decode(string s) {\n    }\n};",
	} {
		if _, err := ParseSignature("Solution", written); !errors.Is(err, ErrManyCalls) {
			t.Errorf("%q: got %v", written, err)
		}
	}
}

func TestExampleInputs(t *testing.T) {
	sig := parse(t, "int f(TreeNode* root, string s)")
	for written, want := range map[string]string{
		`root = [1,null,2], s = "a, b = c"`:           `[[1, null, 2], "a, b = c"]`,
		"Input:\u00a0s = 'x',\r\nroot = [1,null]\r\n": `[[1], "x"]`,
		"[]\n\"\"\n":                     `[[], ""]`,
		`tree = [null], word = "x"`:      `[[], "x"]`,
		`root = [1,null,null,2], s = ""`: "argument root has a value without a parent",
		`root = [2147483648], s = ""`:    "argument root[0] is 2147483648, but a node holds an int",
		`root = [1], s = "", pos = 1`:    "the input has 3 values (root, s, pos)",
		`s = "", other = [1]`:            "two values for s",
		`root = [1,`:                     `there is no JSON value at "[1,"`,
		`root = [1], s =`:                "there is no JSON value",
	} {
		var got bytes.Buffer
		wire, err := ParseExampleInput(sig, []byte(written))
		if err == nil {
			err = WriteArgsJSON(&got, sig, NewDecoder(bytes.NewReader(wire)))
		}
		wrongError := err != nil && !strings.Contains(err.Error(), want)
		wrongValue := err == nil && got.String() != want+"\n"
		if wrongError || wrongValue {
			t.Errorf("%q gave %q and %v, want %q", written, got.String(), err, want)
		}
	}
}

func TestParameterWithoutATypeIsRefused(t *testing.T) {
	for written, want := range map[string]string{
		"func f(a, b,) int":                            "expected a type",
		"class Solution(object):\n    def f(self, a):": "copy the signature for Python3",
	} {
		if _, err := ParseSignature("Solution", written); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", written, err, want)
		}
	}
}

func TestOnlyStringOfAnExampleMayHaveLostItsQuotes(t *testing.T) {
	sig := parse(t, "int f(string s)")
	for written, want := range map[string]string{"a b": "a b", "121": "121", "": "", "()[]": "()[]", `"a"`: "a", `s = "a"`: "a"} {
		wire, err := ParseExampleInput(sig, []byte(written))
		if err != nil || !bytes.Equal(wire, AppendValue(nil, want)) {
			t.Errorf("%q gave %q and %v, want %q", written, wire, err, want)
		}
	}
	if _, err := ParseExampleInput(sig, []byte("s = abc")); err == nil {
		t.Error("a named string without quotes was accepted")
	}
}

func TestHugeTreeIsRefused(t *testing.T) {
	sig := parse(t, "int f(TreeNode* root)")
	items := slices.Repeat([]any{Plain("1")}, MaxTreeNodes+1)
	if _, err := EncodeArgs(sig, []any{items[1:]}); err != nil {
		t.Error(err)
	}
	if _, err := EncodeArgs(sig, []any{items}); err == nil || !strings.Contains(err.Error(), "has 500001 nodes") {
		t.Errorf("got %v", err)
	}
}

func TestExampleOutputs(t *testing.T) {
	for _, c := range []struct {
		returns string
		output  any
		want    string
	}{
		{"string", `"a b"`, `"a b"`},
		{"string", "a b", `"a b"`},
		{"string", Plain("007"), `"007"`},
		{"string", "", `""`},
		{"bool", "True", "true"},
		{"double", "Output: 2.50000", "2.5"},
		{"TreeNode*", []any{Plain("1"), nil, Plain("2")}, "[1,null,2]"},
		{"ListNode*", "null", "[]"},
	} {
		sig := parse(t, c.returns+" f()")
		wire, err := ParseExampleOutput(sig, c.output)
		if got := Format(sig.Returns, NewDecoder(bytes.NewReader(wire))); err != nil || got != c.want {
			t.Errorf("%q as %s gave %s and %v, want %s", c.output, c.returns, got, err, c.want)
		}
	}
	if _, err := ParseExampleOutput(parse(t, "int f()"), "2, nums = [1,2,_]"); err == nil {
		t.Error("an output of two values was accepted")
	}
}
