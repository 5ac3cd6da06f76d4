// Answers for all origins at once, with no search and no list of directions:
// steps and jumps come from distances on the hexagonal grid, and Warshall's
// transitive closure turns single jumps into chains.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Cells are counted from 0 here, and from 1 in the input and the output.
const (
	side  = 9
	cells = side * side
	goal  = cells - 1
)

func main() {
	lines := bufio.NewScanner(os.Stdin)
	var occupied [cells]bool
	for _, number := range readNumbers(lines) {
		occupied[number-1] = true
	}
	chained := jumpChains(occupied)
	for _, number := range readNumbers(lines) {
		from, best := number-1, -1
		for to := range cells {
			legal := to != from && !occupied[to] && (distance(from, to) == 1 || chained[from][to])
			if legal && (best < 0 || distance(to, goal) <= distance(best, goal)) {
				best = to
			}
		}
		fmt.Println(best + 1)
	}
}

// jumpChains tells, for each pair of cells, whether jumps lead from the first
// to the second.
func jumpChains(occupied [cells]bool) (chained [cells][cells]bool) {
	for from := range cells {
		for to := range cells {
			// Two steps make a straight line when a cell lies exactly halfway.
			straight := (from/side+to/side)%2 == 0 && (from%side+to%side)%2 == 0
			chained[from][to] = distance(from, to) == 2 && straight && occupied[(from+to)/2] && !occupied[to]
		}
	}
	for via := range cells {
		for from := range cells {
			if !chained[from][via] {
				continue
			}
			for to := range cells {
				chained[from][to] = chained[from][to] || chained[via][to]
			}
		}
	}
	return chained
}

// distance counts the steps between two cells of an empty board.
func distance(a, b int) int {
	rows, cols := a/side-b/side, a%side-b%side
	return max(rows, -rows, cols, -cols, rows+cols, -rows-cols)
}

func readNumbers(lines *bufio.Scanner) []int {
	lines.Scan()
	var numbers []int
	for _, field := range strings.Fields(lines.Text()) {
		number, err := strconv.Atoi(field)
		if err != nil {
			panic(err)
		}
		numbers = append(numbers, number)
	}
	return numbers
}
