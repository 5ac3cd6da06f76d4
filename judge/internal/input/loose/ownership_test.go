package loose

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/input/archive"
)

func TestWhoseCasesAreWhose(t *testing.T) {
	for _, c := range []struct{ file, neighbours, cases, takes, mentions, savesAs string }{
		{"a", "b", "a1 a/2 b1 c1", "a1 a/2", "c1", "a"},
		{"A", "b", "A_1 B_1", "A_1", "", "a"},
		{"a_brute", "a b", "a1 b1", "a1", "", "a"},
		{"d", "a", "a1 c1", "", "a1 c1", "d"},

		// A copy of a solution takes no case from it.
		{"a", "a2", "a1 a2 a3 a21", "a1 a2 a3 a21", "", "a"},
		{"a2", "a", "a1 a2 a3", "a1 a2 a3", "", "a"},
		{"sol", "sol_2", "sol_1 sol_2", "sol_1 sol_2", "", "sol"},
		{"a2", "", "a1 a2 a3", "a2", "a1 a3", "a2"},
		{"two", "two_sum", "two1 two_sum two_sum1", "two1", "two_sum two_sum1", "two"},
		{"a", "a2", "a1 a2-1", "a1", "a2-1", "a"},

		{"c1", "c2", "c11 c12 c21", "c11 c12", "c21", "c1"},
		{"c1", "c2", "c1-1 c2-1", "c1-1", "c2-1", "c1"},
		{"c1", "c2", "c1 c2", "c1", "c2", "c1"},
		{"1850a", "", "1850A_1 1850B_1", "1850A_1", "1850B_1", "1850a"},
		{"apples", "", "apples1 pears1 big 1 sample-1", "apples1 big 1 sample-1", "pears1", "apples"},
		{"apples", "", "apples pears", "apples", "pears", "apples"},

		// Cases that are named for nothing.
		{"main", "gen", "1 edge1 big", "1 edge1 big", "", "mine"},
		{"1", "", "1 2 12", "1 2 12", "", "1"},
		{"main", "1", "1 2", "2", "1", "mine"},
		{"1000", "", "1000-1 1001-1", "1000-1", "1001-1", "1000"},
		{"a", "b", "a1 1", "a1 1", "", "a"},
		{"a", "b", "a1 b1 1", "a1", "1", "a"},
		{"fast", "sol", "sol-1", "", "sol-1", "fast"},
		{"fast", "sol", "1 sol-1", "1", "sol-1", "mine"},

		// A solution may be called what cases often are.
		{"test", "a", "test1 a1", "test1", "a1", "test"},
		{"a", "test", "test1 a1", "a1", "test1", "a"},
		{"sol", "test", "test1 test2", "test1 test2", "", "mine"},
		{"mine", "", "edge1 mine-1", "edge1 mine-1", "", "mine"},
	} {
		var cases []archive.Loose
		for name := range strings.FieldsSeq(c.cases) {
			cases = append(cases, archive.Loose{Path: name, Name: name, Answer: name})
		}
		stems := map[string]bool{stemOf(c.file + ".py"): true}
		for stem := range strings.FieldsSeq(c.neighbours) {
			stems[stem] = true
		}
		isJudged := func(stem string) bool { return stem == c.file }
		found := newOwnerIndex(cases, stems, isLetter(stemOf(c.file+".py")), isJudged).casesOf(c.file + ".py")
		got := [3]string{strings.Join(found.Inputs, " "), strings.Join(found.Others, " "), found.savingPrefix("mine")}
		if want := [3]string{c.takes, c.mentions, c.savesAs}; got != want {
			t.Errorf("%s beside %q, with %s: got %q, want %q", c.file, c.neighbours, c.cases, got, want)
		}
	}
}
