package statement

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/text"
)

// Lines lays a document out as plain text, with its paragraphs wrapped to a width. folder is put before the names of attachments.
func (d *Document) Lines(width int, folder string) []string {
	return textWriter{folder}.blocks(d.Nodes, width, true)
}

// leastWidth is kept however deep a block is indented.
const leastWidth = 20

type textWriter struct{ folder string }

// blocks lays out nodes one below the other, with blank lines between them if spaced.
func (w textWriter) blocks(nodes []*Node, width int, spaced bool) (lines []string) {
	for len(nodes) > 0 {
		var block []string
		count := 1
		if nodes[0].isBlock() {
			block = w.block(nodes[0], width)
		} else {
			count = slices.IndexFunc(nodes, (*Node).isBlock)
			if count < 0 {
				count = len(nodes)
			}
			block = wrap(w.inline(nodes[:count]), width)
		}
		if spaced && len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
		nodes = nodes[count:]
	}
	return lines
}

func (w textWriter) block(n *Node, width int) []string {
	switch n.Tag {
	case "h2", "h3", "h4":
		title := strings.Join(strings.Fields(w.inline(n.Children)), " ")
		return []string{title, strings.Repeat("-", min(max(width, leastWidth), text.Width(title)))}
	case "pre":
		lines := strings.Split(strings.TrimRight(plainSpaces(textOf(n.Children)), "\n"), "\n")
		if n.Attributes["class"] == "plain" {
			return lines
		}
		return indent(lines, "    ", "    ")
	case "blockquote", "dd":
		return indent(w.blocks(n.Children, width-4, true), "    ", "    ")
	case "hr":
		return []string{"* * *"}
	case "ul", "ol":
		return w.list(n, width)
	case "table":
		return w.table(n)
	}
	return w.blocks(n.Children, width, true)
}

func (w textWriter) list(list *Node, width int) (lines []string) {
	index := 0
	for _, item := range list.Children {
		if item.Tag != "li" {
			lines = append(lines, w.blocks([]*Node{item}, width, false)...)
			continue
		}
		marker := "- "
		if list.Tag == "ol" {
			marker = itemNumber(list, index) + ". "
		}
		index++
		lines = append(lines, indent(w.blocks(item.Children, width-len(marker), false), marker, strings.Repeat(" ", len(marker)))...)
	}
	return lines
}

// itemNumber is the number, letter or numeral of an item of an ordered list.
func itemNumber(list *Node, index int) string {
	start, err := strconv.Atoi(list.Attributes["start"])
	if err != nil {
		start = 1
	}
	style := list.Attributes["type"]
	var symbols []string
	switch strings.ToLower(style) {
	case "a":
		symbols = strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	case "i":
		symbols = strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx")
	}
	switch number := start + index; {
	case number < 1 || number > len(symbols):
		return strconv.Itoa(number)
	case style == strings.ToUpper(style):
		return strings.ToUpper(symbols[number-1])
	default:
		return symbols[number-1]
	}
}

func (w textWriter) table(table *Node) (lines []string) {
	var rows [][]string
	var widths []int
	for _, section := range table.Children {
		if section.Tag == "caption" {
			lines = append(lines, plainSpaces(w.inline(section.Children)))
			continue
		}
		for _, row := range section.Children {
			var cells []string
			for _, cell := range row.Children {
				if cell.Tag == "" {
					continue
				}
				content := strings.Join(strings.Fields(w.inline(cell.Children)), " ")
				if len(cells) == len(widths) {
					widths = append(widths, 0)
				}
				widths[len(cells)] = max(widths[len(cells)], text.Width(content))
				cells = append(cells, content)
			}
			if cells != nil {
				rows = append(rows, cells)
			}
		}
	}
	for _, cells := range rows {
		for i := range cells[:len(cells)-1] {
			cells[i] = text.Pad(cells[i], widths[i])
		}
		lines = append(lines, "  "+strings.Join(cells, " | "))
	}
	return lines
}

// inline writes running text, in which only a forced break is a newline.
func (w textWriter) inline(nodes []*Node) string {
	var out strings.Builder
	for _, n := range nodes {
		switch n.Tag {
		case "":
			out.WriteString(strings.ReplaceAll(n.Text, "\n", " "))
		case "br":
			out.WriteString("\n")
		case "img":
			fmt.Fprintf(&out, "[picture: %s]", path.Join(w.folder, n.File))
		case "math":
			formula := strings.Join(strings.Fields(mathText(n.Children...)), " ")
			if n.Attributes["display"] != "" {
				formula = "\n\u00a0\u00a0\u00a0\u00a0" + formula + "\n"
			}
			out.WriteString(formula)
		case "sup":
			out.WriteString("^" + grouped(w.inline(n.Children)))
		case "sub":
			out.WriteString("_" + grouped(w.inline(n.Children)))
		case "code":
			// Its spaces may matter, so they must survive wrapping.
			out.WriteString(strings.ReplaceAll(w.inline(n.Children), " ", "\u00a0"))
		case "a":
			out.WriteString(w.link(n))
		default:
			out.WriteString(w.inline(n.Children))
			if n.isBlock() {
				out.WriteString("\n")
			}
		}
	}
	return out.String()
}

func (w textWriter) link(n *Node) string {
	label, target := w.inline(n.Children), n.Attributes["href"]
	if n.File != "" {
		target = path.Join(w.folder, n.File)
	}
	if label == n.File || label == target {
		return target
	}
	return label + " (" + target + ")"
}

func wrap(prose string, width int) (lines []string) {
	for paragraph := range strings.SplitSeq(prose, "\n") {
		line := ""
		for _, word := range strings.FieldsFunc(paragraph, func(r rune) bool { return r == ' ' || r == '\t' }) {
			if line != "" && text.Width(line)+1+text.Width(word) > max(width, leastWidth) {
				lines = append(lines, line)
				line = ""
			}
			if line != "" {
				line += " "
			}
			line += plainSpaces(word)
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// plainSpaces replaces no-break spaces and their like, and drops soft hyphens, which a terminal would show as escapes.
func plainSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '\u00ad' || r == '\u200b':
			return -1
		}
		return r
	}, s)
}

func indent(lines []string, first, others string) []string {
	for i, line := range lines {
		prefix := others
		if i == 0 {
			prefix = first
		}
		lines[i] = strings.TrimRight(prefix+line, " ")
	}
	return lines
}
