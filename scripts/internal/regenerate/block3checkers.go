package main

import (
	"slices"
	"strconv"
	"strings"
)

func block3Checkers() problem {
	return problem{
		name:      "Block3Checkers",
		call:      "blockThem(args[0])",
		solutions: [2]string{"planar.go", "separators.go"},
		edges:     block3Edges(),
		bands: []band{
			{minSize: 3, maxSize: 5, count: 36, perAnswer: 8},
			{minSize: 6, maxSize: 8, count: 50, perAnswer: 8},
			{minSize: 9, maxSize: 19, count: 70, perAnswer: 10},
			{minSize: 20, maxSize: 20, count: 76, perAnswer: 11},
		},
		total:      266,
		bruteForce: tryEverySet,
	}
}

func block3Edges() []string {
	small := func(rows string) string { return gridArguments(strings.Fields(rows)) }
	large := func(neutral func(r, c int) bool, checkers ...cell) string {
		return gridArguments(draw(20, func(r, c int) byte {
			switch {
			case slices.Contains(checkers, cell{r, c}):
				return 'A'
			case neutral(r, c):
				return 'N'
			}
			return '.'
		}))
	}
	none := func(r, c int) bool { return false }
	all := func(r, c int) bool { return true }
	inner := func(r, c int) bool { return min(r, c) > 0 && max(r, c) < 19 }
	chessboard := func(r, c int) bool { return (r+c)%2 == 1 }
	snake := func(r, c int) bool { return r%2 == 1 && c != map[int]int{1: 19, 3: 0}[r%4] }
	cross := func(r, c int) bool { return r == c || r+c == 19 }
	brokenCross := func(r, c int) bool { return cross(r, c) && r != 9 && r != 10 }
	return []string{
		// On the smallest board, two checkers always touch.
		small("AA A."),
		small("NA AA"),
		// Checkers that meet only at corners.
		small(".A. A.A ..."),
		small("NAN A.A NNN"),
		small("NAN ANA NNN"),
		small("A.A ... A.."),
		small("A.A ... .A."),
		small("AAA ... ..."),
		// A diagonal wall, whole and with a hole.
		small("A..NA ..N.. .N... N.... ....A"),
		small("A..NA ..... .N... N.... ....A"),
		// Three walls that lack only the cell where they meet.
		small("N.A.N .N.N. A...A ..N.. ..N.."),
		// The smallest open board that needs six.
		small("...A.. ...... A..... ...... .....A ......"),

		// With example 2, these are the three cases on which brute_force.go runs
		// out of time, after which the judge stops it. Each would take it over a
		// minute, and every case above takes it a moment, so its verdicts are the
		// same on any machine. Keep it that way.
		large(none, cell{0, 10}, cell{10, 0}, cell{19, 10}),
		large(none, cell{0, 4}, cell{0, 10}, cell{0, 15}),

		// Corners and close neighbours make fences cheaper.
		large(none, cell{0, 0}, cell{0, 19}, cell{19, 19}),
		large(none, cell{0, 0}, cell{10, 19}, cell{19, 9}),
		large(none, cell{19, 7}, cell{19, 9}, cell{19, 11}),
		large(none, cell{0, 1}, cell{1, 0}, cell{19, 10}),
		large(none, cell{0, 18}, cell{1, 19}, cell{3, 19}),
		// Checkers that touch where a walk round the rim starts and ends.
		large(none, cell{0, 0}, cell{1, 0}, cell{19, 19}),
		large(all, cell{19, 18}, cell{19, 19}, cell{0, 7}),
		large(all, cell{0, 9}, cell{9, 19}, cell{19, 0}),
		large(inner, cell{0, 9}, cell{9, 19}, cell{19, 0}),
		large(chessboard, cell{0, 0}, cell{0, 2}, cell{19, 19}),
		large(snake, cell{0, 0}, cell{10, 19}, cell{18, 0}),
		large(brokenCross, cell{0, 10}, cell{10, 0}, cell{19, 10}),
		large(brokenCross, cell{0, 5}, cell{0, 14}, cell{10, 19}),
		large(brokenCross, cell{0, 0}, cell{19, 19}, cell{10, 0}),
	}
}

// tryEverySet runs brute_force.go where it has few enough sets of cells to try.
func tryEverySet(b *builder, c testCase) (string, error) {
	const (
		aliceWins = 100 // which takes no search
		maxSets   = 1_500_000
	)
	answer, err := strconv.Atoi(c.answer)
	if err != nil {
		return "", err
	}
	empty := strings.Count(c.input, ".")
	sets := 1
	for size := 1; size <= answer && answer != aliceWins; size++ {
		sets = sets * (empty - size + 1) / size
		if sets > maxSets {
			return "", errTooLarge
		}
	}
	return b.runSolution("brute_force.go", c.input)
}
