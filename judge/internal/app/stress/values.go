package stress

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
)

// A value is a scalar, or an array; a string is an array of bytes here.
type value struct {
	scalar any
	char   byte
	items  []*value
	isList bool
	isText bool
	isTree bool // its items are those of a tree, level by level
}

func newValue(decoded any) *value {
	switch decoded := decoded.(type) {
	case []any:
		v := &value{isList: true}
		for _, item := range decoded {
			v.items = append(v.items, newValue(item))
		}
		return v
	case string:
		v := &value{isList: true, isText: true}
		for _, c := range []byte(decoded) {
			v.items = append(v.items, newValue(c))
		}
		return v
	case nil:
		return &value{scalar: absent{}}
	case byte:
		return &value{char: decoded}
	}
	return &value{scalar: decoded}
}

func (v *value) plain() any {
	switch {
	case v.isText:
		chars := make([]byte, len(v.items))
		for i, item := range v.items {
			chars[i] = item.char
		}
		return strings.ToValidUTF8(string(chars), "")
	case v.isList:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.plain()
		}
		if v.isTree {
			// An edit that knows nothing of trees may have left items without a parent.
			items, _ = harness.TrimTree(items)
		}
		return items
	case v.scalar == absent{}:
		return nil
	case v.scalar == nil:
		return v.char
	}
	return v.scalar
}

// all lists v and everything in it, outer values first.
func (v *value) all() []*value {
	found := []*value{v}
	for i := 0; i < len(found); i++ {
		found = append(found, found[i].items...)
	}
	return found
}

// An edit changes args, calls offer, and changes them back; until offer says no.
type edit func(args *value, offer func() bool)

func valueReductions(sig *model.Signature) []reduction {
	var reductions []reduction
	for _, edit := range []edit{pruneTrees, dropInStep, dropRowAndColumn, dropAlone, dropLabels, simplifyNumbers, simplifyChars} {
		reductions = append(reductions, func(input []byte) iter.Seq[[]byte] {
			return func(yield func([]byte) bool) {
				d := harness.NewDecoder(bytes.NewReader(input))
				args := &value{isList: true}
				for _, p := range sig.Params {
					arg := newValue(d.Value(p.Type))
					markTrees(arg, p.Type)
					args.items = append(args.items, arg)
				}
				edit(args, func() bool {
					var wire []byte
					for _, arg := range args.items {
						wire = harness.AppendValue(wire, arg.plain())
					}
					return yield(wire)
				})
			}
		})
	}
	return reductions
}

// An axis is the arrays at one depth of an argument, if all are equally long:
// a grid has two.
type axis struct {
	arrays     []*value
	arg, depth int
}

func (a axis) len() int { return len(a.arrays[0].items) }

func axesOf(args *value) []axis {
	var axes []axis
	for i, arg := range args.items {
		for level, depth := []*value{arg}, 0; len(level[0].items) > 0; depth++ {
			if slices.ContainsFunc(level, func(v *value) bool { return len(v.items) != len(level[0].items) }) {
				break
			}
			axes = append(axes, axis{level, i, depth})
			var inner []*value
			for _, v := range level {
				inner = append(inner, v.items...)
			}
			level = inner
		}
	}
	return axes
}

