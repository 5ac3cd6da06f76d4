// Package topcoder reads TopCoder's statements and system tests, as the site,
// gettc and Greed give them.
package topcoder

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// Read reads a file or a folder, and returns nothing if it is not
// TopCoder's. Values are read by type, so cases that come without a signature
// take that of their problem in known.
func Read(fsys fs.FS, name string, known map[string]*model.Signature) ([]draft.Problem, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	var p *draft.Problem
	switch {
	case info.IsDir():
		p, err = readGettc(fsys, name, known)
		if p == nil && err == nil {
			return readWorkspace(fsys, name, known)
		}
	case info.Mode().IsRegular():
		p, err = readFile(fsys, name, known)
	}
	if p == nil || err != nil {
		return nil, err
	}
	return []draft.Problem{*p}, nil
}

func readFile(fsys fs.FS, name string, known signatures) (*draft.Problem, error) {
	if isGreedName(name) {
		return readGreed(fsys, name, known)
	}
	if !mayBeDocument(fsys, name) {
		return nil, nil
	}
	d, err := readDocument(fsys, name)
	if err != nil {
		return nil, err
	}
	if p, err := d.table(known); p != nil || err != nil {
		return p, err
	}
	if p, err := d.statement(); p != nil || err != nil {
		return p, err
	}
	// A statement that is kept beside its cases must not stop their import.
	if err := d.explainMissingSignature(); err != nil && !holdsInputs(fsys, path.Dir(name)) {
		return nil, err
	}
	return nil, nil
}

func holdsInputs(fsys fs.FS, folder string) bool {
	names, _ := draft.List(fsys, folder)
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(path.Ext(name), ".in") })
}

// readWorkspace reads a folder in which gettc or Greed has put several problems.
func readWorkspace(fsys fs.FS, folder string, known signatures) ([]draft.Problem, error) {
	entries, err := fs.ReadDir(fsys, folder)
	if err != nil {
		return nil, err
	}
	var problems []draft.Problem
	for _, entry := range entries {
		var p *draft.Problem
		switch name := path.Join(folder, entry.Name()); {
		case disk.IsJunkFile(entry.Name()):
		case entry.IsDir():
			p, err = readGettc(fsys, name, known)
		case isGreedName(name):
			p, err = readGreed(fsys, name, known)
		}
		if err != nil {
			return nil, err
		}
		if p != nil {
			problems = append(problems, *p)
		}
	}
	return problems, nil
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// signatureBeside finds the signature in the statement that a tool saved in
// folder: that of the problem called name, or any if name is "".
func signatureBeside(fsys fs.FS, folder, name string) *model.Signature {
	entries, _ := fs.ReadDir(fsys, folder)
	for _, entry := range entries {
		file := path.Join(folder, entry.Name())
		isOfAnother := name != "" && stem(file) != name
		if isOfAnother || !slices.Contains([]string{".md", ".html"}, path.Ext(file)) {
			continue
		}
		if d, err := readDocument(fsys, file); err == nil {
			if sig, _ := d.signature(); sig != nil {
				return sig
			}
		}
	}
	return nil
}

// signatures are those of known problems, by the problem's name.
type signatures map[string]*model.Signature

// match finds the problem that has word as its name, or else as its class.
func (known signatures) match(word string) string {
	if known[word] != nil {
		return word
	}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		switch sig := known[name]; {
		case sig == nil:
		case strings.EqualFold(name, word), strings.EqualFold(sig.Class, word):
			return name
		}
	}
	return ""
}

// namedIn finds the one problem that a file is named after, as Sum-tests.txt is.
func (known signatures) namedIn(file string) string {
	if name := known.match(stem(file)); name != "" {
		return name
	}
	found := ""
	for word := range strings.FieldsFuncSeq(stem(file), func(r rune) bool { return strings.ContainsRune(" ._-()", r) }) {
		switch name := known.match(word); {
		case name == "":
		case found != "" && found != name:
			return ""
		default:
			found = name
		}
	}
	return found
}

func (known signatures) lookUp(file, word string) (string, *model.Signature, error) {
	name := known.match(word)
	if name == "" {
		return "", nil, model.Faultf(file, 0, "its cases need a signature to be read, and no class problem is called %q; "+
			"import the problem's statement with it", word)
	}
	return name, known[name], nil
}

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
