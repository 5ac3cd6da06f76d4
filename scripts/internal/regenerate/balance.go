package main

import "strings"

// Both of Balance's solutions rest on one theorem: that the nesting of the
// components decides the answer. They share no step in finding or comparing it,
// but only the search in moves.go, which plays by the rules, tests the theorem.
func balance() problem {
	return problem{
		name:      "Balance",
		call:      "canTransform(args[0], args[1])",
		solutions: [2]string{"tree.go", "contours.go"},
		edges:     balanceEdges(),
		bands: []band{
			{minSize: 3, maxSize: 4, count: 10, perAnswer: 5},
			{minSize: 5, maxSize: 14, count: 12, perAnswer: 6},
			{minSize: 15, maxSize: 49, count: 16, perAnswer: 8},
			{minSize: 50, maxSize: 50, count: 24, perAnswer: 12},
		},
		total:      89,
		bruteForce: newMoveSearch().answer,
	}
}

func balanceEdges() []string {
	small := func(initial, target string) string {
		return gridArguments(strings.Fields(initial), strings.Fields(target))
	}
	type pattern func(r, c int) (black bool)
	large := func(initial, target pattern) string {
		picture := func(black pattern) []string {
			return draw(50, func(r, c int) byte {
				if black(r, c) {
					return '.'
				}
				return '#'
			})
		}
		return gridArguments(picture(initial), picture(target))
	}
	white := func(r, c int) bool { return false }
	black := func(r, c int) bool { return true }
	speck := func(r, c int) bool { return r == 49 && c == 49 }
	snake := func(r, c int) bool { return r%2 == 0 || c == map[int]int{1: 49, 3: 0}[r%4] }
	rings := func(n int) pattern {
		return func(r, c int) bool { return max(r, c) < n && min(r, c, n-1-r, n-1-c)%2 == 0 }
	}
	dots := func(r, c int) bool { return r%2 == 0 && c%2 == 0 }
	shiftedDots := func(r, c int) bool { return dots(r+1, c+1) }
	fewerDots := func(r, c int) bool { return dots(r, c) && [2]int{r, c} != [2]int{24, 24} }
	holes := func(r, c int) bool { return !shiftedDots(r, c) }
	shiftedHoles := func(r, c int) bool { return !dots(r, c) }
	return []string{
		small("#", "#"),
		small(".", "."),
		small(".", "#"),
		// White that touches the rim belongs to the outside.
		small("... .#. .#.", "### #.# ###"),
		small(".#. .#. .#.", "#.# #.# #.#"),
		small(".#. ### .#.", "... ### .#."),
		small("...# .#.# ...# ####", ".... .##. .##. ...."),
		small(".... .#.. .... ....", "..#. ..#. #### .#.."),
		// A speck inside a ring, and beside one.
		small("..... .###. .#.#. .###. .....", "...## .#.## ...## ##### ####."),
		// A ring and a speck change places.
		small("...#. .#.## ...## ##### #####", ".#### ##### ##... ##.#. ##..."),
		// Two holes in one component, and one in each of two.
		small(".....## .#.#.## .....## ####### ...#### ...#### ...####",
			"...#... .#.#.#. ...#... ####### ####### ####### #######"),
		// As many components at every depth, and as many children for each, but
		// the speck is in the hole that has a sibling, or in the one that has none.
		small(
			".......#### .###.#.#### .#.#...#### .###...#### .......#### ########### .....###### .###.###### .###.###### .###.###### .....######",
			".......#### .###.#.#### .###...#### .###...#### .......#### ########### .....###### .###.###### .#.#.###### .###.###### .....######"),

		large(white, white),
		large(white, black),
		large(black, speck),
		large(snake, speck),
		// The deepest trees.
		large(rings(50), rings(49)),
		large(rings(50), rings(48)),
		large(rings(47), rings(48)),
		// The widest trees. These three alone take match_table.go over the memory
		// limit, and no other case should come near it.
		large(dots, shiftedDots),
		large(dots, fewerDots),
		large(holes, shiftedHoles),
	}
}
