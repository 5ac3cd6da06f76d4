// Too slow: tries every set of no cells, then of one, of two, and so on. That is
// right, but an open 20 x 20 board has some 80 billion sets of five.
package main

import "slices"

const aliceWins = 100

// A game holds the board row after row inside a frame of neutral checkers, so
// that a walk needs no bounds checks.
type game struct {
	cells    []byte
	width    int
	checkers []int
	empty    []int
	seen     []bool
}

func blockThem(board []string) int {
	g := game{width: len(board) + 2}
	g.cells = slices.Repeat([]byte{'N'}, g.width*g.width)
	g.seen = make([]bool, len(g.cells))
	for r, row := range board {
		copy(g.cells[(r+1)*g.width+1:], row)
	}
	for at, content := range g.cells {
		switch content {
		case 'A':
			g.checkers = append(g.checkers, at)
		case '.':
			g.empty = append(g.empty, at)
		}
	}
	for _, at := range g.checkers {
		if g.cells[at+1] == 'A' || g.cells[at+g.width] == 'A' {
			return aliceWins
		}
	}
	count := 0
	for !g.canBlock(count, g.empty) {
		count++
	}
	return count
}

// canBlock reports whether Bob wins by taking count more of the candidates.
func (g *game) canBlock(count int, candidates []int) bool {
	if count == 0 {
		clear(g.seen)
		return !g.meets(g.checkers[0]) && !g.meets(g.checkers[1])
	}
	for i, at := range candidates {
		g.cells[at] = 'B'
		won := g.canBlock(count-1, candidates[i+1:])
		g.cells[at] = '.'
		if won {
			return true
		}
	}
	return false
}

// meets reports whether a checker on the given cell can walk up to another.
func (g *game) meets(at int) bool {
	g.seen[at] = true
	for _, next := range [...]int{at - 1, at + 1, at - g.width, at + g.width} {
		if !g.seen[next] && (g.cells[next] == 'A' || g.cells[next] == '.' && g.meets(next)) {
			return true
		}
	}
	return false
}
