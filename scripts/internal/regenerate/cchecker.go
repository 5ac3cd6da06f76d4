package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const rhombusSide = 9

func chineseCheckers() problem {
	return problem{
		name:      "CCHECKER",
		solutions: [2]string{"bfs.go", "closure.go"},
		edges:     chineseCheckersEdges(),
		bands: []band{
			{minSize: 1, maxSize: 6, count: 10, perAnswer: 1},
			{minSize: 7, maxSize: 30, count: 20, perAnswer: 1},
			{minSize: 81, maxSize: 81, count: 14, perAnswer: 1},
		},
		total:      60,
		bruteForce: playEveryTurn,
	}
}

func chineseCheckersEdges() []string {
	// full makes an origin of every cell that is not occupied.
	full := func(isOrigin func(cell) bool) string {
		var occupied, origins []string
		for number := 1; number <= rhombusSide*rhombusSide; number++ {
			if isOrigin(cellNumbered(number)) {
				origins = append(origins, strconv.Itoa(number))
			} else {
				occupied = append(occupied, strconv.Itoa(number))
			}
		}
		return strings.Join(occupied, " ") + "\n" + strings.Join(origins, " ")
	}
	only := func(numbers ...int) func(cell) bool {
		return func(c cell) bool { return slices.Contains(numbers, c.number()) }
	}
	return []string{
		"41\n81",                   // A piece on the goal must leave it.
		"81\n1 9 73 72 80",         // The goal is taken.
		"71 72 80\n81",             // Only jumps lead away from the goal.
		"62 70 71\n61 63 79",       // Chains that come back to their origin.
		"10 19 28\n9 18 27",        // The next number is not a neighbour.
		"8 18 27\n9",               // The only step is along the third line.
		"2 4 6 8 18 36 54 72\n1 5", // A chain round the rim.
		"23 31 49 59\n24",          // A chain that must first lead away from the goal.
		"43 51\n41 34",             // A step and a jump do not combine.
		full(only(1, 2)),
		full(only(63, 81)),
		full(func(c cell) bool { return c.number() != 41 }),
		// Lattices of free cells, where every jump is open.
		full(func(c cell) bool { return c.row%2 == 0 && c.col%2 == 0 }),
		full(func(c cell) bool { return c.row%2 == 1 && c.col%2 == 1 }),
	}
}

func cellNumbered(number int) cell {
	return cell{(number - 1) / rhombusSide, (number - 1) % rhombusSide}
}

func (c cell) number() int { return rhombusSide*c.row + c.col + 1 }

// playEveryTurn plays out each step and each chain of jumps that lands nowhere
// twice, remembering nothing from one chain to the next.
func playEveryTurn(_ *builder, c testCase) (string, error) {
	var lists [2][]cell
	for i, line := range strings.SplitN(c.input, "\n", len(lists)) {
		for _, field := range strings.Fields(line) {
			number, err := strconv.Atoi(field)
			if err != nil {
				return "", err
			}
			lists[i] = append(lists[i], cellNumbered(number))
		}
	}
	occupied := lists[0]
	origins := lists[1]
	free := func(at cell) bool {
		return min(at.row, at.col) >= 0 && max(at.row, at.col) < rhombusSide && !slices.Contains(occupied, at)
	}

	turnsLeft := 1_000_000
	var answer strings.Builder
	for _, origin := range origins {
		best := cell{-1, -1}
		endOn := func(at cell) {
			turnsLeft--
			if cmp.Or(at.row+at.col-best.row-best.col, at.number()-best.number()) > 0 {
				best = at
			}
		}
		var play func(chain []cell)
		play = func(chain []cell) {
			at := chain[len(chain)-1]
			for _, d := range []cell{{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, 1}, {1, -1}} {
				next := cell{at.row + d.row, at.col + d.col}
				beyond := cell{at.row + 2*d.row, at.col + 2*d.col}
				if free(next) && len(chain) == 1 {
					endOn(next)
				}
				if !free(next) && free(beyond) && !slices.Contains(chain, beyond) && turnsLeft > 0 {
					endOn(beyond)
					play(append(chain, beyond))
				}
			}
		}
		play([]cell{origin})
		fmt.Fprintln(&answer, best.number())
	}
	if turnsLeft <= 0 {
		return "", errTooLarge
	}
	return answer.String(), nil
}
