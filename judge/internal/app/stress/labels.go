package stress

import (
	"iter"
	"slices"
	"strconv"
)

// A removal takes a vertex out of a graph, or an index out of an array that
// refers to its own elements, so that the labels still have no gap.
type removal struct {
	label int64
	heir  int64 // takes the place of the label, where that is still named
	rows  []int // the edges or the elements that go, in order
}

func (r removal) rename(n int64) int64 {
	if n == r.label {
		n = r.heir
	}
	if n > r.label {
		n--
	}
	return n
}

func withoutRows[S ~[]E, E any](s S, rows []int) S {
	var kept S
	for i, row := range s {
		if _, goes := slices.BinarySearch(rows, i); !goes {
			kept = append(kept, row)
		}
	}
	return kept
}

// vertexRemovals takes each vertex with all its edges, and then merges it into
// a neighbour. Of those without edges, it takes one from each gap.
func vertexRemovals(from, to []int64) iter.Seq[removal] {
	return func(yield func(removal) bool) {
		labels := slices.Compact(slices.Sorted(slices.Values(slices.Concat(from, to))))
		if labels[0] < 0 {
			return
		}
		for at, label := range slices.Backward(labels) {
			var rows []int
			for i := range from {
				if from[i] == label || to[i] == label {
					rows = append(rows, i)
				}
			}
			if !yield(removal{label, label, rows}) {
				return
			}
			if len(rows) > 1 && !yield(removal{label, from[rows[0]] + to[rows[0]] - label, rows[:1]}) {
				return
			}
			followsGap := at == 0 || labels[at-1] < label-1
			if label > 1 && followsGap && !yield(removal{label - 1, label - 1, nil}) {
				return
			}
		}
	}
}

// indexRemovals takes each element of what may be a permutation or a list of parents.
func indexRemovals(numbers []int64) iter.Seq[removal] {
	return func(yield func(removal) bool) {
		if len(numbers) < 2 || slices.Min(numbers) < -1 || slices.Max(numbers) > int64(len(numbers))+1 {
			return
		}
		for i, n := range slices.Backward(numbers) {
			if !yield(removal{n, n, []int{i}}) {
				return
			}
			// The first element is vertex 0 or 1; or 2, if the root is left out.
			for first := range 3 {
				if !yield(removal{int64(first + i), n, []int{i}}) {
					return
				}
			}
		}
	}
}

// numbers reads some spots, unless one has no number.
func (l lines) numbers(spots []spot) []int64 {
	numbers := make([]int64, len(spots))
	for i, at := range spots {
		var ok bool
		if numbers[i], ok = l.number(at); !ok {
			return nil
		}
	}
	return numbers
}

func (l lines) renamed(r removal, spots []spot) lines {
	edited := make(lines, len(l))
	for i, line := range l {
		edited[i] = slices.Clone(line)
	}
	for i, n := range l.numbers(spots) {
		edited[spots[i].line][spots[i].token] = strconv.FormatInt(r.rename(n), 10)
	}
	return edited
}

// dropVertexLines takes lines that begin with two numbers for edges.
func dropVertexLines(l lines, offer func(lines) bool) {
	for _, rows := range l.blocks(func(line []string) int { return len(line) - 1 }) {
		var starts, ends []spot
		for _, row := range rows {
			starts = append(starts, spot{row, 0})
			ends = append(ends, spot{row, 1})
		}
		from, to := l.numbers(starts), l.numbers(ends)
		if len(rows) < 2 || from == nil || to == nil {
			continue
		}
		largest := max(1, slices.Max(from), slices.Max(to))
		first := min(1, slices.Min(from), slices.Min(to))
		edgeCounts := l.counts(starts[0], equalTo(len(rows)))
		for _, vertexCount := range l.counts(starts[0], func(n int64, _ spot) bool { return n >= largest }) {
			vertices, _ := l.number(vertexCount)
			for r := range vertexRemovals(from, to) {
				edited := l.renamed(r, slices.Concat(starts, ends)).lowered(1, vertexCount)
				// A line of its own may have a value for each vertex.
				for i, line := range edited {
					if at := int(r.label - first); i > vertexCount.line && !slices.Contains(rows, i) && int64(len(line)) == vertices &&
						at < len(line) && vertices > 1 {
						edited[i] = without(line, span{at, at + 1})
					}
				}
				edited = slices.Concat(edited[:rows[0]], withoutRows(edited[rows[0]:], r.rows))
				if !offerCounted(edited, len(r.rows),
					slices.DeleteFunc(slices.Clone(edgeCounts), func(at spot) bool { return at == vertexCount }), offer) {
					return
				}
			}
		}
	}
}

