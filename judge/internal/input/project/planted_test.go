package project

import "testing"

func TestOnlyAStrangersFileInASharedFolderIsSuspect(t *testing.T) {
	const me, other, third = 1000, 1001, 1002
	for name, c := range map[string]struct {
		placement
		want bool
	}{
		"in /tmp, above":             {placement{me, other, 0, me, 0o777, true}, true},
		"in /tmp, which is current":  {placement{me, other, 0, 0, 0o777, false}, true},
		"in a stranger's open place": {placement{me, other, other, me, 0o777, true}, true},
		"in a group's folder":        {placement{me, other, third, me, 0o775, true}, true},
		"root is no safer":           {placement{0, other, 0, 0, 0o777, true}, true},
		"my own in /tmp":             {placement{me, me, 0, 0, 0o777, true}, false},
		"the administrator's":        {placement{me, 0, 0, me, 0o777, true}, false},
		"a container's checkout":     {placement{0, other, other, other, 0o777, true}, false},
		"a new folder in a checkout": {placement{0, other, other, 0, 0o775, true}, false},
		"a team's current folder":    {placement{me, other, third, third, 0o775, false}, false},
	} {
		if got := c.isSuspect(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
