package text

import (
	"fmt"
	"strings"
)

// MostListed is how many names List gives.
const MostListed = 3

// List formats names as "cases 17, 40, 212 and 5 more", or returns "" if there are none. The noun may be empty.
func List(noun string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	list := strings.Join(names[:min(MostListed, len(names))], ", ")
	if len(names) > MostListed {
		list += fmt.Sprintf(" and %d more", len(names)-MostListed)
	}
	switch {
	case noun == "":
		return list
	case len(names) == 1:
		return noun + " " + list
	}
	return noun + "s " + list
}
