package statement

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const png = "\x89PNG\r\n\x1a\n"

// folderWith puts a statement in the folder p, among files that it may name and files that it may not.
func folderWith(name, source string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"p/" + name: source, "p/a.png": png, "p/my pics/b.png": png, "p/fig.pdf": "%PDF-1.4", "p/both.svg": "<svg/>",
		"p/fake.png": "an answer", "p/1.ans": "42", "other.png": png, "p/part.tex": "a % b\npart", "p/loop.tex": `\input{loop}\input{loop}`,
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

func read(t *testing.T, name, source string) *Document {
	t.Helper()
	document, err := Read(folderWith(name, source), "p/"+name)
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return document
}

// sketch writes elements as tag(children), and formulas as text.
func sketch(nodes []*Node) (s string) {
	for _, n := range nodes {
		switch n.Tag {
		case "":
			s += strings.ReplaceAll(n.Text, "\n", "")
		case "math":
			s += "$" + strings.Join(strings.Fields(mathText(n.Children...)), " ") + "$"
		default:
			s += n.Tag + n.Attributes["start"] + "(" + n.File + n.Attributes["href"] + sketch(n.Children) + ")"
		}
	}
	return s
}

func expectSketches(t *testing.T, name string, sketches map[string]string) {
	t.Helper()
	for source, want := range sketches {
		if got := sketch(read(t, name, source).Nodes); got != want {
			t.Errorf("%q is laid out as\n%q, want\n%q", source, got, want)
		}
	}
}

func TestMarkdownKeepsItsContent(t *testing.T) {
	expectSketches(t, "s.md", map[string]string{
		`$a_{i}$ and $\{a*b*c\}$, *so*`:             `p($a_i$ and ${a * b * c}$, em(so))`,
		`\(a_i\), \[b_i\] and $$$c_i$$$`:            `p($a_i$, $b_i$ and $c_i$)`,
		"Let\n$$\nx_{1}\n- y_{2}\n$$\nbe":           "p(Let)$x_1 - y_2$p(be)",
		"$5 or *only* $4, \\$x\\$":                  "p($5 or em(only) $4, $x$)",
		"`$` is *a wall*, as is `$`":                "p(code($) is em(a wall), as is code($))",
		"    $_*$":                                  "pre(code($_*$))",
		"a\n\n{{nextsample}}\n\nb `{{nextsample}}`": "p(a)p()p(b code({{nextsample}}))",
		"2*n*m":                       "p(2*n*m)",
		"1. a\n2. b\n\nthen\n\n3. c":  "ol(li(a)li(b))p(then)ol3(li(c))",
		"a&nbsp;b\u00a0c":             "p(a\u00a0b\u00a0c)",
		"10<sup>9</sup><!-- hint -->": "p(10sup(9))",
		"vector<int>, a<b and c>d":    "p(vector<int>, a<b and c>d)",
		"<p>$a_i$</p>":                "p($a_i$)",
		"| a | b | c |\n|-|-|-|\n| 1 | $|s| \\le 100$ | 30 |": "table(thead(tr(th(a)th(b)th(c)))tbody(tr(td(1)td($|s| ≤ 100$)td(30))))",
		"a | b\n-|-\n`x|y` | 2 | 3":                           "table(thead(tr(th(a)th(b)))tbody(tr(td(code(x|y))td(2)td(3))))",
	})
}

func TestMarkdownLosesNoCharacterOfAProgrammersProse(t *testing.T) {
	for _, source := range []string{
		"n <= 10**9 and m <= 10**18", "'*' or '.', where '*' is a wall", "'_' or '_'", "dp[i][j](k)", "set<b> and list<a>",
	} {
		if got := read(t, "s.md", source).Lines(80, ""); !slices.Equal(got, []string{source}) {
			t.Errorf("%q reads %q", source, got)
		}
	}
	expectSketches(t, "s.md", map[string]string{
		`$1 \le n $ and $m$`: "p($1 ≤ n$ and $m$)",
		`a\[i\]\[j\]`:        "p(a[i][j])",
		`$$$$$$x^2$$$$$$`:    "p($x^2$)",
		`*k*th, **2*n**`:     "p(em(k)th, strong(2*n))",
		"set<b>\n\n<b>x</b>": "p(set<b>)p(b(x))",
	})
}

func TestLaTeXReadsAsItWouldPrint(t *testing.T) {
	for source, want := range map[string]string{
		`a \iffalse \figurename \ifx b\fi hint \else c \fi d`:                "a c d",
		`\begin{document}a\end{document} notes`:                              "a",
		`\newcommand{\f}[2][]{(#1:#2)} \f{a} rest`:                           "(:a) rest",
		`\newcommand{\N}{n}$1\le\N$`:                                         "1 ≤ n",
		`\lstinline|a%b| more`:                                               "a%b more",
		`\begin{enumerate}[(a)]\item x\item\label{y}y\end{enumerate}\ref{y}`: "a. x|b. y||b",
		`\begin{enumerate}[start=3]\item x\end{enumerate}\label{s}\ref{s}`:   `3. x||\ref{s}`,
		`\begin{table}\caption{T\label{t}}\end{table}\ref{t}`:                "Table 1: T||1",
		`\begin{problem}{T}{stdin}{stdout}{1 second}{256 MB}x\end{problem}`:  "T|-||x",
	} {
		if got := strings.Join(read(t, "s.tex", source).Lines(80, ""), "|"); got != want {
			t.Errorf("%s reads %q, want %q", source, got, want)
		}
	}
}

func TestNothingActiveSurvives(t *testing.T) {
	expectSketches(t, "s.md", map[string]string{
		"<script>alert(1)</script>":                     "<script>alert(1)</script>",
		"[x](javascript:alert(1)) [y](https://a.test/)": "p(span(x) a(https://a.test/y))",
		"![](http://a.test/p.png)":                      "p(span([picture not in the statement's folder: http://a.test/p.png]))",
	})
	var check func(nodes []*Node)
	check = func(nodes []*Node) {
		for _, n := range nodes {
			wrongTag := n.Tag != "" && !isAmong(n.Tag, "p b img")
			wrongAttributes := len(n.Attributes) > 0 && n.Tag != "img"
			if wrongTag || wrongAttributes || len(n.Attributes) > 1 {
				t.Errorf("%s survives, with %v", n.Tag, n.Attributes)
			}
			check(n.Children)
		}
	}
	const source = `x <b onclick="f()" style="color: red">y</b> <img src=a.png onerror="f()" srcset="http://a.test/"> <iframe src=x>`
	check(read(t, "s.md", source).Nodes)
}

func TestOnlyPicturesInTheFolderAreAttached(t *testing.T) {
	document := read(t, "s.md", "![](a.png) ![](my%20pics/b.png) ![](fig.pdf) ![](both.svg) "+
		"![](fake.png) [x](1.ans) ![](../other.png) ![](/other.png)")
	want := []string{"a.png", "both.svg", "fig.pdf", "my pics/b.png"}
	if got := slices.Sorted(maps.Keys(document.Attachments)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := read(t, "s.pdf", "%PDF-1.4").Lines(80, "p"); !slices.Equal(got, []string{"The statement is in p/s.pdf."}) {
		t.Errorf("a PDF statement is %q", got)
	}
}

func TestLaTeXIsLaidOut(t *testing.T) {
	expectSketches(t, "s.tex", map[string]string{
		"\\problemname{Sum}\n% hint\nA 5\\% b % c\n\nd":           "h2(Sum)p( A 5% b)p(d)",
		`\begin{Input}x\end{Input}\section*{Output}y`:             "h3(Input)p(x)h3(Output)p(y)",
		`\emph{a} {\bf b} \t{--c} \bf{d} e`:                       "p(em(a) strong(b) code(--c) strong(d) e)",
		"``a''---b~c \\'e \\verb|%$|":                             "p(“a”—b\u00a0c é code(%$))",
		`\newcommand{\maxn}{10^5}\def\f#1{[#1]}$n\le\maxn$ \f{x}`: "p($n ≤ 10^5$ [x])",
		`a\nextsample{{nextsample}}\vspace{1cm}b \odd{x}`:         `p(ab code(\odd{x}))`,
		`\input{part} \input{../secret}`:                          `p(a part code(\input{../secret}))`,
		"\\begin{verbatim}\n% $a$\n\\end{verbatim}":               "pre(% $a$)",

		`\begin{enumerate}\item a\begin{itemize}\item b\end{itemize}\item c\end{enumerate}`: "ol(li(p( a)ul(li(p( b))))li(p( c)))",
		`\begin{tabular}{|l|r|}\hline a & $|s|$ \\ \hline 1 & 2 \\ \hline\end{tabular}`:     "table(tbody(tr(td(a)td($|s|$))tr(td(1)td(2))))",

		`\ref{f}\begin{figure}[h]\includegraphics{a}\caption{C}\label{f}\end{figure}`: "p(1)figure(p(img(a.png))figcaption(Figure 1: C))",
	})
}

func TestFormulas(t *testing.T) {
	for source, want := range map[string]string{
		`1 \leq n \leq 2 \cdot 10^{5}`:             "1 ≤ n ≤ 2 ⋅ 10^5",
		`-10^9 \le a_{i+1} \le -1`:                 "-10^9 ≤ a_(i + 1) ≤ -1",
		`2^10`:                                     "2^1 0",
		`\frac{a+b}{2} \sqrt{n}`:                   "((a + b)/2) √n",
		`\sum_{i=1}^n a_i b_i`:                     "∑_(i = 1)^n a_i b_i",
		`\left\lfloor x \right\rfloor \pmod p`:     "⌊x⌋ (mod p)",
		`\text{if $x$ is odd}`:                     "if x is odd",
		`\begin{cases} 1 & a \\ 2 & b \end{cases}`: "{1 a; 2 b",
		`a \odd{b} c`:                              `a\odd{b}c`,
		`\overline{abc} + \boxed{1}`:               "overline(abc) + boxed(1)",
		`{n \choose k} {a \over b+1}`:              "(n choose k)(a/(b + 1))",
		`\overset{d}{=} \underset{i}{x}`:           "=^d x_i",
		`x^a^b`:                                    "x^a ^b",
	} {
		math := formula{source: source}.toMathML()
		if got := strings.Join(strings.Fields(mathText(math.Children...)), " "); got != want {
			t.Errorf("%s reads %q, want %q", source, got, want)
		}
	}
}

func TestADeepHeadingAndAParagraphOfOpenMarksAreShown(t *testing.T) {
	marks := strings.Repeat("[a](", 50_000)
	lines := read(t, "s.md", strings.Repeat(">", 30)+" # Note\n\n"+marks).Lines(80, "")
	if got := strings.Fields(strings.Join(lines, " ")); !slices.Equal(got, []string{"Note", "----", marks}) {
		t.Errorf("got %.100q", got)
	}
}

func TestLines(t *testing.T) {
	source := "# T\n\none two three four five six\u00a0seven\n\n3. a\n4. b\n\n| x | long |\n|-|-|\n| 100 | 2 |\n\n![](a.png)"
	want := "T\n-\n\none two three four five\nsix seven\n\n3. a\n4. b\n\n  x   | long\n  100 | 2\n\n[picture: p/a.png]"
	if got := strings.Join(read(t, "s.md", source).Lines(28, "p"), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnySourceIsReadToItsEnd(t *testing.T) {
	pieces := strings.Fields(`$ $$ \( \) \[ \] { } [ ] ^ _ & \\ \ % # #1 | - -|- * < > <b> <td> <!-- ` + "`" + ` 1 é
		\frac \left \right \sqrt \text \bf \verb
		\begin \end \item {itemize} {tabular} {cases} {verbatim} \def\a \a \newcommand \url \href \' \multicolumn \not \caption`)
	pieces = append(pieces, " ", "\n", "\n\n", "\t", "> ", "- ")
	random := rand.New(rand.NewPCG(1, 2))
	sources := []string{
		`\def\a{\a\a}\a`, `\input{loop}`, strings.Repeat("{", 5000), "$" + strings.Repeat(`\frac{`, 300) + strings.Repeat("}", 300) + "$",
	}
	for range 3000 {
		var source strings.Builder
		for range random.IntN(20) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		sources = append(sources, source.String())
	}
	for _, source := range sources {
		for _, name := range []string{"s.md", "s.tex"} {
			if lines := read(t, name, "first\n\n"+source).Lines(80, ""); len(lines) == 0 || lines[0] != "first" {
				t.Errorf("%s: %q begins with %q", name, source, lines[:min(1, len(lines))])
			}
		}
	}
}
