package text

import (
	"fmt"
	"strings"

	"github.com/xrash/smetrics"
)

// Nearest returns the choice that word is most likely a typo of, or "".
func Nearest(word string, choices []string) string {
	best := ""
	least := max(2, len(word)/3) + 1
	for _, choice := range choices {
		a, b := strings.ToLower(word), strings.ToLower(choice)
		distance := smetrics.WagnerFischer(a, b, 1, 1, 1)
		shorter := min(len(a), len(b))
		if shorter >= 3 && a[:shorter] == b[:shorter] {
			distance = min(distance, 2)
		}
		// Any two very short words are near each other.
		isResemblance := shorter > 2 && distance < shorter
		mayBeTypo := distance == 0 || isResemblance
		if distance < least && mayBeTypo {
			best = choice
			least = distance
		}
	}
	return best
}

// Suggest returns advice for a word that is not one of the choices: the nearest choice if one is near, or else the
// list.
func Suggest(word string, choices []string) string {
	if best := Nearest(word, choices); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	const most = 12
	if len(choices) > most {
		choices = append(choices[:most:most], "…")
	}
	return "use one of: " + strings.Join(choices, ", ")
}
