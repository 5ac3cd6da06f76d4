package language

import (
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
)

func TestSolutionDeclaresItsOwnTypes(t *testing.T) {
	given, err := harness.ParseSignature("Solution", "def f(self, n: int, w: List[str]) -> int:")
	if err != nil {
		t.Fatal(err)
	}
	const java = "long f(int n, List<String> w)"
	for _, c := range []struct{ syntax, source, want string }{
		{"java", "class Solution {\npublic long\nf(int n, List<String> w) { return 0; } }", java},
		{"java", "class Solution { public long f(int n, List<String> w) throws Exception { return 0; } }", java},
		{"java", `class Solution { @SuppressWarnings("all") public long f(int n, List<String> w) { return 0; } }`, java},
		{"java", "class Solution { private int f(int n, char[] w) { return 0; } public " + java + " { return 0; } }", java},
		{"cpp", "class Solution {\npublic: inline long long f(int n, vector<char>& w) noexcept {} };", "long long f(int n, vector<char> w)"},
		{"go", "var x int\n\nfunc f(\n\t_ int,\n\t_ []byte,\n) int64 { return 0 }", "func f(n int, w []byte) int64"},
	} {
		class := Of(&model.Language{Syntax: model.Syntax(c.syntax)}).Class
		if got := class.Declaration(class.AsDeclared(given, []byte(c.source))); got != c.want {
			t.Errorf("%q is read as %q, want %q", c.source, got, c.want)
		}
	}
}