func dropIndexTokens(l lines, offer func(lines) bool) {
	for i, line := range l {
		spots := make([]spot, len(line))
		for j := range spots {
			spots[j] = spot{i, j}
		}
		for r := range indexRemovals(l.numbers(spots)) {
			edited := l.renamed(r, spots)
			edited[i] = withoutRows(edited[i], r.rows)
			if !offerCounted(edited, 1, l.counts(spots[0],
				func(n int64, _ spot) bool { return n == int64(len(line)) || n == int64(len(line))+1 }), offer) {
				return
			}
		}
	}
}

// integers reads some values, unless one is no integer.
func integers(cells []*value) []int64 {
	numbers := make([]int64, len(cells))
	for i, cell := range cells {
		var ok bool
		if numbers[i], ok = cell.scalar.(int64); !ok {
			return nil
		}
	}
	return numbers
}

// A graph is a guess at which of the arguments' values are labels.
type graph struct {
	labels   []*value
	rows     int // how long the arrays are that lose a removal's rows
	removals iter.Seq[removal]
}

func graphsIn(args *value) []graph {
	var graphs []graph
	addEdges := func(starts, ends []*value) {
		if from, to := integers(starts), integers(ends); len(from) > 0 && len(from) == len(to) {
			graphs = append(graphs, graph{slices.Concat(starts, ends), len(from), vertexRemovals(from, to)})
		}
	}
	for i, arg := range args.items {
		if i > 0 {
			addEdges(args.items[i-1].items, arg.items)
		}
		var starts, ends []*value
		for _, row := range arg.items {
			if len(row.items) > 1 {
				starts = append(starts, row.items[0])
				ends = append(ends, row.items[1])
			}
		}
		if len(starts) == len(arg.items) {
			addEdges(starts, ends)
		}
		graphs = append(graphs, graph{arg.items, len(arg.items), indexRemovals(integers(arg.items))})
	}
	return graphs
}

// dropLabels is dropVertexLines and dropIndexTokens for arguments.
func dropLabels(args *value, offer func() bool) {
	for _, g := range graphsIn(args) {
		for r := range g.removals {
			if !g.offerWithout(r, args, offer) {
				return
			}
		}
	}
}

func (g graph) offerWithout(r removal, args *value, offer func() bool) bool {
	labels := integers(g.labels)
	for i, cell := range g.labels {
		cell.scalar = r.rename(labels[i])
		defer func() { cell.scalar = labels[i] }()
	}
	for _, arg := range args.items {
		whole := arg.items
		defer func() { arg.items = whole }()
		if at := int(r.label - min(1, max(0, slices.Min(labels)))); len(whole) == g.rows {
			arg.items = withoutRows(whole, r.rows)
		} else if len(whole) == g.rows+1 { // it has a value for each vertex of a tree
			arg.items = withoutRows(whole, []int{at})
		}
	}
	// Any number that is large enough may count the vertices, and another the edges.
	for _, vertices := range args.items {
		n, ok := vertices.scalar.(int64)
		if !ok || n < max(1, slices.Max(labels)) {
			continue
		}
		vertices.scalar = n - 1
		more := offer()
		for _, edges := range args.items {
			if more && edges != vertices && edges.scalar == int64(g.rows) {
				edges.scalar = int64(g.rows - len(r.rows))
				more = offer()
				edges.scalar = int64(g.rows)
			}
		}
		vertices.scalar = n
		if !more {
			return false
		}
	}
	return offer()
}
