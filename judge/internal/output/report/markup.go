package report

import (
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// This file keeps text inert in GitHub's Markdown. Backslashes and entities
// would not do: GitHub finds mentions and addresses after it has read them.
// Only code is left alone.

// mdCode makes a code span.
func mdCode(s string) string { return mdSpan(inertClip(s, 200)) }

func mdSpan(inert string) string {
	switch {
	case strings.TrimSpace(inert) == "":
		return ""
	case strings.Contains(inert, "`"):
		// Parsers bound a delimiter's length, so it cannot simply outgrow the text's.
		return "`` " + strings.ReplaceAll(inert, "``", "`\\x60") + " ``"
	}
	return "`" + inert + "`"
}

const mdPlainWord = `^\(?[\pL\pN×]+('s|([./]\d+)*%?)[,;:)]*$`

// mdProse makes code of every word that could be more than a word. It must not
// begin a line, where even "1)" means something.
func mdProse(s string) string {
	words := strings.Fields(inertClip(s, 500))
	for i, word := range words {
		if !text.Pattern(mdPlainWord).MatchString(word) {
			bare := strings.TrimRight(word, ",;")
			words[i] = mdSpan(bare) + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}

// mdFence makes a block of inert lines.
func mdFence(language, inert string) string {
	return "```" + language + "\n" + strings.ReplaceAll(inert, "```", "``\\x60") + "\n```\n\n"
}

// mdTable makes a table of as many rows as fit in about room bytes, and says
// how many did not. A heading that ends in ":" is of a column of figures.
func mdTable(headings []string, rows, room int, cells func(i int) []string) string {
	var b strings.Builder
	// Parsers disagree about a backslash before an escaped pipe.
	pipes := strings.NewReplacer(`\|`, `\\x7c`, "|", `\|`)
	write := func(cells []string) {
		for _, cell := range cells {
			b.WriteString("| " + pipes.Replace(cell) + " ")
		}
		b.WriteString("|\n")
	}
	names, rules := make([]string, len(headings)), make([]string, len(headings))
	for i, heading := range headings {
		names[i] = strings.TrimSuffix(heading, ":")
		rules[i] = "---" + heading[len(names[i]):]
	}
	write(names)
	write(rules)
	shown := 0
	for ; shown < rows && b.Len() < room; shown++ {
		write(cells(shown))
	}
	return b.String() + "\n" + mdLeftOut(rows-shown, "row")
}

func mdLeftOut(n int, noun string) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("… and %s.\n\n", text.Count(n, "more "+noun))
}
