package statement

import (
	"strconv"
	"strings"
)

// environment reads from after a \begin to its \end.
func (l *latexReader) environment(s *scanner, name string) []*Node {
	if isAmong(name, verbatimEnvironments) {
		s.option()
		if name == "minted" {
			s.argument()
		}
		return []*Node{Preformatted(s.until(`\end{` + name + "}"))}
	}
	body := scanner{s.environment(name)}
	whole := `\begin{` + name + "}" + body.rest + `\end{` + name + "}"
	if heading := lookUp(textHeadings, name); heading != "" {
		return append([]*Node{leaf("h3", heading)}, l.blocks(body.rest)...)
	}
	// Some environments start with arguments that only place them on paper.
	skipArguments := func(count int) {
		body.option()
		for range count {
			body.argument()
		}
	}
	var node *Node
	switch plain := strings.TrimSuffix(name, "*"); plain {
	case "document", "example":
		return l.blocks(body.rest)
	case "problem":
		// After its title, Polygon gives the files and the limits, which the manifest has.
		title := l.styled("h2", body.argument())
		skipArguments(4)
		return append([]*Node{title}, l.blocks(body.rest)...)
	case "itemize", "enumerate", "description", "shortitems", "shortnums":
		options := body.option()
		node = l.list(plain, options, body.rest)
	case "tabular", "longtable":
		skipArguments(1)
		node = l.table(body.rest)
	case "tabularx":
		skipArguments(2)
		node = l.table(body.rest)
	case "center":
		node = element("div", l.blocks(body.rest)...).with("align", "center")
	case "flushleft", "flushright", "small", "samepage":
		node = element("div", l.blocks(body.rest)...)
	case "quote", "quotation":
		node = element("blockquote", l.blocks(body.rest)...)
	case "figure", "table", "subfigure", "wrapfigure", "minipage":
		count, _ := strconv.Atoi(lookUp("subfigure 1 wrapfigure 2 minipage 1", plain))
		skipArguments(count)
		l.float = "Figure"
		if plain == "table" {
			l.float = "Table"
		}
		node = element("figure", l.blocks(body.rest)...)
	case "equation", "displaymath", "align", "gather", "eqnarray", "multline":
		node = formula{whole, true}.toMathML()
	case "tikzpicture":
		node = element("details", leaf("summary", "A drawing, which can be shown only as its source"), Preformatted(whole))
	default:
		node = element("div", unknownSource(`\begin{`+name+"}"))
		node.Children = append(append(node.Children, l.blocks(body.rest)...), unknownSource(`\end{`+name+"}"))
	}
	return []*Node{node}
}

func (l *latexReader) list(environment, options, body string) *Node {
	list := element("ul")
	if environment == "enumerate" || environment == "shortnums" {
		list = numberedList(options)
	}
	items := splitAt(body, `\item`)
	for i, source := range items[1:] {
		if list.Tag == "ol" {
			l.numbered = itemNumber(list, i)
		}
		s := scanner{source}
		if label := s.option(); label != "" {
			s.rest = `\textbf{` + label + "} " + s.rest
		}
		list.Children = append(list.Children, element("li", l.blocks(s.rest)...))
	}
	if before := l.blocks(items[0]); before != nil {
		return element("div", append(before, list)...)
	}
	return list
}

// numberedList follows options such as [(a)], [label=\roman*)] and [start=3].
func numberedList(options string) *Node {
	list := element("ol")
	counters := strings.NewReplacer(`\alph*`, "a", `\Alph*`, "A", `\roman*`, "i", `\Roman*`, "I", "label=", "")
	for option := range strings.SplitSeq(counters.Replace(options), ",") {
		start, _ := strings.CutPrefix(strings.TrimSpace(option), "start=")
		if _, err := strconv.Atoi(start); err == nil {
			list.with("start", start)
		} else if style := strings.Trim(option, " (){}.:"); isAmong(style, "a A i I") {
			list.with("type", style)
		}
	}
	return list
}

func (l *latexReader) table(body string) *Node {
	rows := element("tbody")
	for _, cells := range splitGrid(body) {
		row := element("tr")
		for _, source := range cells {
			s := scanner{strings.TrimSpace(source)}
			span := ""
			if s.skip(`\multicolumn`) {
				span = s.argument()
				s.argument()
			}
			cell := l.styled("td", s.rest)
			copyLayout(cell, "td", map[string]string{"colspan": span})
			row.Children = append(row.Children, cell)
		}
		rows.Children = append(rows.Children, row)
	}
	return element("table", rows)
}
