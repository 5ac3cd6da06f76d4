// Usage: generator SEED SIZE
//
// Prints the arguments of one Balance case as a JSON array. SIZE is the side of
// the pictures. SEED picks how the two are drawn and how they are related; both
// are then bent and turned, so that no likeness shows. A side is at most 50: a
// larger SIZE is the percentage of the room for components that is taken.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

type cell struct{ row, col int }

// A picture holds a number for each block: even for white, odd for black. While
// boxes are being drawn, it is the number of components that enclose the block.
type picture [][]int

// around lists the eight neighbours in a circle, with corners at odd positions.
var around = [8]cell{{-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}}

func main() {
	rng, size := parseArguments()
	n := min(size, 50)

	var initial, target picture
	switch kind := rng.below(10); {
	case size > n:
		initial, target = specks(rng, n, size), specks(rng, n, size)
	case kind == 0: // unrelated
		initial, target = anyPicture(rng, n), anyPicture(rng, n)
	case kind == 1: // negatives of each other
		initial = anyPicture(rng, n)
		target = initial.mapped(func(r, c int) int { return initial[r][c] + 1 })
	case kind <= 4: // the same nesting
		initial = anyPicture(rng, n)
		target = initial.clone()
	case kind == 5: // a speck more
		initial = boxes(rng, n)
		target = initial.clone()
		target.addSpeck(rng, func(int) bool { return true })
	case kind == 6: // as many components of each colour
		initial, target = nearMiss(rng, n, func(a, b int) bool { return a%2 == b%2 })
	default: // as many components at each depth
		initial, target = nearMiss(rng, n, func(a, b int) bool { return a == b })
	}
	if rng.chance(50) {
		initial, target = target, initial
	}
	fmt.Printf("[%s,%s]\n", initial.disguised(rng), target.disguised(rng))
}

func anyPicture(rng random, n int) picture {
	if rng.chance(50) {
		return boxes(rng, n)
	}
	return noise(rng, n)
}

// specks sows components of one block as closely as they can stand.
func specks(rng random, n, percent int) picture {
	p := filled(n, 0)
	for r := 0; r < n; r += 2 {
		for c := 0; c < n; c += 2 {
			if rng.chance(percent) {
				p[r][c] = 1
			}
		}
	}
	return p
}

// noise flips blocks at random, wherever the picture stays clean.
func noise(rng random, n int) picture {
	p := filled(n, rng.below(2))
	for range rng.between(n*n/8, 2*n*n) {
		if r, c := rng.below(n), rng.below(n); p.staysClean(r, c) {
			p[r][c]++
		}
	}
	return p
}

// boxes draws rectangles side by side and inside each other.
func boxes(rng random, n int) picture {
	p := filled(n, 0)
	splitting, smallest := rng.between(25, 75), rng.between(1, 1+n/8)
	var draw func(top, left, height, width int)
	draw = func(top, left, height, width int) {
		longer := max(height, width)
		switch {
		case height < 1 || width < 1 || longer < 7 && rng.chance(25):
			// Left blank, which makes room for specks.
		case longer > 2*smallest && rng.chance(splitting):
			gap := rng.between(smallest, longer-smallest-1)
			if height == longer {
				draw(top, left, gap, width)
				draw(top+gap+1, left, height-gap-1, width)
			} else {
				draw(top, left, height, gap)
				draw(top, left+gap+1, height, width-gap-1)
			}
		default:
			for r := range height {
				for c := range width {
					p[top+r][left+c]++
				}
			}
			draw(top+1, left+1, height-2, width-2)
		}
	}
	draw(0, 0, n, n)
	return p
}

// nearMiss adds a speck or two to each of two copies of a picture, in places
// whose depths are alike. The nesting then differs slightly or not at all.
func nearMiss(rng random, n int, alike func(a, b int) bool) (initial, target picture) {
	initial = boxes(rng, n)
	target = initial.clone()
	for range rng.between(1, 2) {
		if depth, ok := initial.addSpeck(rng, func(int) bool { return true }); ok {
			target.addSpeck(rng, func(other int) bool { return alike(depth, other) })
		}
	}
	return initial, target
}

// addSpeck adds a component of one block at an allowed depth, if there is room,
// and returns the depth of its background.
func (p picture) addSpeck(rng random, allowed func(depth int) bool) (depth int, ok bool) {
	var places []cell
	for r, row := range p {
		for c, here := range row {
			differs := func(d cell) bool { return p.at(r+d.row, c+d.col) != here }
			if allowed(here) && !slices.ContainsFunc(around[:], differs) {
				places = append(places, cell{r, c})
			}
		}
	}
	if len(places) == 0 {
		return 0, false
	}
	place := places[rng.below(len(places))]
	depth = p[place.row][place.col]
	p[place.row][place.col]++
	return depth, true
}

// disguised returns a picture with the same nesting and another look.
func (p picture) disguised(rng random) picture {
	n := len(p)
	transpose, flipRows, flipCols := rng.chance(50), rng.chance(50), rng.chance(50)
	turned := p.mapped(func(r, c int) int {
		if flipRows {
			r = n - 1 - r
		}
		if flipCols {
			c = n - 1 - c
		}
		if transpose {
			r, c = c, r
		}
		return p[r][c]
	})
	for range n * n * []int{0, 1, 10, 60}[rng.below(4)] {
		if r, c := rng.below(n), rng.below(n); turned.staysClean(r, c) && turned.onOneBorder(r, c) {
			turned[r][c]++
		}
	}
	return turned
}

// staysClean reports whether a block can flip without making a 2 x 2
// chessboard. That pattern is the only way to be unclean, and it always is:
// walks that joined both of its diagonals would have to cross.
func (p picture) staysClean(r, c int) bool {
	here := p.black(r, c)
	for i := 1; i < len(around); i += 2 {
		d := around[i]
		if p.black(r+d.row, c) == here && p.black(r, c+d.col) == here && p.black(r+d.row, c+d.col) != here {
			return false
		}
	}
	return true
}

// onOneBorder reports whether a block's neighbours form one black run and one
// white run, so that a clean flip only shifts the border between them.
func (p picture) onOneBorder(r, c int) bool {
	changes := 0
	for i, d := range around {
		next := around[(i+1)%len(around)]
		if p.black(r+d.row, c+d.col) != p.black(r+next.row, c+next.col) {
			changes++
		}
	}
	return changes == 2
}

func (p picture) at(r, c int) int {
	if r < 0 || r >= len(p) || c < 0 || c >= len(p) {
		return 0
	}
	return p[r][c]
}

func (p picture) black(r, c int) bool { return p.at(r, c)%2 == 1 }

func filled(n, value int) picture {
	p := make(picture, n)
	for r := range p {
		p[r] = slices.Repeat([]int{value}, n)
	}
	return p
}

func (p picture) mapped(value func(r, c int) int) picture {
	result := filled(len(p), 0)
	for r, row := range result {
		for c := range row {
			row[c] = value(r, c)
		}
	}
	return result
}

func (p picture) clone() picture { return p.mapped(p.at) }

// String returns the picture as a JSON array of rows.
func (p picture) String() string {
	var rows []string
	for _, row := range p {
		var text []byte
		for _, value := range row {
			text = append(text, "#."[value%2])
		}
		rows = append(rows, strconv.Quote(string(text)))
	}
	return "[" + strings.Join(rows, ",") + "]"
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
