// Usage: generator SEED SIZE
//
// Prints one CCHECKER input with at most 2 x SIZE occupied cells and SIZE
// origins, as far as the board has room. SEED picks how the cells are laid out.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

const side = 9

type cell struct{ row, col int }

var directions = []cell{{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, 1}, {1, -1}}

func (c cell) plus(d cell) cell { return cell{c.row + d.row, c.col + d.col} }

func (c cell) onBoard() bool { return c.row >= 0 && c.row < side && c.col >= 0 && c.col < side }

func (c cell) number() int { return side*c.row + c.col + 1 }

// A family proposes cells to occupy, the most wanted first, and perhaps origins
// that make use of them.
type family func(rng random) (occupied, origins []cell)

func main() {
	rng, size := parseArguments()
	size = min(size, side*side)
	families := []family{scattered, ladder, ladder, lattice, rowEnds, crowd}
	for {
		occupied, origins := families[rng.below(len(families))](rng)
		occupied = occupied[:min(len(occupied), rng.between((size+1)/2, 2*size))]
		origins = usable(append(origins, shuffled(rng, anywhere)...), occupied)
		if len(occupied) == 0 || len(origins) == 0 {
			continue
		}
		origins = origins[:min(len(origins), rng.between((size+1)/2, size))]
		if rng.chance(70) {
			slices.SortFunc(occupied, func(a, b cell) int { return a.number() - b.number() })
		}
		// The examples end without a newline, so these do too.
		fmt.Print(line(occupied), "\n", line(origins))
		return
	}
}

func scattered(rng random) (occupied, origins []cell) {
	return shuffled(rng, anywhere)[:rng.between(10, 70)], nil
}

// ladder lays stepping stones for one long, winding chain of jumps.
func ladder(rng random) (occupied, origins []cell) {
	at := cell{rng.below(side), rng.below(side)}
	origins = []cell{at}
	for range 100 {
		d := directions[rng.below(len(directions))]
		over := at.plus(d)
		if to := over.plus(d); to.onBoard() && !slices.Contains(origins, to) {
			occupied, origins, at = append(occupied, over), append(origins, to), to
		}
	}
	return occupied, origins
}

// lattice keeps every second cell of every second row free, so that chains of
// jumps between those cells branch and run in circles.
func lattice(rng random) (occupied, origins []cell) {
	rowParity, colParity := rng.below(2), rng.below(2)
	isLanding := func(c cell) bool { return c.row%2 == rowParity && c.col%2 == colParity }
	occupied = shuffled(rng, func(c cell) bool { return !isLanding(c) })
	return occupied[:rng.between(15, len(occupied))], shuffled(rng, isLanding)
}

// rowEnds works where consecutive numbers are not neighbours.
func rowEnds(rng random) (occupied, origins []cell) {
	cells := shuffled(rng, func(c cell) bool { return c.col < 2 || c.col >= side-2 })
	split := rng.between(8, 24)
	return cells[:split], cells[split:]
}

// crowd fills the corner at the goal, so that pieces must go sideways or back.
func crowd(rng random) (occupied, origins []cell) {
	reach := rng.between(2, 9)
	cells := shuffled(rng, func(c cell) bool { return c.row+c.col >= 2*(side-1)-reach })
	split := len(cells) * 3 / 4
	return cells[:split], cells[split:]
}

// usable keeps the first mention of each free cell that has a legal turn.
func usable(candidates, occupied []cell) (origins []cell) {
	free := func(c cell) bool { return c.onBoard() && !slices.Contains(occupied, c) }
	for _, at := range candidates {
		// If the first cell in a direction is not free, the second is a jump away.
		leadsOut := func(d cell) bool { return free(at.plus(d)) || free(at.plus(d).plus(d)) }
		if free(at) && !slices.Contains(origins, at) && slices.ContainsFunc(directions, leadsOut) {
			origins = append(origins, at)
		}
	}
	return origins
}

func anywhere(cell) bool { return true }

// shuffled returns the wanted cells in random order.
func shuffled(rng random, wanted func(cell) bool) (cells []cell) {
	for i := range side * side {
		if at := (cell{i / side, i % side}); wanted(at) {
			cells = slices.Insert(cells, rng.below(len(cells)+1), at)
		}
	}
	return cells
}

func line(cells []cell) string {
	var fields []string
	for _, at := range cells {
		fields = append(fields, strconv.Itoa(at.number()))
	}
	return strings.Join(fields, " ")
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
