// Too much memory: compares the trees of nested components correctly, but keeps
// a row of partners for every pair of components. A picture can have over 600
// components, and then the table takes about 470 MB.
package main

import "slices"

const (
	white     = '#'
	visited   = 0
	unmatched = -1
)

type cell struct{ row, col int }

// A tree lists the children of each component. Component 0 is the outside.
type tree [][]int

func canTransform(initial, target []string) string {
	var a, b tree
	a.add(framed(initial), cell{})
	b.add(framed(target), cell{})

	// Entry (u, v, y) is the child of u that is paired with the child y of v.
	partners := make([]int16, len(a)*len(b)*len(b))
	for i := range partners {
		partners[i] = unmatched
	}
	var same func(u, v int) bool
	same = func(u, v int) bool {
		if len(a[u]) != len(b[v]) {
			return false
		}
		partner := partners[(u*len(b)+v)*len(b):]
		for _, x := range a[u] {
			i := slices.IndexFunc(b[v], func(y int) bool { return partner[y] == unmatched && same(x, y) })
			if i < 0 {
				return false
			}
			partner[b[v][i]] = int16(x)
		}
		return true
	}
	if same(0, 0) {
		return "Possible"
	}
	return "Impossible"
}

// add records the component at start and all that it encloses, and returns its
// number.
func (t *tree) add(grid [][]byte, start cell) int {
	node := len(*t)
	*t = append(*t, nil)
	for _, at := range flood(grid, start) {
		if grid[at.row][at.col] != visited {
			child := t.add(grid, at)
			(*t)[node] = append((*t)[node], child)
		}
	}
	return node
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
