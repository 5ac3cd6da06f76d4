// Reads the arguments of one Balance case, as a JSON array, from standard input.
// Exits 0 if they meet every constraint; otherwise says why and exits 1.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
)

type cell struct{ row, col int }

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
	var args [][]string
	if err := json.Unmarshal(input, &args); err != nil {
		return err
	}
	if len(args) != 2 {
		return fmt.Errorf("%d arguments, want 2", len(args))
	}
	n := len(args[0])
	if n < 1 || n > 50 {
		return fmt.Errorf("initial: %d rows, want 1 to 50", n)
	}
	for i, name := range []string{"initial", "target"} {
		if err := validatePicture(args[i], n); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func validatePicture(picture []string, n int) error {
	if len(picture) != n {
		return fmt.Errorf("%d rows, want %d", len(picture), n)
	}
	for r, row := range picture {
		if len(row) != n {
			return fmt.Errorf("row %d has length %d, want %d", r, len(row), n)
		}
		if strings.Trim(row, "#.") != "" {
			return fmt.Errorf("row %d has a character that is neither # nor a dot", r)
		}
	}
	return validateClean(picture)
}

// validateClean follows the statement to the letter, not the generator's
// shortcut. Rows and columns -1 and n stand for the rest of the plane.
func validateClean(picture []string) error {
	n := len(picture)
	black := func(at cell) bool {
		return at.row >= 0 && at.row < n && at.col >= 0 && at.col < n && picture[at.row][at.col] == '.'
	}
	component := map[cell]cell{} // to the component's first cell
	var flood func(at, first cell)
	flood = func(at, first cell) {
		_, seen := component[at]
		if seen || at.row < -1 || at.row > n || at.col < -1 || at.col > n || black(at) != black(first) {
			return
		}
		component[at] = first
		for _, d := range []cell{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			flood(cell{at.row + d.row, at.col + d.col}, first)
		}
	}
	for r := -1; r <= n; r++ {
		for c := -1; c <= n; c++ {
			flood(cell{r, c}, cell{r, c})
		}
	}
	for r := -1; r < n; r++ {
		for c := -1; c < n; c++ {
			for _, pair := range [][2]cell{{{r, c}, {r + 1, c + 1}}, {{r, c + 1}, {r + 1, c}}} {
				if a, b := pair[0], pair[1]; black(a) == black(b) && component[a] != component[b] {
					return fmt.Errorf("(%d, %d) and (%d, %d) share a colour and a corner, but not a component",
						a.row, a.col, b.row, b.col)
				}
			}
		}
	}
	return nil
}
