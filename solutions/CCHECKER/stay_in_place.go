// Wrong: lets the piece stay where it is when every turn would make it worse off.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

const side = 9

type cell struct{ row, col int }

var directions = []cell{{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, 1}, {1, -1}}

func cellOf(number int) cell { return cell{(number - 1) / side, (number - 1) % side} }

func (c cell) number() int { return side*c.row + c.col + 1 }

func (c cell) plus(d cell) cell { return cell{c.row + d.row, c.col + d.col} }

func (c cell) onBoard() bool { return c.row >= 0 && c.row < side && c.col >= 0 && c.col < side }

// merit is higher nearer the goal, and then for a higher number.
func (c cell) merit() int { return 100*(c.row+c.col) + c.number() }

func main() {
	lines := bufio.NewScanner(os.Stdin)
	var occupied [side][side]bool
	for _, number := range readNumbers(lines) {
		at := cellOf(number)
		occupied[at.row][at.col] = true
	}
	for _, number := range readNumbers(lines) {
		best, bestMerit := number, cellOf(number).merit()
		for _, end := range destinations(&occupied, cellOf(number)) {
			if end.merit() > bestMerit {
				best, bestMerit = end.number(), end.merit()
			}
		}
		fmt.Println(best)
	}
}

// destinations returns the cells where a turn from origin can end.
func destinations(occupied *[side][side]bool, origin cell) (ends []cell) {
	for _, d := range directions {
		if to := origin.plus(d); to.onBoard() && !occupied[to.row][to.col] {
			ends = append(ends, to)
		}
	}
	seen := map[cell]bool{origin: true}
	for queue := []cell{origin}; len(queue) > 0; queue = queue[1:] {
		for _, d := range directions {
			over := queue[0].plus(d)
			to := over.plus(d)
			if to.onBoard() && occupied[over.row][over.col] && !occupied[to.row][to.col] && !seen[to] {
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
