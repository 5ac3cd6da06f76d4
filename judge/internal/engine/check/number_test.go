package check

import "testing"

func TestASmallToleranceTellsLargeIntegersApart(t *testing.T) {
	const answer = "1000000000000000000"
	for _, c := range []struct {
		tolerance tolerance
		got       string
		admitted  bool
	}{
		{tolerance{absolute: 1e-5}, "1000000000000000001", false},
		{tolerance{absolute: 1e-5}, "1000000000000000900", false},
		{tolerance{absolute: 1e-5}, "+01000000000000000000", true},
		{tolerance{absolute: 1e-5}, "1e18", true},
		{tolerance{relative: 1e-19}, "1000000000000000001", false},
		{tolerance{relative: 1e-9}, "1000000000000000900", true},
	} {
		if got := c.tolerance.admitsText([]byte(c.got), []byte(answer)); got != c.admitted {
			t.Errorf("%+v admits %s: %v", c.tolerance, c.got, got)
		}
	}
}
