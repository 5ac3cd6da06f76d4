package stress

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/harness"
)

// isStarryTree holds for a tree on the labels from first, with a vertex of degree 4: the least has 5 vertices.
func isStarryTree(n, first int, from, to []int) bool {
	if n < 1 || len(from) != n-1 || len(to) != n-1 {
		return false
	}
	group := make([]int, n)
	degree := make([]int, n)
	for i := range group {
		group[i] = i
	}
	for i := range from {
		a, b := from[i]-first, to[i]-first
		if min(a, b) < 0 || max(a, b) >= n || group[a] == group[b] {
			return false
		}
		degree[a], degree[b] = degree[a]+1, degree[b]+1
		for v, merged := 0, group[a]; v < n; v++ {
			if group[v] == merged {
				group[v] = group[b]
			}
		}
	}
	return slices.Max(degree) >= 4
}

func upTo(first, n int) (labels []int) {
	for i := range max(0, n) {
		labels = append(labels, first+i)
	}
	return labels
}

// fallsTwice holds for a permutation with three falling neighbours.
func fallsTwice(p []int) bool {
	return slices.Equal(slices.Sorted(slices.Values(p)), upTo(1, len(p))) &&
		slices.ContainsFunc(upTo(0, len(p)-2), func(i int) bool { return p[i] > p[i+1] && p[i+1] > p[i+2] })
}

func column(rows [][]int, at int) (cells []int) {
	for _, row := range rows {
		if len(row) == 2 {
			cells = append(cells, row[at])
		} else {
			cells = append(cells, -1)
		}
	}
	return cells
}

func TestShuffledLabelsShrink(t *testing.T) {
	const n = 30
	random := rand.New(rand.NewPCG(1, 2))
	p, parents, edges := random.Perm(n), make([]int, n), [][]int{}
	for i := range p {
		p[i]++
	}
	parents[p[0]-1] = -1
	for i := 1; i < n; i++ {
		parent := p[random.IntN(i)]
		edges = append(edges, []int{parent, p[i]})
		parents[p[i]-1] = parent - 1
	}
	isStarryParents := func(parents []int) bool {
		root := slices.Index(parents, -1)
		return root >= 0 && isStarryTree(len(parents), 0, withoutRows(parents, []int{root}), withoutRows(upTo(0, len(parents)), []int{root}))
	}

	for name, c := range map[string]struct {
		rows  [][]int
		want  int
		fails func(head []int, rest [][]int) bool
	}{
		"a tree": {append([][]int{{n}}, edges...), 5, func(head []int, rest [][]int) bool {
			return len(head) == 1 && isStarryTree(head[0], 1, column(rest, 0), column(rest, 1))
		}},
		"counted edges, and values": {append([][]int{{n, n - 1}, p}, edges...), 5, func(head []int, rest [][]int) bool {
			return len(head) == 2 && head[0] == head[1]+1 && len(rest) > 0 && len(rest[0]) == head[0] &&
				isStarryTree(head[0], 1, column(rest[1:], 0), column(rest[1:], 1))
		}},
		"parents": {[][]int{{n}, parents}, 5, func(head []int, rest [][]int) bool {
			return len(head) == 1 && len(rest) == 1 && len(rest[0]) == head[0] && isStarryParents(rest[0])
		}},
		"a permutation": {[][]int{{n}, p}, 3, func(head []int, rest [][]int) bool {
			return len(head) == 1 && len(rest) == 1 && len(rest[0]) == head[0] && fallsTwice(rest[0])
		}},
	} {
		var input []byte
		for _, row := range c.rows {
			input = fmt.Appendln(input, strings.Trim(fmt.Sprint(row), "[]"))
		}
		got := least(t, textReductions, input, func(input []byte) bool {
			var rows [][]int
			for line := range strings.Lines(string(input)) {
				var row []int
				if json.Unmarshal([]byte("["+strings.Join(strings.Fields(line), ",")+"]"), &row) != nil {
					return false
				}
				rows = append(rows, row)
			}
			return len(rows) > 0 && c.fails(rows[0], rows[1:])
		})
		if strings.Fields(string(got))[0] != strconv.Itoa(c.want) {
			t.Errorf("%s: got %q, want a size of %d", name, got, c.want)
		}
	}

	var size int
	var a, b []int
	var pairs [][]int
	for signature, c := range map[string]struct {
		args, into []any
		want       int
		fails      func() bool
	}{
		"int f(int n, vector<int> a, vector<int> b)": {[]any{n, column(edges, 0), column(edges, 1)}, []any{&size, &a, &b}, 5, func() bool {
			return isStarryTree(size, 1, a, b)
		}},
		"int f(int n, vector<vector<int>> edges)": {[]any{n, edges}, []any{&size, &pairs}, 5, func() bool {
			return isStarryTree(size, 1, column(pairs, 0), column(pairs, 1))
		}},
		"int f(vector<int> parents)":  {[]any{parents}, []any{&a}, 5, func() bool { size = len(a); return isStarryParents(a) }},
		"int f(int n, vector<int> p)": {[]any{n, p}, []any{&size, &a}, 3, func() bool { return size == len(a) && fallsTwice(a) }},
	} {
		sig, err := harness.ParseSignature("C", signature)
		if err != nil {
			t.Fatal(err)
		}
		list, _ := json.Marshal(c.args)
		input, err := harness.ParseArgs(sig, list)
		if err != nil {
			t.Fatal(err)
		}
		fails := func(input []byte) bool {
			var list bytes.Buffer
			into := slices.Clone(c.into)
			return harness.WriteArgsJSON(&list, sig, harness.NewDecoder(bytes.NewReader(input))) == nil &&
				json.Unmarshal(list.Bytes(), &into) == nil && c.fails()
		}
		if !fails(least(t, valueReductions(sig), input, fails)) || size != c.want {
			t.Errorf("%s: got a size of %d, want %d", signature, size, c.want)
		}
	}
}
