package dataset

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A block is a piece of a reply that may be code.
type block struct {
	label, code string
	isClosed    bool
}

// CodeOf takes the solution of a problem out of a chat reply. isLanguage reports whether a block's label names the sample's
// language. ok is false if the reply ends while the model is still thinking.
func CodeOf(reply string, k model.Kind, isLanguage func(label string) bool) (code string, ok bool) {
	if tags := text.LinePattern(`</think(?:ing)?>|^\s*<think(?:ing)?>`).FindAllStringIndex(reply, -1); tags != nil {
		last := tags[len(tags)-1]
		if !strings.HasPrefix(reply[last[0]:], "</") {
			return "", false
		}
		reply = reply[last[1]:]
	}
	code, best := reply, -1
	for _, b := range blocksOf(reply) {
		isExcerpt := best >= 0 && strings.Contains(code, strings.TrimSpace(b.code))
		// Each test counts only where those before it are equal, and a later block wins a tie.
		isLabelled := b.label != "" && isLanguage(b.label)
		mayBeCode := b.label == "" || isLabelled
		rank := 0
		for _, holds := range []bool{mayBeCode, mayBeCode && canSolve(b.code, k), b.isClosed, isLabelled} {
			rank *= 2
			if holds {
				rank++
			}
		}
		if rank >= best && !isExcerpt {
			code, best = b.code, rank
		}
	}
	return code, true
}

// IsReply reports whether some text has a fenced block, as a chat reply does.
func IsReply(reply string) bool { return strings.Contains(reply, "```") && blocksOf(reply) != nil }

// canSolve reports whether some code defines what a problem calls, or reads and writes for one that calls nothing.
func canSolve(code string, k model.Kind) bool {
	const (
		reading    = `(?i)\binput\s*\(|stdin|\bcin\b|scanf|getchar|System\.in\b|open\(0|ReadLine|readFileSync|fmt\.F?scan`
		writing    = `(?i)print|stdout|\bcout\b|write|puts|putchar|console\.log`
		definition = `\b(?:def|class|function|fn|func|const)\s+(\w+)|^\s*[\w<][\w<>:&*,\[\] ]*[ *&](\w+)\s*\([^;{\n]*\)\s*\{`
	)
	if k.Name == model.StdioKind {
		return text.Pattern(reading).MatchString(code) && text.Pattern(writing).MatchString(code)
	}
	definitions := func(source string) (names []string) {
		for _, match := range text.FindAll(definition, source) {
			names = append(names, match[1]+match[2])
		}
		return names
	}
	var used []string
	for _, match := range text.FindAll(`(?:^|[^.\w])(\w+)\(|(?:import|=) (\w+)`, strings.ReplaceAll(k.Tests, "(", "( ")) {
		used = append(used, match[1]+match[2])
	}
	own := definitions(k.Tests)
	return slices.ContainsFunc(definitions(code), func(name string) bool {
		if k.Name != model.TestKind {
			return name == k.Call.Function || name == k.Signature.Method
		}
		isUsed := slices.Contains(used, name) && !slices.Contains(own, name)
		return isUsed || slices.Contains(k.UnderTest, name)
	})
}

// openingFence matches a line that opens a block. Models often put prose or a tag before
// the fence, which Markdown does not allow. Such a fence must name its language.
const openingFence = "^(?:(?:[-*] +|\\d+\\. +)?(`{3,}|~{3,})\\s*([\\w+#]*)[^`]*|[^`]+(`{3,})([\\w+#]+))$"

// blocksOf lists the fenced blocks of a reply. If its first fence is bare, that may close a block which the prompt has
// opened, so the text before it comes first.
func blocksOf(reply string) (blocks []block) {
	var code strings.Builder
	var fence, label, indent string
	add := func(isClosed bool) {
		if strings.TrimSpace(code.String()) != "" {
			blocks = append(blocks, block{label, code.String(), isClosed})
		}
		code.Reset()
	}
	// Tildes also underline headings, so they count only where no backticks do.
	hasBackticks := strings.Contains(reply, "```")
	isFirst := true
	for line := range strings.Lines(reply) {
		trimmed := strings.TrimSpace(line)
		match := text.Pattern(openingFence).FindStringSubmatch(trimmed)
		isUnderline := match != nil && hasBackticks && strings.HasPrefix(match[1], "~")
		depth := len(line) - len(strings.TrimLeft(line, " \t"))
		lastCode, endsInFence := strings.CutSuffix(strings.TrimRight(line, " \t\r\n"), fence)
		isInBlock := fence != ""
		switch {
		// A fence that is indented further lies in a string or a comment.
		case isInBlock && depth <= len(indent)+3 && closesBlock(trimmed, fence):
			add(true)
			fence = ""
		case isInBlock && endsInFence && text.Pattern("\\A[^`~#]*[\\w)\\]};]\\z").MatchString(lastCode):
			code.WriteString(strings.TrimPrefix(lastCode, indent) + "\n")
			add(true)
			fence = ""
		case fence == "" && match != nil && !isUnderline:
			isIntroduced := strings.HasSuffix(strings.TrimSpace(code.String()), ":")
			if isFirst && trimmed == match[1] && !isIntroduced {
				add(true)
			}
			isFirst = false
			fence, label = match[1]+match[3], match[2]+match[4]
			indent = line[:depth]
			if marker := strings.Index(trimmed, fence); match[1] != "" {
				indent += strings.Repeat(" ", marker)
			}
			code.Reset()
		default:
			code.WriteString(strings.TrimPrefix(line, indent))
		}
	}
	if fence != "" {
		add(false)
	}
	return blocks
}

// closesBlock allows a tag or prose after the fence, but not the name of a language.
func closesBlock(line, fence string) bool {
	return strings.HasPrefix(line, fence) && !text.Pattern(`\A[a-z][\w+#]*\z`).MatchString(strings.TrimLeft(line, fence[:1]))
}
