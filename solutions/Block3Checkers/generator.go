// Usage: generator SEED SIZE
//
// Prints the arguments of one Block3Checkers case as a JSON array. SIZE is the
// side of the board, clamped to 2..20. SEED picks where Alice's checkers stand
// and how the neutral ones are laid out.
package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

type cell struct{ row, col int }

// A board is being drawn. Alice's checkers go on last, over whatever is there.
type board struct {
	random
	n        int
	cells    [][]byte
	rim      []cell // clockwise
	checkers []int  // ascending positions in rim
}

func main() {
	rng, size := parseArguments()
	b := &board{random: rng, n: min(max(size, 2), 20)}
	for range b.n {
		b.cells = append(b.cells, slices.Repeat([]byte{'.'}, b.n))
	}
	b.traceRim()
	b.chooseCheckers()
	families := []func(){b.sparse, b.noise, b.clearings, b.strokes, b.tunnels, b.junction, b.junction}
	families[b.below(len(families))]()
	for _, i := range b.checkers {
		b.set(b.rim[i], 'A')
	}

	var rows []string
	for _, row := range b.cells {
		rows = append(rows, strconv.Quote(string(row)))
	}
	fmt.Printf("[[%s]]\n", strings.Join(rows, ","))
}

func (b *board) traceRim() {
	var at cell
	for _, step := range []cell{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
		for range b.n - 1 {
			b.rim = append(b.rim, at)
			at = cell{at.row + step.row, at.col + step.col}
		}
	}
}

// chooseCheckers mostly keeps the checkers apart, because two that touch make
// the rest of the board irrelevant.
func (b *board) chooseCheckers() {
	length := len(b.rim)
	var first, second int // the distances along the rim from one checker to the next
	switch style := b.below(20); {
	case b.n == 2 || style == 0: // two touch
		first, second = 1, b.between(1, length-2)
	case style < 4: // crowded, so that fences can share cells
		first, second = b.between(2, 3), b.between(2, min(4, b.n))
	case style < 11: // anywhere
		first = b.between(2, length-4)
		second = b.between(2, length-first-2)
	default: // evenly spread
		first, second = length/3+b.below(2), length/3+b.below(2)
	}
	start := b.below(length)
	b.checkers = []int{start, (start + first) % length, (start + first + second) % length}
	slices.Sort(b.checkers)
}

func (b *board) sparse() { b.scatter(b.below(12)) }

func (b *board) noise() { b.scatter(b.between(10, 55)) }

// clearings is noise that leaves the checkers room, so that the cheapest walls
// are seldom the fences next to them.
func (b *board) clearings() {
	b.scatter(b.between(15, 45))
	radius := b.between(1, 1+b.n/6)
	for _, i := range b.checkers {
		b.clearAround(b.rim[i], radius)
	}
}

// strokes draws straight and diagonal lines.
func (b *board) strokes() {
	for range b.between(1, b.n) {
		at, step := b.anyCell(), []cell{{0, 1}, {1, 0}, {1, 1}, {1, -1}}[b.below(4)]
		for range b.between(2, b.n) {
			b.set(at, 'N')
			at = cell{at.row + step.row, at.col + step.col}
		}
	}
}

// tunnels digs from each checker through a solid board to a common cell.
func (b *board) tunnels() {
	b.scatter(100)
	hub := b.anyCell()
	for _, i := range b.checkers {
		for range b.between(1, 4) {
			via := b.anyCell()
			for _, at := range append(b.path(b.rim[i], via), b.path(via, hub)...) {
				// The second cell makes a diagonal stretch passable.
				b.set(at, '.')
				b.set(cell{at.row, at.col + 1}, '.')
			}
		}
	}
}

// junction runs a wall from each stretch of the rim between two checkers to a
// common cell inside, and then knocks holes in the walls.
func (b *board) junction() {
	b.scatter(b.below(8))
	hub := cell{b.between(b.n/3, 2*b.n/3), b.between(b.n/3, 2*b.n/3)}
	for i, from := range b.checkers {
		gap := (b.checkers[(i+1)%3] - from + len(b.rim)) % len(b.rim)
		wall := b.path(b.rim[(from+gap/2)%len(b.rim)], hub)
		for _, at := range wall {
			b.set(at, 'N')
		}
		for range b.below(3) {
			b.set(wall[b.below(len(wall))], '.')
		}
	}
	b.clearAround(hub, b.below(2))
}

// path returns a crooked line of cells, ends included, that may step diagonally.
func (b *board) path(from, to cell) []cell {
	cells := []cell{from}
	for at := from; at != to; {
		if b.chance(75) {
			at.row += cmp.Compare(to.row, at.row)
		}
		if b.chance(75) {
			at.col += cmp.Compare(to.col, at.col)
		}
		cells = append(cells, at)
	}
	return slices.Compact(cells)
}

func (b *board) scatter(percent int) {
	for _, row := range b.cells {
		for c := range row {
			if b.chance(percent) {
				row[c] = 'N'
			}
		}
	}
}

func (b *board) clearAround(centre cell, radius int) {
	for r := centre.row - radius; r <= centre.row+radius; r++ {
		for c := centre.col - radius; c <= centre.col+radius; c++ {
			b.set(cell{r, c}, '.')
		}
	}
}

func (b *board) anyCell() cell { return cell{b.below(b.n), b.below(b.n)} }

// set ignores cells beyond the board.
func (b *board) set(at cell, content byte) {
	if at.row >= 0 && at.row < b.n && at.col >= 0 && at.col < b.n {
		b.cells[at.row][at.col] = content
	}
}

// random uses only PCG's raw output, which no Go release will change.
type random struct{ *rand.PCG }

func (rng random) below(n int) int { return int(rng.Uint64() % uint64(n)) }

func (rng random) between(low, high int) int { return low + rng.below(high-low+1) }

func (rng random) chance(percent int) bool { return rng.below(100) < percent }

func parseArguments() (random, int) {
	if len(os.Args) != 3 {
		exitWithUsage()
	}
	seed, seedErr := strconv.ParseUint(os.Args[1], 10, 64)
	size, sizeErr := strconv.Atoi(os.Args[2])
	if seedErr != nil || sizeErr != nil || size < 1 {
		exitWithUsage()
	}
	return random{rand.NewPCG(seed, uint64(size))}, size
}

func exitWithUsage() {
	fmt.Fprintln(os.Stderr, "usage: generator SEED SIZE (SEED from 0, SIZE from 1)")
	os.Exit(2)
}
