package dataset

import (
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/text"
)

// openingFence matches a line that opens a block. Models often put prose or a tag before
// the fence, which Markdown does not allow. Such a fence must name its language.
const openingFence = "^(?:(`{3,}|~{3,})[^`]*|[^`]+(`{3,})[\\w+#]+)$"

// LastFencedBlock returns the content of the last block of Markdown code in a reply, or the reply itself if it has none.
// A block that is never closed, as in a reply that was cut off, counts only if it is the only one.
func LastFencedBlock(reply string) string {
	var last, block strings.Builder
	var fence, indent string
	closed := false
	// Tildes also underline headings, so they count only where no backticks do.
	hasBackticks := strings.Contains(reply, "```")
	for line := range strings.Lines(reply) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence == "":
			match := text.Pattern(openingFence).FindStringSubmatch(trimmed)
			isUnderline := match != nil && hasBackticks && strings.HasPrefix(match[1], "~")
			if match == nil || isUnderline {
				continue
			}
			fence = match[1] + match[2]
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			block.Reset()
		case closesBlock(trimmed, fence):
			fence = ""
			closed = true
			last.Reset()
			last.WriteString(block.String())
		default:
			block.WriteString(strings.TrimPrefix(line, indent))
		}
	}
	switch {
	case closed:
		return last.String()
	case fence != "":
		return block.String()
	}
	return reply
}

// closesBlock allows a tag or prose after the fence, but not the name of a language.
func closesBlock(line, fence string) bool {
	rest := strings.TrimLeft(line, fence[:1])
	return strings.HasPrefix(line, fence) && strings.IndexFunc(rest, unicode.IsLetter) != 0
}
