package statement

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// toMathML translates the part of TeX that statements use. An unknown command stays visible as source.
func (f formula) toMathML() *Node {
	math := element("math", mathReader{}.row(f.source).Children...)
	if f.display {
		math.with("display", "block")
	}
	return math
}

// A mathReader reads one group of a formula.
type mathReader struct {
	scanner
	font  string // a class of the page's, or "" for TeX's usual italic letters
	depth int
}

func leaf(tag, content string) *Node { return element(tag, textNode(content)) }

func unknownMath(source string) *Node { return leaf("mtext", source).with("class", "source") }

// row reads an inner part of the formula, in the same font.
func (m mathReader) row(source string) *Node {
	if m.depth > mostDepth {
		return element("mrow", unknownMath(source))
	}
	inner := &mathReader{scanner{source}, m.font, m.depth + 1}
	row := element("mrow")
	for inner.takeWhile(isSpace); inner.rest != ""; inner.takeWhile(isSpace) {
		ahead := inner.scanner
		switch ahead.token() {
		case `\over`:
			return element("mrow", element("mfrac", row, inner.row(ahead.rest)))
		case `\choose`:
			return element("mrow", binomial(row, inner.row(ahead.rest)))
		}
		node := inner.withScripts(inner.atom())
		if isSign(node, row.Children) {
			node.with("form", "prefix")
		}
		row.Children = append(row.Children, node)
	}
	return row
}

func binomial(above, below *Node) *Node {
	return element("mrow", leaf("mo", "("), element("mfrac", above, below).with("linethickness", "0"), leaf("mo", ")"))
}

// withFixedLimits keeps what stands over or under a \max from moving to its side in a line of text.
func withFixedLimits(base *Node) *Node {
	for _, child := range base.Children {
		if child.Tag == "mo" {
			child.with("movablelimits", "false")
		}
	}
	return base
}

// isSign tells the minus of "x = -1" from that of "x - 1".
func isSign(node *Node, before []*Node) bool {
	if node.Tag != "mo" || !isAmong(textOf(node.Children), "− + ±") {
		return false
	}
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	return last.Tag == "mo" && !isAmong(textOf(last.Children), ") ] } | ⌋ ⌉ ! ‖ ⟩")
}

func (m *mathReader) withScripts(base *Node) *Node {
	var below, above *Node
	for {
		m.takeWhile(isSpace)
		switch {
		case m.skip(`\limits`), m.skip(`\nolimits`):
			continue
		case below == nil && m.skip("_"):
			below = m.row(m.argument())
			continue
		case above == nil && m.skip("^"):
			above = m.row(m.argument())
			continue
		}
		break
	}
	tags := [3]string{"msub", "msup", "msubsup"}
	if base.Attributes["movablelimits"] != "" {
		tags = [3]string{"munder", "mover", "munderover"}
	}
	switch {
	case below != nil && above != nil:
		return element(tags[2], base, below, above)
	case below != nil:
		return element(tags[0], base, below)
	case above != nil:
		return element(tags[1], base, above)
	}
	return base
}

func (m *mathReader) styled(node *Node) *Node {
	if m.font != "" {
		node.with("mathvariant", "normal").with("class", m.font)
	}
	return node
}

func (m *mathReader) atom() *Node {
	if m.rest[0] == '^' || m.rest[0] == '_' {
		return element("mrow")
	}
	if number := m.takeWhile(isDigit); number != "" {
		if len(m.rest) > 1 && m.rest[0] == '.' && isDigit(m.rest[1]) {
			number += m.take(1) + m.takeWhile(isDigit)
		}
		return m.styled(leaf("mn", number))
	}
	if m.skip("{,}") {
		return leaf("mn", ",")
	}
	token := m.token()
	character, _ := utf8.DecodeRuneInString(token)
	switch {
	case token == "{":
		return m.row(m.enclosed("}"))
	case token == "~":
		return leaf("mtext", "\u00a0")
	case character == '\\':
		return m.command(token)
	case unicode.IsLetter(character):
		return m.styled(leaf("mi", token))
	case token == "." || token == "/":
		return leaf("mi", token).with("mathvariant", "normal")
	}
	return operator(strings.NewReplacer("-", "−", "*", "∗", "'", "′").Replace(token))
}

// operator makes a sign that keeps its size, as it does in TeX without \left.
func operator(sign string) *Node {
	node := leaf("mo", sign).with("stretchy", "false")
	if sign == "|" || sign == "‖" || sign == "′" {
		node.with("lspace", "0").with("rspace", "0")
	}
	return node
}

