package topcoder

import (
	"bytes"
	"encoding/json"
	"path"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// A testCase is one line of a .jsonl file.
type testCase struct {
	Name     string `json:"name"`
	Args     []any  `json:"args"`
	Expected any    `json:"expected"`
}

// A caseFile is where cases of one origin are kept.
type caseFile struct{ name, origin string }

var (
	examplesFile = caseFile{"examples.jsonl", "statement"}
	systemFile   = caseFile{"system.jsonl", "system"}
)

// newCases drafts cases for the known problem called name; or, if that is "",
// for the one whose signature their source gave.
func newCases(format, name string, sig *model.Signature, file caseFile, cases []testCase) (*draft.Problem, error) {
	p := &draft.Problem{Name: name, Format: format, CasesOnly: true}
	if name == "" {
		p.Name = sig.Class
		p.Signature = declaration(sig)
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for _, c := range cases {
		// A problem may keep its examples, which have the same numbers.
		if file == systemFile {
			c.Name = "system/" + c.Name
		}
		if err := encoder.Encode(c); err != nil {
			return nil, err
		}
	}
	target := path.Join("cases", p.Name, file.name)
	p.Cases = []draft.Cases{{Path: target, Origin: file.origin}}
	p.Files = []draft.File{{Path: target, Data: data.Bytes()}}
	return p, nil
}

// declaration keeps the method's own name, which harness.Notation.Declaration would
// change if C++ reserves it.
func declaration(sig *model.Signature) string {
	spelling := harness.Notation
	spelling.Reserved = ""
	return spelling.Declaration(&model.Signature{Method: sig.Method, Params: sig.Params, Returns: sig.Returns})
}
