// Package librarychecker reads the problems of a clone of yosupo06/library-checker-problems. They hold no cases, only
// what makes them. Nothing is written into the clone.
package librarychecker

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
)

// The files and folders that every problem has. Common lies at the root of the clone.
const (
	InfoFile  = "info.toml"
	HashFile  = "hash.json"
	Reference = "sol/correct.cpp"
	Common    = "common"
	params    = "params.h"
)

// mostCases is far above what any problem has.
const mostCases = 10_000

// A Problem is what its info.toml says.
type Problem struct {
	Seconds           float64 `toml:"timelimit"`
	Checker, Verifier string
	Tests             []Test
	Solutions         []Solution
	Params            map[string]any

	// FS is the problem's folder, with params.h and the folder Common in it.
	FS    fs.FS `toml:"-"`
	shown string
}

// A Test is a generator X.cpp that is run Number times, or as many written inputs, for which the Name is X.in.
type Test struct {
	Name   string
	Number int
}

// A Solution lies in sol/.
type Solution struct {
	Name, Expect string
	AllowsWA     bool `toml:"allow_wa"`
	AllowsTLE    bool `toml:"allow_tle"`
	AllowsRE     bool `toml:"allow_re"`
	// Function says that it has no main, and needs the problem's grader.
	Function bool
}

// Read reads the problem in a folder, which messages call shown.
func Read(folder, common fs.FS, shown string) (*Problem, error) {
	p := &Problem{Checker: "checker.cpp", Verifier: "verifier.cpp", shown: shown}
	fail := func(line int, cause any) (*Problem, error) {
		return nil, model.Faultf(path.Join(shown, InfoFile), line, "%v; restore the file", cause)
	}
	content, err := disk.ReadText(folder, InfoFile)
	if err == nil {
		err = toml.Unmarshal(content, p)
	}
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return fail(syntax.Position.Line, syntax.Message)
	} else if err != nil {
		return fail(0, disk.Reason(err))
	}
	if _, err := model.ParseDuration(fmt.Sprintf("%fs", p.Seconds)); err != nil {
		return fail(0, "it has no timelimit that can be used")
	}
	total := 0
	for _, test := range p.Tests {
		total += min(test.Number, mostCases+1)
		if !model.IsPlainName(test.Name) || test.Number < 0 || total > mostCases {
			return fail(0, fmt.Sprintf("the test %q has no usable name or number", test.Name))
		}
	}
	var header []byte
	for _, name := range slices.Sorted(maps.Keys(p.Params)) {
		switch value := p.Params[name].(type) {
		case int64:
			header = fmt.Appendf(header, "#define %s (long long)%d\n", name, value)
		case float64:
			header = fmt.Appendf(header, "#define %s %s\n", name, strconv.FormatFloat(value, 'e', -1, 64))
		case string:
			header = fmt.Appendf(header, "#define %s \"%s\"\n", name, value)
		default:
			return fail(0, fmt.Sprintf("the parameter %s is neither a number nor text", name))
		}
	}
	p.FS = problemFS{folder, common, fstest.MapFS{params: {Data: header}}}
	return p, nil
}

type problemFS struct{ folder, common, made fs.FS }

// Open implements fs.FS.
func (p problemFS) Open(name string) (fs.File, error) {
	if inner, isCommon := strings.CutPrefix(name, Common+"/"); isCommon {
		return p.common.Open(inner)
	}
	if name == params {
		return p.made.Open(name)
	}
	return p.folder.Open(name)
}

// Limits lays the problem's limits over others. Library Checker's site gives every solution 1 GB.
func (p *Problem) Limits(limits model.Limits) model.Limits {
	limits.Time = time.Duration(p.Seconds * float64(time.Second))
	limits.Wall = 0
	limits.Memory = model.GB
	limits.Output = model.GB
	limits.Jury = max(limits.Jury, time.Minute, 4*limits.Time)
	return limits
}

// Source is one of the problem's programs.
func (p *Problem) Source(name string, cpp *model.Language) *model.Source {
	return &model.Source{Name: name, FS: p.FS, Path: name, Language: cpp, Libraries: []string{Common}}
}

// Stem begins the names of the test's cases.
func (t Test) Stem() string { return strings.TrimSuffix(t.Name, path.Ext(t.Name)) }

// IsWritten reports whether the test's inputs are files, and need no generator.
func (t Test) IsWritten() bool { return path.Ext(t.Name) == ".in" }

// Case names one of the test's cases.
func (t Test) Case(index int) string { return fmt.Sprintf("%s_%02d", t.Stem(), index) }

// Cases lists the problem's cases, each held to its hashes. The generators are built as cpp.
func (p *Problem) Cases(cpp *model.Language) ([]model.Case, error) {
	var hashes map[string]string
	content, err := disk.ReadText(p.FS, HashFile)
	if err == nil {
		err = json.Unmarshal(content, &hashes)
	}
	published := func(file string) (digest model.Digest) {
		decoded, _ := hex.DecodeString(hashes[file])
		if copy(digest[:], decoded) < len(digest) {
			err = cmp.Or(err, fmt.Errorf("it has no hash of %s", file))
		}
		return digest
	}
	var cases []model.Case
	for _, test := range p.Tests {
		generator := p.Source(path.Join("gen", test.Name), cpp)
		for i := range test.Number {
			name := test.Case(i)
			input := &model.Generated{Generator: generator, Published: published(name + ".in")}
			input.Run = model.Case{Input: model.Bytes(nil), Args: []string{strconv.Itoa(i)}}
			c := model.Case{Name: name, Input: input, Answer: &model.Generated{Published: published(name + ".out")}}
			if test.IsWritten() && err == nil {
				if c.Input, err = p.written(name+".in", input.Published); err != nil {
					return nil, err
				}
			}
			cases = append(cases, c)
		}
	}
	if err != nil {
		return nil, model.Faultf(path.Join(p.shown, HashFile), 0, "%v; restore the file", disk.Reason(err))
	}
	return cases, nil
}

func (p *Problem) written(name string, published model.Digest) (model.Blob, error) {
	content, err := fs.ReadFile(p.FS, path.Join("gen", name))
	if digest, _ := model.Bytes(content).Digest(); err == nil && digest != published {
		err = errors.New("it does not have its published hash")
	}
	if err != nil {
		return nil, model.Faultf(path.Join(p.shown, "gen", name), 0, "%v; restore the file", disk.Reason(err))
	}
	return model.Bytes(content), nil
}
