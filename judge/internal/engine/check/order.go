package check

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
)

// compareInAnyOrder is compare for arrays whose order does not matter. It sorts both first.
func (c *valueComparison) compareInAnyOrder(t model.Type) (place, fault string) {
	want := c.want.Value(t)
	// A right value is about as long as the answer, so a far longer one is not kept in memory.
	limit := 4*len(harness.AppendValue(nil, want)) + 1<<20
	limited := &io.LimitedReader{R: c.got, N: int64(limit)}
	got := harness.NewDecoder(limited)
	returned := got.Value(t)
	if got.Err() != nil && limited.N == 0 {
		return "", "returned far more than was expected"
	}
	if got.Err() != nil {
		c.got.Int() // The stream has ended, and the caller learns of that from this decoder.
		return "", ""
	}
	sorted := func(value any) *harness.Decoder {
		c.sort(value, min(c.AnyOrder, t.Depth))
		return harness.NewDecoder(bytes.NewReader(harness.AppendValue(nil, value)))
	}
	inOrder := valueComparison{c.Checker, sorted(returned), sorted(want)}
	place, fault = inOrder.compare(t)
	if place != "" {
		place += " once both are sorted"
	}
	return place, fault
}

// sort sorts the outermost levels of a nested array in place.
func (c *valueComparison) sort(value any, levels int) {
	if levels == 0 {
		return
	}
	items := value.([]any)
	for _, item := range items {
		c.sort(item, levels-1)
	}
	slices.SortFunc(items, c.order)
}

// order compares two values of one type.
func (c *valueComparison) order(a, b any) int {
	if a == nil || b == nil { // a missing child in a tree
		return cmp.Compare(rank(a != nil), rank(b != nil))
	}
	switch a := a.(type) {
	case []any:
		return slices.CompareFunc(a, b.([]any), c.order)
	case int64:
		return cmp.Compare(a, b.(int64))
	case float64:
		return cmp.Compare(a, b.(float64))
	case bool:
		return cmp.Compare(rank(a), rank(b.(bool)))
	case byte:
		return c.order(string([]byte{a}), string([]byte{b.(byte)}))
	}
	return strings.Compare(c.folded(a.(string)), c.folded(b.(string)))
}

// folded returns the same string for all strings that the checker treats as equal.
func (c *valueComparison) folded(s string) string {
	if !c.IgnoreCase {
		return s
	}
	if c.ASCIICase || !utf8.ValidString(s) {
		return lowerASCII(s)
	}
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}

// lowerASCII leaves all other bytes as they are, even those that are not UTF-8.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func rank(truth bool) int {
	if truth {
		return 1
	}
	return 0
}
