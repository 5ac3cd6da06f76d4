package text

import (
	"fmt"
	"strings"
)

// List formats names as "cases 17, 40, 212 and 5 more", or returns "" if there are none. The noun may be empty.
func List(noun string, names []string) string {
	const most = 3
	if len(names) == 0 {
		return ""
	}
	list := strings.Join(names[:min(most, len(names))], ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	switch {
	case noun == "":
		return list
	case len(names) == 1:
		return noun + " " + list
	}
	return noun + "s " + list
}
