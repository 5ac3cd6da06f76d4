// Reads the arguments of one Block3Checkers case, as a JSON array, from standard
// input. Exits 0 if they meet every constraint; otherwise says why and exits 1.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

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
	if len(args) != 1 {
		return fmt.Errorf("%d arguments, want 1", len(args))
	}
	board := args[0]
	n := len(board)
	if n < 2 || n > 20 {
		return fmt.Errorf("%d rows, want 2 to 20", n)
	}
	checkers := 0
	for r, row := range board {
		if len(row) != n {
			return fmt.Errorf("row %d has length %d, want %d", r, len(row), n)
		}
		for c, content := range row {
			switch content {
			case '.', 'N':
			case 'A':
				if r != 0 && r != n-1 && c != 0 && c != n-1 {
					return fmt.Errorf("the A at (%d, %d) is not on the rim", r, c)
				}
				checkers++
			default:
				return fmt.Errorf("%q at (%d, %d), want A, N or a dot", content, r, c)
			}
		}
	}
	if checkers != 3 {
		return fmt.Errorf("%d of Alice's checkers, want 3", checkers)
	}
	return nil
}
