package statement

import (
	"strings"
	"unicode"
)

// Each table is a string in which names alternate with their meanings. A map would be built at the start of every command.
const (
	mathLetters = "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ lambda λ mu μ nu ν " +
		"xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ " +
		"Phi Φ Psi Ψ Omega Ω ell ℓ infty ∞ emptyset ∅ varnothing ∅ partial ∂ nabla ∇ angle ∠ triangle △ square □ dagger † ddagger ‡ " +
		"dots … ldots … dotsc … cdots ⋯ dotsb ⋯ vdots ⋮ ddots ⋱ degree ° % % $ $ # # & & _ _ backslash \\"
	mathOperators = "le ≤ leq ≤ leqslant ≤ leqq ≦ ge ≥ geq ≥ geqslant ≥ geqq ≧ ne ≠ neq ≠ lt < gt > ll ≪ gg ≫ " +
		"approx ≈ equiv ≡ sim ∼ simeq ≃ " +
		"cong ≅ propto ∝ prec ≺ succ ≻ preceq ⪯ succeq ⪰ " +
		"times × cdot ⋅ div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ∘ bullet ∙ oplus ⊕ otimes ⊗ odot ⊙ " +
		"land ∧ wedge ∧ lor ∨ vee ∨ neg ¬ lnot ¬ cap ∩ cup ∪ setminus ∖ in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ subsetneq ⊊ supset ⊃ " +
		"supseteq ⊇ forall ∀ exists ∃ mid ∣ nmid ∤ parallel ∥ perp ⊥ to → rightarrow → gets ← leftarrow ← leftrightarrow ↔ Rightarrow ⇒ " +
		"Leftarrow ⇐ Leftrightarrow ⇔ implies ⟹ iff ⟺ mapsto ↦ longrightarrow ⟶ uparrow ↑ downarrow ↓ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ " +
		"langle ⟨ rangle ⟩ { { } } lbrace { rbrace } lbrack [ rbrack ] vert | lvert | rvert | | ‖ Vert ‖ lVert ‖ rVert ‖ colon : prime ′ " +
		"int ∫ bmod mod mod mod"
	mathLargeOperators = "sum ∑ prod ∏ bigcup ⋃ bigcap ⋂ bigoplus ⨁ bigvee ⋁ bigwedge ⋀"
	mathFunctions      = "log lg ln exp sin cos tan cot arcsin arccos arctan deg det dim arg gcd lcm Pr"
	mathLimits         = "max min lim sup inf"
	mathSpaces         = ", 0.17em : 0.22em ; 0.28em quad 1em qquad 2em \\ 1em"
	mathAccents        = "bar ¯ hat ^ tilde ~ vec → dot ˙ ddot ¨"
	// The page draws these across their whole argument, since a browser stretches no accent without a font for mathematics.
	mathSpans = "overline underline widehat widetilde overrightarrow overbrace underbrace boxed"
	mathFonts = "mathrm roman mathsf roman mathit italic mathcal italic mathbf bold boldsymbol bold mathtt mono rm roman it italic " +
		"bf bold tt mono text roman textrm roman textnormal roman mbox roman textit italic textbf bold texttt mono t mono"

	textSymbols = "dots … ldots … textellipsis … LaTeX LaTeX TeX TeX textbackslash \\ textasciitilde ~ textasciicircum ^ textunderscore _ " +
		"textless < textgreater > textbar | textdollar $ textquotesingle ' textquotedbl \" textendash – textemdash — textdegree ° " +
		"textbullet • copyright © textcopyright © pounds £ euro € S § ss ß ae æ AE Æ oe œ o ø O Ø aa å AA Å l ł L Ł i i " +
		"% % $ $ # # & & _ _ { { } }"
	textAccents = "' \u0301 ` \u0300 ^ \u0302 \" \u0308 ~ \u0303 = \u0304 . \u0307 c \u0327 v \u030c u \u0306 H \u030b r \u030a"
	// textStyles take an argument, and textDeclarations hold to the end of their group.
	textStyles = "emph em textit em textsl em textbf strong texttt code t code underline u sout s textsuperscript sup textsubscript sub " +
		"textrm span textsf span textsc span textnormal span text span mbox span fbox span centerline div caption figcaption " +
		"problemname h2 title h2 section h3 subsection h4 subsubsection h4 paragraph h4"
	textDeclarations = "em em it em itshape em bf strong bfseries strong tt code ttfamily code"
	// textLayout only places things on paper. Each command has the number of its arguments.
	textLayout = "noindent 0 indent 0 centering 0 raggedright 0 smallskip 0 medskip 0 bigskip 0 newpage 0 clearpage 0 pagebreak 0 " +
		"nopagebreak 0 hfill 0 vfill 0 maketitle 0 tiny 0 scriptsize 0 footnotesize 0 small 0 normalsize 0 large 0 Large 0 LARGE 0 huge 0 " +
		"rm 0 sf 0 sc 0 normalfont 0 protect 0 relax 0 xspace 0 nextsample 0 remainingsamples 0 - 0 / 0 @ 0 ! 0 vspace 1 hspace 1 label 1 " +
		"color 1 textcolor 1 parbox 1 scalebox 1 raisebox 1 documentclass 1 usepackage 1 usetikzlibrary 1 pagestyle 1 " +
		"setlength 2 resizebox 2 multirow 2"
	// textHeadings are the sections of ICPC's and Polygon's styles, as environments or as commands.
	textHeadings = "Input Input InputFile Input Output Output OutputFile Output Interaction Interaction Scoring Scoring " +
		"Note Note Notes Notes Example Example Examples Examples"
)

// lookUp returns a name's meaning in a table, or "".
func lookUp(table, name string) string {
	for table != "" {
		var key, meaning string
		key, table, _ = strings.Cut(table, " ")
		meaning, table, _ = strings.Cut(table, " ")
		if key == name {
			return meaning
		}
	}
	return ""
}

// mathSymbol is nil unless a command stands for a symbol, and takes no arguments.
func mathSymbol(name string) *Node {
	if letter := lookUp(mathLetters, name); letter != "" {
		if unicode.IsUpper([]rune(letter)[0]) {
			return leaf("mi", letter).with("mathvariant", "normal")
		}
		return leaf("mi", letter)
	}
	if sign := lookUp(mathOperators, name); sign != "" {
		return operator(sign)
	}
	if sign := lookUp(mathLargeOperators, name); sign != "" {
		return leaf("mo", sign).with("movablelimits", "true")
	}
	switch width := lookUp(mathSpaces, name); {
	case width != "":
		return space(width)
	case strings.TrimSpace(name) == "":
		return space("0.33em")
	case isAmong(name, mathFunctions):
		return function(name)
	case isAmong(name, mathLimits):
		return function(name).with("movablelimits", "true")
	}
	return nil
}

func function(name string) *Node {
	return leaf("mo", name).with("lspace", "0.1em").with("rspace", "0.17em")
}

func space(width string) *Node { return element("mspace").with("width", width) }