// groupsOf guesses which axes must stay equally long: those of parallel arrays,
// of a square, or of two pictures. The validator knows which guess is right.
func groupsOf(axes []axis) [][]axis {
	var groups [][]axis
	seen := map[string]bool{}
	for _, related := range []func(a, b axis) bool{
		func(a, b axis) bool { return true },
		func(a, b axis) bool { return a.depth == b.depth },
		func(a, b axis) bool { return a.arg == b.arg },
		func(a, b axis) bool { return a.arg == b.arg && a.depth == b.depth },
	} {
		for _, a := range axes {
			var group []axis
			name := ""
			for i, b := range axes {
				if a.len() == b.len() && related(a, b) {
					group = append(group, b)
					name = name + " " + strconv.Itoa(i)
				}
			}
			if !seen[name] {
				seen[name] = true
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// drop offers args without a span of each axis; and first, with any argument
// that may be their length lowered to match.
func drop(args *value, group []axis, drops []span, offer func() bool) bool {
	length := int64(group[0].len())
	for i, a := range group {
		for _, v := range a.arrays {
			whole := v.items
			v.items = without(whole, drops[i])
			defer func() { v.items = whole }()
		}
	}
	for _, arg := range args.items {
		if arg.scalar == length {
			arg.scalar = length - int64(drops[0].len())
			more := offer()
			arg.scalar = length
			if !more {
				return false
			}
		}
	}
	return offer()
}

func dropInStep(args *value, offer func() bool) {
	for _, group := range groupsOf(axesOf(args)) {
		for run := range spans(group[0].len()) {
			if !drop(args, group, slices.Repeat([]span{run}, len(group)), offer) {
				return
			}
		}
	}
}

// dropRowAndColumn takes one index from each axis of a grid, not always the same.
func dropRowAndColumn(args *value, offer func() bool) {
	const mostOffers = 700
	for _, group := range groupsOf(axesOf(args)) {
		isGrid := func(a axis) bool { return a.depth > 0 }
		if len(group) < 2 || !slices.ContainsFunc(group, isGrid) {
			continue
		}
		each := min(group[0].len(), int(math.Pow(mostOffers, 1/float64(len(group)))))
		choices := make([][]int, len(group))
		offers := 1
		for i, a := range group {
			choices[i] = byRedundancy(a)[:each]
			offers = offers * each
		}
		for n := range offers {
			drops := make([]span, len(group))
			for i := range drops {
				at := choices[i][n%each]
				drops[i] = span{at, at + 1}
				n = n / each
			}
			if !drop(args, group, drops, offer) {
				return
			}
		}
	}
}

// byRedundancy puts first the rows that are most like the next, and so least missed.
func byRedundancy(a axis) []int {
	order := make([]int, a.len())
	differences := make([]int, a.len())
	for i := range order {
		order[i] = i
		for _, v := range a.arrays {
			here := v.items[i].all()
			next := v.items[(i+1)%len(order)].all()
			for j := range min(len(here), len(next)) {
				if here[j].scalar != next[j].scalar || here[j].char != next[j].char {
					differences[i]++
				}
			}
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return differences[i] - differences[j] })
	return order
}

func dropAlone(args *value, offer func() bool) {
	// If all of an array's rows are equally long, they most likely have to be.
	var regular []*value
	for _, a := range axesOf(args) {
		if !a.arrays[0].isText || len(a.arrays) == 1 || len(a.arrays) > 3 {
			regular = append(regular, a.arrays...)
		}
	}
	for _, v := range args.all()[1:] {
		if len(v.items) == 0 || slices.Contains(regular, v) {
			continue
		}
		for run := range spans(len(v.items)) {
			if !drop(args, []axis{{arrays: []*value{v}}}, []span{run}, offer) {
				return
			}
		}
	}
}

func simplifyNumbers(args *value, offer func() bool) {
	for _, v := range args.all() {
		var simpler []any
		switch scalar := v.scalar.(type) {
		case int64:
			for _, n := range smallerNumbers(scalar) {
				if scalar != math.MinInt32 || n != -scalar { // that would not fit an int
					simpler = append(simpler, n)
				}
			}
		case float64:
			for _, x := range []float64{0, math.Abs(scalar), math.Trunc(scalar / 2), math.Trunc(scalar), math.Trunc(scalar*100) / 100} {
				isSmallerInteger := x == math.Trunc(x) && math.Abs(x) < math.Abs(scalar)
				if len(harness.Literal(x)) < len(harness.Literal(scalar)) || isSmallerInteger {
					simpler = append(simpler, x)
				}
			}
		case bool:
			if scalar {
				simpler = append(simpler, false)
			}
		}
		original := v.scalar
		for _, v.scalar = range simpler {
			if !offer() {
				return
			}
		}
		v.scalar = original
	}
}

func simplifyChars(args *value, offer func() bool) {
	for _, arg := range args.items {
		var chars []*byte
		for _, v := range arg.all() {
			if !v.isList && v.scalar == nil && v.char < utf8.RuneSelf {
				chars = append(chars, &v.char)
			}
		}
		if !repaint(chars, offer) {
			return
		}
	}
}
