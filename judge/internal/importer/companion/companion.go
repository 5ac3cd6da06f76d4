// Package companion reads what the Competitive Companion browser extension sends.
package companion

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

type message struct {
	Name, Group, URL string
	Interactive      bool
	MemoryLimit      float64 // MB
	TimeLimit        float64 // ms
	Tests            []struct{ Input, Output *string }
	Input, Output    struct{ Type, FileName string }
	Languages        struct{ Java struct{ TaskClass string } }
}

// Read makes a problem of one message. A contest is a message for each problem.
func Read(data []byte) (draft.Problem, error) {
	var m message
	if err := json.Unmarshal(data, &m); err != nil || strings.TrimSpace(m.Name) == "" {
		return draft.Problem{}, errors.New("it is not a problem from Competitive Companion, which has a `name` and `tests`")
	}
	const longestName = 80
	name := []rune(strings.ReplaceAll(draft.SafeName(cmp.Or(m.Languages.Java.TaskClass, m.Name)), " ", "_"))
	p := draft.Problem{Name: string(name[:min(len(name), longestName)]), Format: "Competitive Companion", Given: m.Name}
	switch {
	case m.Interactive:
		p.LeftOut = "it is interactive, and its page has no interactor"
	case len(m.Tests) == 0:
		p.LeftOut = "its page has no examples"
	}
	const day, terabyte = 24 * 3600 * 1000, 1 << 20
	if m.TimeLimit >= 1 && m.TimeLimit <= day {
		p.Limits.Time = time.Duration(m.TimeLimit) * time.Millisecond
	} else {
		p.Unhonoured = append(p.Unhonoured, "it has no usable time limit, so the default applies")
	}
	if m.MemoryLimit >= 1 && m.MemoryLimit <= terabyte {
		p.Limits.Memory = int64(m.MemoryLimit) * model.MB
	} else {
		p.Unhonoured = append(p.Unhonoured, "it has no usable memory limit, so the default applies")
	}
	if m.Input.Type == "file" {
		p.InputFile = m.Input.FileName
	} else if m.Input.Type == "regex" {
		p.Unhonoured = append(p.Unhonoured, "its input is a file that a pattern names; here it is stdin")
	}
	if m.Output.Type == "file" && m.Input.Type != "regex" {
		p.OutputFile = m.Output.FileName
	}

	folder := path.Join("cases", p.Name)
	p.Statement = folder + "/statement.md"
	p.Cases = []draft.Cases{{Path: folder + "/examples", Origin: "statement"}}
	p.Files = []draft.File{{Path: p.Statement, Data: fmt.Appendf(nil, "# %s\n\n%s\n\nThe statement is at %s\n", m.Name, m.Group, m.URL)}}
	hasFractions := false
	for i, test := range m.Tests {
		if test.Input == nil || test.Output == nil {
			return draft.Problem{}, fmt.Errorf("test %d of %s lacks its `input` or its `output`", i+1, p.Name)
		}
		stem := fmt.Sprintf("%s/examples/%d", folder, i+1)
		p.Files = append(p.Files,
			draft.File{Path: stem + ".in", Data: []byte(*test.Input)},
			draft.File{Path: stem + ".ans", Data: []byte(*test.Output)})
		hasFractions = hasFractions || regexp.MustCompile(`\d\.\d`).MatchString(*test.Output)
	}
	if hasFractions {
		p.Unhonoured = append(p.Unhonoured,
			"its answers have fractions, but no tolerance is sent; add the statement's, as in `checker: {tolerance: 1e-6}`")
	}
	return p, nil
}
