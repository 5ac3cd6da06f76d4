// Reads one CCHECKER input from standard input. Exits 0 if it meets every
// constraint; otherwise says why and exits 1.
package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

const side = 9

func main() {
	input, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = validate(input)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "invalid:", err)
		os.Exit(1)
	}
}

func validate(input []byte) error {
	lines := strings.Split(strings.TrimSuffix(string(input), "\n"), "\n")
	if len(lines) != 2 {
		return fmt.Errorf("%d lines, want 2", len(lines))
	}
	var lists [2][]int
	seen := map[int]bool{}
	for i, line := range lines {
		for _, field := range strings.Split(line, " ") {
			number, err := strconv.Atoi(field)
			if err != nil || number < 1 || number > side*side || field != strconv.Itoa(number) {
				return fmt.Errorf("line %d: %q is not a number from 1 to 81", i+1, field)
			}
			if seen[number] {
				return fmt.Errorf("line %d: cell %d was already listed", i+1, number)
			}
			seen[number] = true
			lists[i] = append(lists[i], number)
		}
	}
	occupied, origins := lists[0], lists[1]
	for _, origin := range origins {
		if !canMove(origin, occupied) {
			return fmt.Errorf("a piece on %d has no legal turn", origin)
		}
	}
	return nil
}

func canMove(origin int, occupied []int) bool {
	free := func(r, c int) bool {
		return r >= 0 && r < side && c >= 0 && c < side && !slices.Contains(occupied, side*r+c+1)
	}
	r, c := (origin-1)/side, (origin-1)%side
	for _, d := range [][2]int{{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, 1}, {1, -1}} {
		// If the first cell in a direction is not free, the second is a jump away.
		if free(r+d[0], c+d[1]) || free(r+2*d[0], c+2*d[1]) {
			return true
		}
	}
	return false
}