func (m *mathReader) command(command string) *Node {
	name := command[1:]
	if node := mathSymbol(name); node != nil {
		return node
	}
	if accent := lookUp(mathAccents, name); accent != "" {
		return element("mover", m.row(m.argument()), leaf("mo", accent)).with("accent", "true")
	}
	if isAmong(name, mathSpans) {
		span := m.row(m.argument()).with("class", name)
		if strings.HasSuffix(name, "brace") {
			span.with("movablelimits", "false") // Its label goes above or below.
		}
		return span
	}
	if font := lookUp(mathFonts, name); font != "" {
		return m.inFont(name, font)
	}
	switch name {
	case "frac", "dfrac", "tfrac", "cfrac":
		return element("mfrac", m.row(m.argument()), m.row(m.argument()))
	case "binom", "dbinom", "tbinom":
		return binomial(m.row(m.argument()), m.row(m.argument()))
	case "overset", "stackrel":
		above := m.row(m.argument())
		return element("mover", withFixedLimits(m.row(m.argument())), above)
	case "underset":
		below := m.row(m.argument())
		return element("munder", withFixedLimits(m.row(m.argument())), below)
	case "sqrt":
		if index := m.option(); index != "" {
			return element("mroot", m.row(m.argument()), m.row(index))
		}
		return element("msqrt", m.row(m.argument()))
	case "operatorname":
		return function(m.argument())
	case "mathbb":
		return leaf("mi", strings.NewReplacer("N", "ℕ", "Z", "ℤ", "Q", "ℚ", "R", "ℝ", "C", "ℂ", "E", "𝔼", "F", "𝔽").Replace(m.argument()))
	case "pmod":
		return element("mrow", space("0.5em"), operator("("), leaf("mtext", "mod\u00a0"), m.row(m.argument()), operator(")"))
	case "not":
		return operator(textOf(m.row(m.argument()).Children) + "\u0338")
	case "left":
		return m.fenced()
	case "begin":
		environment := m.argument()
		return m.grid(environment, m.environment(environment))
	case "label":
		m.argument()
		return element("mrow")
	}
	if isAmong(name, "displaystyle textstyle nonumber middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr !") {
		return element("mrow")
	}
	for m.skip("{") {
		command += "{" + m.enclosed("}") + "}"
	}
	return unknownMath(command)
}

func (m *mathReader) inFont(name, font string) *Node {
	inner := *m
	inner.font = font
	switch {
	case len(name) == 2: // such as \rm, which holds to the end of its group
		return inner.row(m.take(len(m.rest)))
	case strings.HasPrefix(name, "math") || name == "boldsymbol":
		return inner.row(m.argument())
	}
	// Formulas inside the text alternate with its words.
	row := element("mrow")
	for i, part := range splitAt(m.argument(), "$") {
		if i%2 == 1 {
			row.Children = append(row.Children, m.row(part))
			continue
		}
		words := strings.NewReplacer(" ", "\u00a0", "~", "\u00a0", `\_`, "_", `\#`, "#", `\%`, "%", `\&`, "&", `\$`, "$", `\{`, "{", `\}`, "}")
		row.Children = append(row.Children, leaf("mtext", words.Replace(part)).with("class", font))
	}
	return row
}

// fenced reads from after a \left to its \right.
func (m *mathReader) fenced() *Node {
	fence := func() *Node {
		sign := m.argument()
		if sign == "." {
			return element("mrow")
		}
		return leaf("mo", textOf(m.row(sign).Children))
	}
	left := fence()
	whole, inside := m.rest, m.rest
	for depth := 0; m.rest != "" && depth >= 0; {
		before := len(whole) - len(m.rest)
		switch m.token() {
		case `\left`:
			depth++
		case `\right`:
			depth--
		}
		if depth < 0 {
			inside = whole[:before]
		}
	}
	return element("mrow", left, m.row(inside), fence())
}

func (m *mathReader) grid(environment, body string) *Node {
	name := strings.TrimSuffix(environment, "*")
	fences := lookUp("cases {. pmatrix () bmatrix [] Bmatrix {} vmatrix ||", name)
	if fences == "" && !isAmong(name, "matrix array aligned align gather gathered eqnarray split equation displaymath multline") {
		return unknownMath(`\begin{` + environment + "}" + body + `\end{` + environment + "}")
	}
	s := scanner{body}
	if name == "array" {
		s.argument()
	}
	isAligned := isAmong(name, "aligned align split")
	if isAligned {
		name = "aligned"
	}
	table := element("mtable").with("class", name)
	for _, cells := range splitGrid(s.rest) {
		row := element("mtr")
		for i, cell := range cells {
			// As in TeX, an empty group keeps the space around the sign that follows the point of alignment.
			if isAligned && i%2 == 1 {
				cell = "{}" + cell
			}
			row.Children = append(row.Children, element("mtd", m.row(cell)))
		}
		table.Children = append(table.Children, row)
	}
	fences = cmp.Or(fences, "..")
	return element("mrow", leaf("mo", strings.Trim(fences[:1], ".")), table, leaf("mo", strings.Trim(fences[1:], ".")))
}
