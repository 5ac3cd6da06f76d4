// Regenerate remakes the generated cases of the built-in archive. It runs in
// the repository's root; scripts/regenerate starts it there.
//
// A problem's cases are the statement's examples, then edge cases written out in
// this package, then the output of solutions/PROBLEM/generator.go for seeds
// counted from 1. Each must pass solutions/PROBLEM/validator.go, and get the
// same answer from two solutions with different algorithms and, if it is small
// enough, from a brute force. Nothing is written unless all of that holds.
//
// It does not use the judge, so that a bug in the judge cannot reach the answers
// that the judge is tested against.
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	check := flag.Bool("check", false, "write nothing; exit 1 if any file differs")
	flag.Parse()
	if err := regenerate(*check); err != nil {
		fmt.Fprintln(os.Stderr, "regenerate:", err)
		os.Exit(1)
	}
}

func regenerate(check bool) error {
	scratch, err := os.MkdirTemp("", "gavel-regenerate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	var changes []change
	for _, p := range []problem{block3Checkers(), balance(), chineseCheckers()} {
		a, err := makeArchive(p, scratch)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Printf("%s: %d cases valid and agreed by %s and %s, %d also by brute force\n",
			p.name, len(a.cases), p.solutions[0], p.solutions[1], a.bruteForced)
		pending, err := p.changes(a.cases[a.examples:])
		if err != nil {
			return err
		}
		changes = append(changes, pending...)
	}

	for _, c := range changes {
		if check {
			fmt.Println("differs:", c.path)
			continue
		}
		if err := c.apply(); err != nil {
			return err
		}
		fmt.Println("updated:", c.path)
	}
	if check && len(changes) > 0 {
		return fmt.Errorf("files out of date: %d; run scripts/regenerate", len(changes))
	}
	return nil
}
