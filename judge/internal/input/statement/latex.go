package statement

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// paragraphBreak is the tag of a node that only ends a paragraph. None is left in a document.
const paragraphBreak = "par"

// A latexReader lays out the part of LaTeX that ICPC's and Polygon's statements use. An unknown command stays visible as source.
type latexReader struct {
	*reader
	depth int
	// inCode keeps dashes and quotes as they are typed.
	inCode bool
	// float is "Figure" or "Table", and captions counts each kind.
	float    string
	captions map[string]int
	// numbered is the number of the latest caption or item, and labels has the one that each label stands for.
	numbered   string
	labels     map[string]string
	references map[*Node]string
}

func (r *reader) readLaTeX(source string) []*Node {
	p := &preprocessor{reader: r, macros: map[string]macro{}, budget: mostExpanded}
	p.expand(withoutComments(source), 0)
	l := &latexReader{reader: r, float: "Figure", captions: map[string]int{}, labels: map[string]string{}, references: map[*Node]string{}}
	nodes := l.blocks(p.out.String())
	for node, label := range l.references {
		if number := l.labels[label]; number != "" {
			*node = *textNode(number)
		}
	}
	return nodes
}

func unknownSource(source string) *Node { return leaf("code", source).with("class", "source") }

// blocks reads source, and gathers its running text into paragraphs.
func (l *latexReader) blocks(source string) (blocks []*Node) {
	isVisible := func(n *Node) bool {
		return !slices.Contains([]string{"", "br"}, n.Tag) || strings.TrimSpace(n.Text) != ""
	}
	var run []*Node
	for _, node := range append(l.read(source), element(paragraphBreak)) {
		if node.Tag != paragraphBreak && !node.isBlock() {
			run = append(run, node)
			continue
		}
		if slices.ContainsFunc(run, isVisible) {
			blocks = append(blocks, element("p", run...))
		}
		run = nil
		if node.isBlock() {
			blocks = append(blocks, node)
		}
	}
	return blocks
}

// styled reads source into an element, with line breaks between any paragraphs.
func (l *latexReader) styled(tag, source string) *Node {
	wasInCode := l.inCode
	l.inCode = l.inCode || tag == "code"
	nodes := l.read(source)
	l.inCode = wasInCode
	for _, node := range nodes {
		if node.Tag == paragraphBreak {
			node.Tag = "br"
		}
	}
	return element(tag, nodes...)
}

func (l *latexReader) read(source string) (nodes []*Node) {
	if l.depth > mostDepth {
		return []*Node{unknownSource(source)}
	}
	l.depth++
	defer func() { l.depth-- }()
	for s := (&scanner{source}); s.rest != ""; {
		if f, length := formulaAt(s.rest); length > 0 {
			s.take(length)
			nodes = append(nodes, f.toMathML())
			continue
		}
		switch {
		case s.skipPlaceholder():
		case s.skip("{"):
			nodes = append(nodes, l.read(s.enclosed("}"))...)
		case s.rest[0] == '\\':
			nodes = append(nodes, l.command(s, s.token()[1:])...)
		case isSpace(s.rest[0]):
			if strings.Count(s.takeWhile(isSpace), "\n") > 1 {
				nodes = append(nodes, element(paragraphBreak))
			} else {
				nodes = append(nodes, textNode(" "))
			}
		default:
			word := s.take(1) + s.takeWhile(func(c byte) bool { return !isSpace(c) && c != '\\' && c != '{' && c != '$' })
			nodes = append(nodes, textNode(l.typeset(word)))
		}
	}
	return nodes
}

var ligatures = strings.NewReplacer("---", "—", "--", "–", "``", "“", "''", "”", "`", "‘", "'", "’", "<<", "«", ">>", "»")

func (l *latexReader) typeset(word string) string {
	if !l.inCode {
		word = ligatures.Replace(word)
	}
	return strings.ReplaceAll(word, "~", "\u00a0")
}

