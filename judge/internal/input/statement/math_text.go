package statement

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// mathText writes MathML on one line, as a programmer would: a_i ≤ 10^9.
func mathText(nodes ...*Node) string {
	var out strings.Builder
	for i, n := range nodes {
		written := mathNodeText(n)
		// Without a space, a_i b would read as one subscript.
		if i > 0 && len(nodes[i-1].Children) > 1 && nodes[i-1].Tag != "mrow" && n.Tag != "mo" {
			out.WriteString(" ")
		}
		out.WriteString(written)
	}
	return out.String()
}

func mathNodeText(n *Node) string {
	part := func(i int) string { return grouped(mathText(n.Children[i])) }
	base := func() string { return strings.TrimRight(mathText(n.Children[0]), " ") }
	if span := n.Attributes["class"]; isAmong(span, mathSpans) {
		return span + "(" + strings.TrimSpace(mathText(n.Children...)) + ")"
	}
	switch n.Tag {
	case "":
		return n.Text
	case "mspace":
		return " "
	case "mo":
		return spacedOperator(n)
	case "msub", "munder":
		return base() + "_" + part(1)
	case "msup", "mover":
		if n.Attributes["accent"] != "" {
			return part(0) + textOf(n.Children[1:])
		}
		return base() + "^" + part(1)
	case "msubsup", "munderover":
		return base() + "_" + part(1) + "^" + part(2)
	case "mfrac":
		if n.Attributes["linethickness"] != "" {
			return part(0) + " choose " + part(1)
		}
		return "(" + part(0) + "/" + part(1) + ")"
	case "msqrt":
		return "√" + part(0)
	case "mroot":
		return part(0) + "^(1/" + part(1) + ")"
	case "mtable", "mtr":
		separator := " "
		if n.Tag == "mtable" {
			separator = "; "
		}
		var parts []string
		for _, child := range n.Children {
			parts = append(parts, strings.TrimSpace(mathText(child)))
		}
		return strings.Join(parts, separator)
	}
	return mathText(n.Children...)
}

func spacedOperator(n *Node) string {
	sign := strings.NewReplacer("−", "-", "∗", "*", "′", "'").Replace(textOf(n.Children))
	switch {
	case n.Attributes["form"] == "prefix" || sign == "" || isAmong(sign, "( ) [ ] { } | ‖ ⌊ ⌋ ⌈ ⌉ ⟨ ⟩ ! ' ¬ ∘"):
		return sign
	case sign == "," || sign == ";":
		return sign + " "
	}
	return " " + sign + " "
}

// grouped puts parentheses around more than one number or letter.
func grouped(s string) string {
	s = strings.Join(strings.Fields(s), " ")
	if utf8.RuneCountInString(s) <= 1 || !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return s
	}
	return "(" + s + ")"
}
