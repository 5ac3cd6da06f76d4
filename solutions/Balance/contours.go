// Looks at the lines between black and white instead of the components. In a
// clean picture they are closed loops that never touch, and moves can deform
// them freely. So find which loop lies in which, and pair the loops off.
package main

import "slices"

// A loop is a closed line between the colours, or the whole plane.
type loop struct{ inside []*loop }

func canTransform(initial, target []string) string {
	if alike(nestLoops(initial), nestLoops(target)) {
		return "Possible"
	}
	return "Impossible"
}

// nestLoops returns the plane with the picture's loops inside it.
func nestLoops(picture []string) *loop {
	n := len(picture)
	black := func(r, c int) bool {
		return r >= 0 && r < n && c >= 0 && c < n && picture[r][c] == '.'
	}
	// Point (r, c) is the top left corner of block (r, c). Each point that a
	// loop passes has exactly two of its segments, so the trace cannot stray.
	lineDown := func(r, c int) bool { return black(r, c-1) != black(r, c) }
	lineRight := func(r, c int) bool { return black(r-1, c) != black(r, c) }
	through := make([]*loop, (n+1)*(n+1))
	var trace func(r, c int, l *loop)
	trace = func(r, c int, l *loop) {
		if through[r*(n+1)+c] != nil {
			return
		}
		through[r*(n+1)+c] = l
		if lineDown(r, c) {
			trace(r+1, c, l)
		}
		if lineDown(r-1, c) {
			trace(r-1, c, l)
		}
		if lineRight(r, c) {
			trace(r, c+1, l)
		}
		if lineRight(r, c-1) {
			trace(r, c-1, l)
		}
	}

	// Along a row, loops open and close like brackets.
	plane := new(loop)
	open := []*loop{plane}
	for r := range n {
		for c := range n + 1 {
			if !lineDown(r, c) {
				continue
			}
			innermost := open[len(open)-1]
			switch crossed := through[r*(n+1)+c]; crossed {
			case innermost:
				open = open[:len(open)-1]
			case nil:
				crossed = new(loop)
				trace(r, c, crossed)
				innermost.inside = append(innermost.inside, crossed)
				open = append(open, crossed)
			default:
				open = append(open, crossed)
			}
		}
	}
	return plane
}

// alike reports whether the loops inside a and b can be paired off. Being alike
// is an equivalence, so the first partner that fits is as good as any.
func alike(a, b *loop) bool {
	if len(a.inside) != len(b.inside) {
		return false
	}
	unpaired := slices.Clone(b.inside)
	for _, x := range a.inside {
		i := slices.IndexFunc(unpaired, func(y *loop) bool { return alike(x, y) })
		if i < 0 {
			return false
		}
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	return true
}
