package stress

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/harness"
)

// least applies reductions as a shrinker does, with no programs. It fails if they go round in a circle.
func least(t *testing.T, reductions []reduction, input []byte, fails func([]byte) bool) []byte {
	t.Helper()
	seen := map[string]bool{string(input): true}
	for again := true; again; {
		again = false
		for _, reduction := range reductions {
			for offer := range reduction(input) {
				if !bytes.Equal(offer, input) && fails(offer) {
					if seen[string(offer)] {
						t.Fatalf("%q came again", offer)
					}
					input = offer
					seen[string(offer)] = true
					again = true
					break
				}
			}
		}
	}
	return input
}

func TestTextKeepsItsCounts(t *testing.T) {
	counted := func(count string, n int) bool { return count == strconv.Itoa(n) }
	for name, c := range map[string]struct {
		input, want string
		fails       func(l [][]string, text string) bool
	}{
		"parallel arrays": {"4 9\n5 6 70 8\n1 2 3 4\n", "1 0\n70\n0\n", func(l [][]string, text string) bool {
			return len(l) == 3 && len(l[0]) == 2 && counted(l[0][0], len(l[1])) && len(l[1]) == len(l[2]) && slices.Contains(l[1], "70")
		}},
		"blanks at the ends of lines": {"3\n5 70 8 \n", "1\n70\n", func(_ [][]string, text string) bool {
			tokens := strings.Fields(text)
			return len(tokens) > 1 && counted(tokens[0], len(tokens)-1) && slices.Contains(tokens, "70")
		}},
		"edges": {"9 3\n1 2\n7 7\n4 5\n", "0 1\n7 7\n", func(l [][]string, text string) bool {
			return len(l[0]) == 2 && counted(l[0][1], len(l)-1) && strings.Contains(text, "\n7 7\n")
		}},
		"a square": {"4\n.#..\n..#.\n#..X\n....\n", "1\nX\n", func(l [][]string, text string) bool {
			return len(l[0]) == 1 && counted(l[0][0], len(l)-1) && strings.Contains(text, "X") &&
				!slices.ContainsFunc(l[1:], func(row []string) bool { return len(row) != 1 || len(row[0]) != len(l)-1 })
		}},
		"several tests": {"3\n2\n1 1\n2\n5 6\n1\n8\n", "1\n1\n6\n", func(l [][]string, text string) bool {
			for i := 1; i+1 < len(l); i += 2 {
				if len(l[i]) != 1 || !counted(l[i][0], len(l[i+1])) {
					return false
				}
			}
			return len(l)%2 == 1 && len(l[0]) == 1 && counted(l[0][0], len(l)/2) && strings.Contains(text, "6\n")
		}},
	} {
		got := least(t, textReductions, []byte(c.input), func(input []byte) bool {
			var l [][]string
			for line := range strings.Lines(string(input)) {
				l = append(l, strings.Fields(line))
			}
			return len(l) > 0 && c.fails(l, string(input))
		})
		if string(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestValuesShrinkByType(t *testing.T) {
	for _, c := range []struct {
		signature, input, want string
		fails                  func(args []any) bool
	}{
		{"int f(vector<string> board)", `{"a.bc", "...X", "d...", ".e.."}`, `[["X"]]`, func(args []any) bool {
			rows := args[0].([]any)
			return strings.Contains(fmt.Sprint(rows), "X") && !slices.ContainsFunc(rows, func(row any) bool {
				return len(row.(string)) != len(rows)
			})
		}},
		{"int f(int n, vector<int> a, vector<double> b, bool c)", `3 {5, -900, 7} {1.5, 2.25, 3.75} true`, `[1, [-101], [0], false]`,
			func(args []any) bool {
				a := args[1].([]any)
				return args[0] == int64(len(a)) && len(a) == len(args[2].([]any)) &&
					slices.ContainsFunc(a, func(x any) bool { return x.(int64) < -100 })
			}},
		{"int f(vector<vector<long long>> a, char c)", `{{1, 2, 3}, {4, 77}}, 'x'`, `[[[77]], "x"]`, func(args []any) bool {
			return strings.Contains(fmt.Sprint(args[0]), "77")
		}},
	} {
		sig, err := harness.ParseSignature("C", c.signature)
		if err != nil {
			t.Fatal(err)
		}
		input, err := harness.ParseArgs(sig, []byte(c.input))
		if err != nil {
			t.Fatal(err)
		}
		input = least(t, valueReductions(sig), input, func(input []byte) bool {
			d := harness.NewDecoder(bytes.NewReader(input))
			args := []any{}
			for _, p := range sig.Params {
				args = append(args, d.Value(p.Type))
			}
			return c.fails(args)
		})
		var got strings.Builder
		harness.WriteArgsJSON(&got, sig, harness.NewDecoder(bytes.NewReader(input)))
		if got.String() != c.want+"\n" {
			t.Errorf("%s: got %s, want %s", c.signature, &got, c.want)
		}
	}
}

func TestShrinkingAnyTextEnds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"0", "1", "2", "3", "-4", "10", "ab", "#.#", "1.5", "é", "", " ", " ", " ", "\n", "\n", "\r\n"}
	for range 500 {
		var input []byte
		for range random.IntN(16) {
			input = append(input, words[random.IntN(len(words))]...)
		}
		least(t, textReductions, input, func(offer []byte) bool { return crc32.ChecksumIEEE(offer)%3 == 0 })
	}
}
