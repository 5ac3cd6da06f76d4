// Wrong: caps the answer at 5, as if the fences round two checkers could always
// share a cell. Checkers far from each other and from the corners need 6.
package main

const (
	aliceWins   = 100
	twoFences   = 5
	unreachable = 1000
)

type cell struct{ row, col int }

// wallSteps includes the diagonals, since a checker cannot slip between two
// cells that meet at a corner.
var wallSteps = []cell{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// price is what Bob pays to make a cell part of a wall.
var price = [256]int{'N': 0, '.': 1, 'A': unreachable}

func blockThem(board []string) int {
	arcs := rimArcs(board)
	for _, arc := range arcs {
		if len(arc) == 0 {
			return aliceWins // Nothing lies between two of the checkers.
		}
	}
	var walls [3][][]int
	for i, arc := range arcs {
		walls[i] = cheapestWalls(board, arc)
	}

	best := twoFences
	// Three walls that meet in one cell, which is paid for once.
	for r, row := range board {
		for c := range row {
			best = min(best, walls[0][r][c]+walls[1][r][c]+walls[2][r][c]-2*price[row[c]])
		}
	}
	// Two separate walls: any two of the three that join a pair of arcs.
	var joins [3]int
	for i := range joins {
		joins[i] = unreachable
		for _, end := range arcs[(i+1)%3] {
			joins[i] = min(joins[i], walls[i][end.row][end.col])
		}
	}
	return min(best, joins[0]+joins[1], joins[1]+joins[2], joins[2]+joins[0])
}

// rimArcs returns the three stretches of the rim between Alice's checkers.
func rimArcs(board []string) (arcs [3][]cell) {
	var at cell
	passed := 0
	for _, step := range []cell{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
		for range len(board) - 1 {
			if board[at.row][at.col] == 'A' {
				passed++
			} else {
				arcs[passed%3] = append(arcs[passed%3], at)
			}
			at = cell{at.row + step.row, at.col + step.col}
		}
	}
	return arcs
}

// cheapestWalls returns, for each cell, the lowest price of a wall from the
// arc up to and including that cell.
func cheapestWalls(board []string, arc []cell) [][]int {
	n := len(board)
	total := make([][]int, n)
	for r := range total {
		total[r] = make([]int, n)
		for c := range total[r] {
			total[r][c] = unreachable
		}
	}
	var queue []cell
	extend := func(to cell, paid int) {
		if to.row < 0 || to.row >= n || to.col < 0 || to.col >= n {
			return
		}
		if paid += price[board[to.row][to.col]]; paid < total[to.row][to.col] {
			total[to.row][to.col] = paid
			queue = append(queue, to)
		}
	}
	for _, start := range arc {
		extend(start, 0)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, step := range wallSteps {
			extend(cell{at.row + step.row, at.col + step.col}, total[at.row][at.col])
		}
	}
	return total
}
