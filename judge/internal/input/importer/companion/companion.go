// Package companion reads what the Competitive Companion browser extension sends, and finds a place for it.
package companion

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Format names the source of these problems, for people.
const Format = "Competitive Companion"

type message struct {
	Name, Group, URL string
	Interactive      bool
	MemoryLimit      float64 // MB
	TimeLimit        float64 // ms
	Tests            []struct{ Input, Output *string }
	Input, Output    struct{ Type, FileName string }
	Languages        struct{ Java struct{ TaskClass string } }
}

// An Example is a case from a problem's statement.
type Example struct{ Input, Answer string }

// A Problem is what one message says. A contest is a message for each problem.
type Problem struct {
	Title, Group, URL string
	Interactive       bool
	Limits            draft.Limits
	Files             result.Files
	// Examples is empty for an interactive problem, whose examples are conversations and not cases.
	Examples []Example
	// Unhonoured and Unresolved are as in a draft.
	Unhonoured, Unresolved []string
	taskClass              string
}

// Read reads one message.
func Read(data []byte) (*Problem, error) {
	var m message
	if err := json.Unmarshal(data, &m); err != nil || strings.TrimSpace(m.Name) == "" {
		return nil, errors.New("it is not a problem from Competitive Companion, which has a `name` and `tests`")
	}
	p := &Problem{
		Title: strings.Join(strings.Fields(m.Name), " "), Group: m.Group, URL: m.URL, Interactive: m.Interactive,
		taskClass: m.Languages.Java.TaskClass,
	}
	p.readLimits(m)
	if m.Interactive {
		p.note("it is interactive, and no interactor is sent; answer a solution yourself with --play, or give one with --interactor")
		return p, nil
	}
	return p, errors.Join(p.readFiles(m), p.readExamples(m))
}

func (p *Problem) note(sentence string) { p.Unhonoured = append(p.Unhonoured, sentence) }

func (p *Problem) unresolved(sentence string) { p.Unresolved = append(p.Unresolved, sentence) }

func (p *Problem) readLimits(m message) {
	const day, terabyte = 24 * 3600 * 1000, 1 << 20
	if m.TimeLimit >= 1 && m.TimeLimit <= day {
		p.Limits.Time = time.Duration(m.TimeLimit) * time.Millisecond
	} else {
		p.unresolved("it has no usable time limit; set `limits: {time: TIME}`")
	}
	if m.MemoryLimit >= 1 && m.MemoryLimit <= terabyte {
		p.Limits.Memory = int64(m.MemoryLimit) * model.MB
	} else {
		p.unresolved("it has no usable memory limit; set `limits: {memory: SIZE}`")
	}
}

func (p *Problem) readFiles(m message) error {
	if m.Input.Type == "regex" {
		p.unresolved("its input is a file that a pattern names; read stdin, or set `files: {input: NAME, output: NAME}`")
		return nil
	}
	if m.Input.Type == "file" {
		p.Files.Input = m.Input.FileName
	}
	if m.Output.Type == "file" {
		p.Files.Output = m.Output.FileName
	}
	for _, name := range []string{p.Files.Input, p.Files.Output} {
		if name != "" && !model.IsPlainName(name) {
			return fmt.Errorf("%s uses the file %q, which is not a plain file name", p.Title, name)
		}
	}
	return nil
}

func (p *Problem) readExamples(m message) error {
	fraction := text.Pattern(`\d\.\d`)
	hasFractions := false
	for i, test := range m.Tests {
		if test.Input == nil || test.Output == nil {
			return fmt.Errorf("test %d of %s lacks its `input` or its `output`", i+1, p.Title)
		}
		p.Examples = append(p.Examples, Example{*test.Input, *test.Output})
		hasFractions = hasFractions || fraction.MatchString(*test.Output)
	}
	if hasFractions {
		p.unresolved("its answers have fractions, but no tolerance is sent; add the statement's, as in `checker: {tolerance: 1e-6}`")
	}
	if len(p.Examples) == 0 {
		p.note("its page has no examples; add a case with --input, --answer and --save")
	}
	return nil
}
