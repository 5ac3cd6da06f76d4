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
	case "document":
		return l.blocks(body.rest)
	case "itemize", "enumerate", "description", "shortitems", "shortnums":
		skipArguments(0)
		node = l.list(plain, body.rest)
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

func (l *latexReader) list(environment, body string) *Node {
	list := element("ul")
	if environment == "enumerate" || environment == "shortnums" {
		list.Tag = "ol"
	}
	items := splitAt(body, `\item`)
	for _, source := range items[1:] {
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
