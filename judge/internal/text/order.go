package text

import (
	"cmp"
	"strings"
)

// CompareNaturally sorts as people count: 2 before 10.
func CompareNaturally(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	x, y := a, b
	for x != "" && y != "" {
		m, n := 1, 1
		order := int(x[0]) - int(y[0])
		if x[0]-'0' <= 9 && y[0]-'0' <= 9 {
			m, n = digits(x), digits(y)
			p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order = cmp.Or(len(p)-len(q), strings.Compare(p, q))
		}
		if order != 0 {
			return order
		}
		x, y = x[m:], y[n:]
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}
