// Wrong: finds neighbours by adding to the cell's number, so a move can run off
// one end of a row and come back in at the other.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

const side = 9

var offsets = []int{-1, 1, -side, side, -(side - 1), side - 1}

// merit is higher nearer the goal, and then for a higher number.
func merit(cell int) int { return 100*((cell-1)/side+(cell-1)%side) + cell }

func main() {
	lines := bufio.NewScanner(os.Stdin)
	occupied := map[int]bool{}
	for _, cell := range readNumbers(lines) {
		occupied[cell] = true
	}
	for _, origin := range readNumbers(lines) {
		best := 0
		for _, end := range destinations(occupied, origin) {
			if merit(end) > merit(best) {
				best = end
			}
		}
		fmt.Println(best)
	}
}

// destinations returns the cells where a turn from origin can end.
func destinations(occupied map[int]bool, origin int) (ends []int) {
	free := func(cell int) bool { return cell >= 1 && cell <= side*side && !occupied[cell] }
	for _, offset := range offsets {
		if free(origin + offset) {
			ends = append(ends, origin+offset)
		}
	}
	seen := map[int]bool{origin: true}
	for queue := []int{origin}; len(queue) > 0; queue = queue[1:] {
		for _, offset := range offsets {
			if to := queue[0] + 2*offset; occupied[to-offset] && free(to) && !seen[to] {
				seen[to] = true
				queue = append(queue, to)
				ends = append(ends, to)
			}
		}
	}
	return ends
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
