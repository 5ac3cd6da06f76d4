package topcoder

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	statementHeading = `(?i)^(?:#+ )?problem statement(?: for \w+)?$`
	sectionHeading   = `^(Definition|Limits|Notes|Constraints)$`
	examplesHeading  = `(?i)^(?:#+ )?examples?:?$`
	footer           = `^(This problem statement is the exclusive|Submissions are judged against|` +
		`Coding Area$|Language: .*public class)`
	spojFooter = `(?i)^\W*(added by|source limit):`
	errorBound = `(?i)(?:\b1(?:\.0)?e|\b10\s*\^\s*[({]?)\s*[-\x{2212}]0?(\d{1,2})\b`
	anyAnswer  = `(?i)\b(?:return|output) any\b|\bany (?:\w+ ){1,5}will be (?:accepted|considered correct)`
)

// statement reads the document as a problem statement. It returns nil if it is not one.
func (d *document) statement() (*draft.Problem, error) {
	sig, err := d.signature()
	if sig == nil || err != nil {
		return nil, err
	}
	heading := d.examplesHeading()
	if heading < 0 {
		return nil, model.Faultf(d.file, 0,
			"it has no examples that are numbered `0)` under a line `Examples`; copy the whole statement from TopCoder")
	}
	body := d.lines[heading+1:]
	if _, end := find(body, text.Pattern(footer)); end >= 0 {
		body = body[:end]
	}
	examples, err := splitExamples(d.file, body)
	if err != nil {
		return nil, err
	}
	cases, explanations, err := readExamples(d.file, sig, examples)
	if err != nil {
		return nil, err
	}
	p, err := newCases("TopCoder statement", "", sig, examplesFile, cases)
	if err != nil {
		return nil, err
	}
	p.CasesOnly = false
	p.Limits, err = d.limits()
	if err != nil {
		return nil, err
	}
	prose := d.lines[:heading]
	_, start := find(prose, text.Pattern(statementHeading))
	prose = prose[start+1:]
	p.Statement = path.Join("cases", p.Name, "statement.txt")
	p.Files = append(p.Files, draft.File{Path: p.Statement, Data: []byte(p.Name + "\n\n" + formatProse(prose) + explanations)})
	readJudgingHints(p, sig, prose)
	return p, nil
}

// examplesHeading returns the index of the heading that is directly followed by a numbered example, or -1. The
// prose may have a line "Example" of its own.
func (d *document) examplesHeading() int {
	_, definition := find(d.lines, text.Pattern(definitionHeading))
	for i := definition + 1; i+1 < len(d.lines); i++ {
		if text.Pattern(examplesHeading).MatchString(d.lines[i].trimmed()) && text.Pattern(exampleNumber).MatchString(d.lines[i+1].trimmed()) {
			return i
		}
	}
	return -1
}

// explainMissingSignature explains why a statement that has no signature cannot be imported.
func (d *document) explainMissingSignature() error {
	if _, i := find(d.lines, text.Pattern(returnsLine)); i >= 0 && d.examplesHeading() >= 0 {
		return model.Faultf(d.file, 0, "it has TopCoder's examples, but no class or no signature; copy its Definition too, "+
			"or add the lines `Class: NAME` and `Method signature: int count(String[] board)` at the top")
	}
	if _, i := find(d.lines, text.Pattern(spojFooter)); i >= 0 {
		number := 0
		_, i = find(d.lines, text.Pattern(examplesHeading))
		if i >= 0 {
			number = d.lines[i].number
		}
		return model.Faultf(d.file, number, "this is a SPOJ statement, whose examples are ambiguous: "+
			"a paste does not keep their line breaks, or where each ends; "+
			"save each example in a folder, as 1.in and 1.out, and import that folder")
	}
	return nil
}

func formatProse(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		switch trimmed := l.trimmed(); {
		case text.Pattern(statementHeading).MatchString(trimmed):
		case text.Pattern(sectionHeading).MatchString(trimmed):
			b.WriteString("\n" + trimmed + "\n")
		default:
			b.WriteString(strings.ReplaceAll(strings.TrimRight(l.text, blanks), "\t", " ") + "\n")
		}
	}
	return b.String()
}

// readJudgingHints searches the statement's prose for a tolerance, and for signs that several answers are right.
func readJudgingHints(p *draft.Problem, sig *model.Signature, prose []line) {
	if m, _ := find(prose, text.Pattern(anyAnswer)); m != nil {
		p.Unresolvedf("the statement says %q, but only the listed answer passes; if several are right, add a `checker`", m[0])
	}
	if sig.Returns.Scalar != model.Double {
		return
	}
	var exponents []string
	bothKinds := true
	for lower := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(join(prose)), ". ", "\n"), "\n") {
		absolute, relative := strings.Contains(lower, "absolute"), strings.Contains(lower, "relative")
		namesBoth := absolute && relative
		namesEither := absolute || relative
		namesError := namesEither && strings.Contains(lower, "error")
		if !namesBoth && !namesError {
			continue
		}
		for _, m := range text.Pattern(errorBound).FindAllStringSubmatch(lower, -1) {
			if m[1] == "0" {
				continue
			}
			if !slices.Contains(exponents, m[1]) {
				exponents = append(exponents, m[1])
			}
			bothKinds = bothKinds && namesBoth
		}
	}
	switch {
	case len(exponents) == 0, len(exponents) == 1 && exponents[0] == "9":
	case len(exponents) == 1 && bothKinds:
		p.Checker.Tolerance, _ = strconv.ParseFloat("1e-"+exponents[0], 64)
	default:
		p.Unresolvedf("the statement seems to have a tolerance other than 1e-9; set it, as in `checker: {absolute_tolerance: 1e-6}`")
	}
}
