// Treats the board as any graph, with no use of its geometry. Some best answer
// cuts the first checker off by an "important separator": a cut that cannot be
// pushed further from it without growing. At most 4^k of those have k cells, so
// try each, and part the other two checkers by an ordinary minimum cut.
package main

import (
	"bytes"
	"slices"
	"strings"
)

const (
	aliceWins = 100
	twoFences = 6 // A cell on the rim has at most three neighbours.
	unlimited = 1000
)

// What a cell is. A cut parts all sources from all sinks.
const (
	empty   = '.'
	blocked = 'N'
	source  = 'S'
	sink    = 'T'
)

func blockThem(board []string) int {
	cells := []byte(strings.Join(board, ""))
	for _, role := range []byte{sink, source, source} {
		cells[bytes.IndexByte(cells, 'A')] = role
	}
	for budget := 0; budget <= twoFences; budget++ {
		if separable(cells, len(board), budget) {
			return budget
		}
	}
	return aliceWins // Only checkers that already touch cannot be fenced in.
}

// separable reports whether budget checkers can part the two sources from the
// sinks and from each other.
func separable(cells []byte, n, budget int) bool {
	cut, ok := cutNearSources(cells, n, budget)
	if !ok {
		return false
	}
	cells = slices.Clone(cells)
	if len(cut) == 0 {
		// The sinks are sealed off, so reusing their role changes nothing for them.
		cells[bytes.IndexByte(cells, source)] = sink
		_, ok = cutNearSources(cells, n, budget)
		return ok
	}

	// A cell of the cut is either taken, or left on the sinks' side, which
	// makes the minimum cut larger. Both use up slack, so the search is shallow.
	growSinks(cells, n, cut)
	cells[cut[0]] = blocked
	if separable(cells, n, budget-1) {
		return true
	}
	cells[cut[0]] = sink
	return separable(cells, n, budget)
}

// growSinks makes a sink of every cell on the sinks' side of the cut.
func growSinks(cells []byte, n int, cut []int) {
	var grow func(at int)
	grow = func(at int) {
		for _, next := range neighbours(at, n) {
			if cells[next] == empty && !slices.Contains(cut, next) {
				cells[next] = sink
				grow(next)
			}
		}
	}
	for at := range cells {
		if cells[at] == sink {
			grow(at)
		}
	}
}

// cutNearSources returns the minimum cut that lies closest to the sources,
// unless it has more than budget cells.
func cutNearSources(cells []byte, n, budget int) (cut []int, ok bool) {
	// Cell i is an edge from node 2i to node 2i+1, so that it has a capacity.
	start, finish := 2*len(cells), 2*len(cells)+1
	net := network{leaving: make([][]int, finish+1)}
	for at, role := range cells {
		switch role {
		case blocked:
			continue
		case empty:
			net.connect(2*at, 2*at+1, 1)
		case source:
			net.connect(start, 2*at+1, unlimited)
		case sink:
			net.connect(2*at, finish, unlimited)
			continue
		}
		for _, next := range neighbours(at, n) {
			net.connect(2*at+1, 2*next, unlimited)
		}
	}
	for range budget + 1 {
		reached := make([]bool, finish+1)
		if net.augment(start, finish, reached) {
			continue
		}
		for at, role := range cells {
			if role == empty && reached[2*at] && !reached[2*at+1] {
				cut = append(cut, at)
			}
		}
		return cut, true
	}
	return nil, false
}

func neighbours(at, n int) []int {
	found := make([]int, 0, 4)
	if at >= n {
		found = append(found, at-n)
	}
	if at+n < n*n {
		found = append(found, at+n)
	}
	if at%n > 0 {
		found = append(found, at-1)
	}
	if at%n < n-1 {
		found = append(found, at+1)
	}
	return found
}

type edge struct{ to, spare int }

// A network keeps each edge beside its reverse: edges[i] and edges[i^1].
type network struct {
	edges   []edge
	leaving [][]int
}

func (net *network) connect(from, to, capacity int) {
	net.leaving[from] = append(net.leaving[from], len(net.edges))
	net.leaving[to] = append(net.leaving[to], len(net.edges)+1)
	net.edges = append(net.edges, edge{to, capacity}, edge{from, 0})
}

// augment sends one more unit of flow, if it can.
func (net *network) augment(at, finish int, reached []bool) bool {
	if at == finish {
		return true
	}
	reached[at] = true
	for _, i := range net.leaving[at] {
		if e := net.edges[i]; e.spare > 0 && !reached[e.to] && net.augment(e.to, finish, reached) {
			net.edges[i].spare--
			net.edges[i^1].spare++
			return true
		}
	}
	return false
}
