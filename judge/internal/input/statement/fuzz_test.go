package statement

import (
	"io/fs"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/text"
)

const (
	mathTags = "math mfrac mi mn mo mover mroot mrow mspace msqrt msub msubsup msup mtable mtd mtext mtr munder munderover"

	harmlessAttributes = "accent align alt class colspan display form href linethickness lspace mathvariant movablelimits " +
		"rowspan rspace start stretchy type value width"
)

// expectHarmless checks all that the arena's page relies on, since it builds whatever a tree holds.
func expectHarmless(t *testing.T, d *Document, nodes []*Node) {
	for _, n := range nodes {
		if n.Tag != "" && !isAmong(n.Tag, harmlessTags+" "+mathTags) {
			t.Fatalf("it has the element %q", n.Tag)
		}
		if !utf8.ValidString(n.Text) {
			t.Fatalf("the text %q is not UTF-8", n.Text)
		}
		for name := range n.Attributes {
			if !isAmong(name, harmlessAttributes) {
				t.Fatalf("%s has the attribute %q", n.Tag, name)
			}
		}
		if address, links := n.Attributes["href"]; links && !text.Pattern(`^https?://`).MatchString(address) {
			t.Fatalf("it links to %q", address)
		}
		if n.File != "" && d.Attachments[n.File] == "" {
			t.Fatalf("%s is shown, but not attached", n.File)
		}
		expectHarmless(t, d, n.Children)
	}
}

func fuzzStatement(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		d, err := Read(folderWith(name, "first\n\n"+source), "p/"+name)
		if err != nil {
			return // It is in no known encoding, or its HTML nests too deeply.
		}
		expectHarmless(t, d, d.Nodes)
		for name := range d.Attachments {
			if !isAmong(strings.ReplaceAll(name, " ", "_"), "a.png my_pics/b.png fig.pdf both.svg") {
				t.Fatalf("%s is attached", name)
			}
		}
		for _, name := range d.Included {
			if !fs.ValidPath(name) {
				t.Fatalf("%s is included", name)
			}
		}
		if len(d.Lines(40, "p")) == 0 {
			t.Fatal("even the first line is lost")
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	fuzzStatement(f, "s.md",
		"# T\n\n*a* 2*n*m `$` $a_i$ \\(b\\)\n$$\nx^2\n$$\n{{nextsample}}",
		"| a | b |\n|:-|-:|\n| $|s|$ | `x|y` |\n\n3. a\n   - b\n\n> c[^1]\n\n[^1]: d\n\n```c\nx\n```",
		"![d](a.png) ![](my%20pics/b.png) [x](fig.pdf) [y](../other.png) [z](javascript:f()) https://a.test/",
		`<table><caption>c<tr><td colspan=2 onclick="f()">$a$</table> <ol type=i start=3><li>x</ol> set<b> <!-- c --> <img src=both.svg>`,
	)
}

func FuzzLaTeX(f *testing.F) {
	fuzzStatement(f, "s.tex",
		"\\problemname{Sum}\\section*{Input} % c\n\\emph{a} {\\bf b} ``c''---\\'e \\verb|%| $n\\le 10^5$\\\\ \\footnote{f}\\par",
		`\newcommand{\f}[2][x]{(#1:#2)}\def\g#1{[#1]}\f{a}\g b \iffalse c\else d\fi \input{part} \input{loop}`,
		`\begin{enumerate}[(a)]\item x\label{x}\begin{itemize}\item[y] z\end{itemize}\end{enumerate}\ref{x}`,
		`\begin{table}\caption{T}\begin{tabular}{|l|r|}\hline a & $b$ \\ \multicolumn{2}{c}{d}\end{tabular}\end{table}`,
		`\includegraphics[width=0.5\textwidth]{a} \illustration{0.3}{fig}{c} \href{https://a.test/}{x} \url{1.ans} \exmp{1}{2}`,
		`\begin{problem}{T}{stdin}{stdout}{1 second}{256 MB}\begin{verbatim}x\end{verbatim}\begin{align*}a&=b\end{align*}\end{problem}`,
	)
}

func FuzzFormula(f *testing.F) {
	for _, source := range []string{
		`-10^9 \le a_{i+1} \le 2{,}000.5`, `\frac{a}{b} \binom nk \sqrt[3]{x} \sum\limits_{i=1}^n \hat é`, `\left\lfloor x \right. \pmod p`,
		`\text{if $x$ is} \mathbb{N} \rm a \not= \operatorname{f}`, `\begin{cases} 1 & a \\ 2 \end{cases} \begin{array}{c}\odd{b}\end{array}`,
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		source = text.Valid(source) // Read has seen to that.
		d := &Document{Nodes: []*Node{formula{source: source}.toMathML()}}
		expectHarmless(t, d, d.Nodes)
		d.Lines(40, "")
		for _, opener := range []string{"$", "$$", `\(`} {
			prose := opener + source
			if found, length := formulaInProse(prose); !strings.Contains(prose[:length], found.source) {
				t.Fatalf("%q is found in the first %d bytes of %q", found.source, length, prose)
			}
		}
	})
}