func (l *latexReader) command(s *scanner, name string) []*Node {
	if arguments, err := strconv.Atoi(lookUp(textLayout, name)); err == nil {
		s.skip("*")
		for range arguments {
			s.option()
			if argument := s.argument(); name == "label" {
				l.labels[argument] = l.numbered
			}
		}
		return nil
	}
	if name == "begin" {
		// A label after the environment does not stand for anything in it.
		defer func(outer string) { l.numbered = outer }(l.numbered)
		return l.environment(s, s.argument())
	}
	return []*Node{l.commandNode(s, name)}
}

func (l *latexReader) commandNode(s *scanner, name string) *Node {
	if symbol := lookUp(textSymbols, name); symbol != "" {
		// TeX drops the space after a command. In the middle of a word, that is meant.
		if isLetter(name[0]) && len(name) <= 2 {
			s.skip(" ")
		}
		return textNode(symbol)
	}
	if accent := lookUp(textAccents, name); accent != "" {
		if letter := textOf(l.read(s.argument())); letter != "" {
			return textNode(norm.NFC.String(letter + accent))
		}
		return textNode(name)
	}
	if tag := lookUp(textDeclarations, name); tag != "" {
		// Polygon writes \bf{word} for \textbf{word}.
		if strings.HasPrefix(s.rest, "{") && !s.skip("{}") {
			return l.styled(tag, s.argument())
		}
		s.takeWhile(isSpace)
		return l.styled(tag, s.take(len(s.rest)))
	}
	if tag := lookUp(textStyles, name); tag != "" {
		s.skip("*")
		s.option()
		if name == "caption" {
			l.captions[l.float]++
			l.numbered = strconv.Itoa(l.captions[l.float])
			return l.styled(tag, l.float+" "+l.numbered+": "+s.argument())
		}
		return l.styled(tag, s.argument())
	}
	if heading := lookUp(textHeadings, name); heading != "" {
		return leaf("h3", heading)
	}
	switch name {
	case `\`, "newline", "linebreak":
		if strings.HasPrefix(s.rest, "[") {
			s.option()
		}
		return element("br")
	case "par":
		return element(paragraphBreak)
	case "", " ", "\n", "\t", ";", ":", "quad", "qquad":
		return textNode(" ")
	case ",":
		return textNode("\u202f")
	case "verb", "lstinline":
		return leaf("code", s.inlineVerbatim())
	case "exmp":
		return element("div", Preformatted(s.argument()), Preformatted(s.argument()))
	case "url", "href":
		s.skip("{")
		address := strings.NewReplacer(`\_`, "_", `\%`, "%", `\#`, "#", `\&`, "&").Replace(s.until("}"))
		if name == "url" {
			return l.link(address, []*Node{textNode(address)})
		}
		return l.link(address, l.styled("span", s.argument()).Children)
	case "footnote":
		return element("small", textNode(" ("), l.styled("span", s.argument()), textNode(")"))
	case "ref":
		label := s.argument()
		node := unknownSource(`\ref{` + label + "}")
		l.references[node] = label
		return node
	case "ensuremath":
		return formula{source: s.argument()}.toMathML()
	case "includegraphics":
		_, width, _ := strings.Cut(s.option(), "width=")
		share, _, isShare := strings.Cut(width, `\`)
		if !isShare {
			share = ""
		}
		return withWidth(l.picture(s.argument(), ""), share)
	case "illustration":
		s.option()
		share := s.argument()
		picture := l.picture(s.argument(), "")
		return element("figure", withWidth(picture, share), l.styled("figcaption", s.argument()))
	}
	if symbol := mathSymbol(name); symbol != nil {
		return element("math", symbol)
	}
	source := `\` + name
	for s.skip("{") {
		source += "{" + s.enclosed("}") + "}"
	}
	return unknownSource(source)
}

// withWidth gives a picture a share of the text's width, if that is a number.
func withWidth(picture *Node, share string) *Node {
	if fraction, err := strconv.ParseFloat(strings.TrimSpace(share), 64); err == nil && fraction > 0 && fraction <= 1 {
		picture.with("width", fmt.Sprintf("%.0f%%", 100*fraction))
	}
	return picture
}
