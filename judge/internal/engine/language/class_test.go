package language

import (
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
)

func TestDeclarationAvoidsReservedWords(t *testing.T) {
	sig, err := harness.ParseSignature("Task", "boolean select(long[] from, char[][] native, String union, double range)")
	if err != nil {
		t.Fatal(err)
	}
	for syntax, want := range map[model.Syntax]string{
		"cpp":    "bool select(vector<long long> from, vector<vector<char>> native, string union_, double range)",
		"java":   "boolean select(long[] from, char[][] native_, String union, double range)",
		"python": "def select(self, from_: list[int], native: list[list[str]], union: str, range: float) -> bool",
		"go":     "func select_(from []int64, native [][]byte, union string, range_ float64) bool",
	} {
		if got := Of(&model.Language{Syntax: syntax}).Class.Declaration(sig); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
