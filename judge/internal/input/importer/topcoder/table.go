package topcoder

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	tableHeading = `(?i)^(?:(?:test\s+)?arguments\s+)?expected results?\s+success$`
	// An outcome is a row's last cell. A string never has a tab in it.
	outcome     = `(?:^|\s)(?:Passed|PASSED|Failed|FAILED)$|(?:^|\t) *(?:Failed|FAILED)\b[^\t]*$`
	tabbedRow   = `\S\s*\t\s*\S.*\t\s*Passed$`
	problemLink = `^View\s+(\w+)\s+Problem\s+Statement$`
	valueStart  = `^(?:[{"]|-?\d[\d.]*(?:,|\t|$))`
)

// tableStart is the index of the first row of system tests, or -1.
func (d *document) tableStart() int {
	if _, i := find(d.lines, text.Pattern(tableHeading)); i >= 0 {
		return i + 1
	}
	if len(d.lines) > 0 && text.Pattern(valueStart).MatchString(d.lines[0].trimmed()) {
		if _, i := find(d.lines, text.Pattern(tabbedRow)); i >= 0 {
			return 0
		}
	}
	return -1
}

// table returns nil if the document has no table of system tests.
func (d *document) table(known signatures) (*draft.Problem, error) {
	start := d.tableStart()
	if start < 0 {
		return nil, nil
	}
	preamble := &document{d.file, d.lines[:start]}
	sig, err := preamble.signature()
	if err != nil {
		return nil, err
	}
	name := ""
	ownSignature := sig != nil
	if !ownSignature {
		if m, _ := find(preamble.lines, text.Pattern(problemLink)); m != nil {
			name = m[1]
		} else {
			name = fields(preamble.lines)["class"].text
		}
		name = cmp.Or(name, known.namedIn(d.file))
		if name == "" {
			return nil, model.Faultf(d.file, 0, "these system tests do not say whose they are, and need a signature to be read; "+
				"name the file after its problem, as NAME%s, and import the statement with it", path.Ext(d.file))
		}
		name, sig, err = known.lookUp(d.file, name)
		if err != nil {
			return nil, err
		}
	}
	cases, failed, err := readRows(d.file, sig, d.lines[start:])
	if err != nil {
		return nil, err
	}
	p, err := newCases("TopCoder system tests", name, sig, systemFile, cases)
	if err == nil && failed {
		p.Unhonoured = append(p.Unhonoured,
			"The table is of a solution that failed, so it may stop short: a solution that passed has all the tests.")
	}
	return p, err
}

func readRows(file string, sig *model.Signature, lines []line) (cases []testCase, failed bool, err error) {
	var row []line
	for _, l := range lines {
		content := strings.TrimRight(l.text, blanks)
		at := text.Pattern(outcome).FindStringIndex(content)
		if at == nil {
			row = append(row, l)
			continue
		}
		row = append(row, line{content[:at[0]], l.number})
		failed = failed || !strings.EqualFold(strings.TrimSpace(content[at[0]:]), "passed")
		values, _, err := notation{commas: true}.read(join(row), func(s *scanner) []any {
			defer s.end()
			return append(s.arguments(sig), s.value(sig.Returns, false))
		})
		if err != nil {
			return nil, false, valueFault(file, row, fmt.Sprint("test ", len(cases)), err)
		}
		last := len(values) - 1
		cases = append(cases, testCase{strconv.Itoa(len(cases)), values[:last], values[last]})
		row = nil
	}
	if len(row) > 0 && text.Pattern(valueStart).MatchString(row[0].trimmed()) {
		return nil, false, model.Faultf(file, row[0].number, "test %d does not end in `Passed`; copy the table to its end", len(cases))
	}
	if len(cases) == 0 {
		return nil, false, model.Faultf(file, 0, "its table of system tests is empty; use the page of a solution that passed them")
	}
	return cases, failed, nil
}
