// A move can bend a component but never change what encloses what, and the
// blocks are large enough for any bending. So the answer is whether the two
// pictures have the same tree of nested components, rooted at the outside.
package main

import (
	"slices"
	"strings"
)

const (
	white   = '#'
	visited = 0
)

type cell struct{ row, col int }

func canTransform(initial, target []string) string {
	if shape(framed(initial), cell{}) == shape(framed(target), cell{}) {
		return "Possible"
	}
	return "Impossible"
}

// framed adds a border that stands for the rest of the plane.
func framed(picture []string) [][]byte {
	n := len(picture) + 2
	grid := make([][]byte, n)
	for r := range grid {
		grid[r] = slices.Repeat([]byte{white}, n)
	}
	for r, row := range picture {
		copy(grid[r+1][1:], row)
	}
	return grid
}

// shape spells out the component at start and all that it encloses as nested
// brackets. Sorting makes the spelling the same for equal trees.
func shape(grid [][]byte, start cell) string {
	var children []string
	for _, at := range flood(grid, start) {
		if grid[at.row][at.col] != visited {
			children = append(children, shape(grid, at))
		}
	}
	slices.Sort(children)
	return "(" + strings.Join(children, "") + ")"
}

// flood marks the component at start as visited, and returns the unvisited
// cells that touch it.
func flood(grid [][]byte, start cell) (touching []cell) {
	colour := grid[start.row][start.col]
	for queue := []cell{start}; len(queue) > 0; queue = queue[1:] {
		r, c := queue[0].row, queue[0].col
		if r < 0 || r >= len(grid) || c < 0 || c >= len(grid) || grid[r][c] == visited {
			continue
		}
		if grid[r][c] != colour {
			touching = append(touching, queue[0])
			continue
		}
		grid[r][c] = visited
		queue = append(queue, cell{r - 1, c}, cell{r + 1, c}, cell{r, c - 1}, cell{r, c + 1})
	}
	return touching
}
