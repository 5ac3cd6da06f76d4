package manifest

import (
	"bytes"
	"crypto/md5"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
)

// A cphProblem is a .prob file of cph, the Competitive Programming Helper for VS Code.
type cphProblem struct {
	Name                   string
	Interactive            bool
	TimeLimit, MemoryLimit json.Number // in ms and MB
	CustomCheckerPath      string
	Tests                  []cphTest
}

type cphTest struct {
	Input  *string
	Output string
}

// ReadCPH reads what cph keeps for a source, given the sorted names in the .cph beside that. It returns nil if there is nothing.
func ReadCPH(dir disk.Dir, source string, names []string) (*Suite, error) {
	files := cphFiles(dir, source, names)
	if len(files) == 0 {
		return nil, nil
	}
	s := &Suite{Files: files}
	seen := map[[2]string]bool{}
	title := ""
	for i, file := range files {
		p, err := parseCPH(dir, file)
		if err != nil {
			return s, err
		}
		if i > 0 && p.Name != title {
			return s, model.Faultf(file, 0, "this is for %q, but %s is for %q; remove the one that %s does not solve",
				p.Name, path.Base(files[0]), title, path.Base(source))
		}
		title = p.Name
		if err := s.takeTerms(p); err != nil {
			return s, model.Faultf(file, 0, "%v", err)
		}
		for _, test := range p.Tests {
			// cph stores a box that was left empty as "".
			var answer model.Blob
			if strings.TrimSpace(test.Output) != "" {
				answer = model.Text(test.Output)
			}
			key := [2]string{*test.Input, test.Output}
			isBlank := answer == nil && strings.TrimSpace(*test.Input) == ""
			if !seen[key] && !isBlank {
				s.add(fmt.Sprintf("cph/%d", len(s.Cases)+1), model.Text(*test.Input), answer)
			}
			seen[key] = true
		}
	}
	return s, nil
}

// cphFiles finds .cph/.NAME_HASH.prob. The hash is of the source's absolute path, so a folder that has been moved or
// cloned may have several files, of which none has the right one.
func cphFiles(dir disk.Dir, source string, names []string) (files []string) {
	folder := path.Join(path.Dir(source), ".cph")
	own := fmt.Sprintf("%x.prob", md5.Sum([]byte(filepath.Clean(dir.Path(source)))))
	prefix := "." + path.Base(source) + "_"
	first, _ := slices.BinarySearch(names, prefix)
	for _, name := range names[first:] {
		rest, isForSource := strings.CutPrefix(name, prefix)
		switch {
		case !isForSource:
			return files
		case rest == own:
			return []string{path.Join(folder, name)}
		case len(rest) == len(own) && strings.HasSuffix(rest, ".prob"):
			files = append(files, path.Join(folder, name))
		}
	}
	return files
}

func parseCPH(fsys fs.FS, file string) (p cphProblem, err error) {
	const cure = "mend it, or remove it and fetch the problem again"
	if info, err := fs.Stat(fsys, file); err == nil && info.Size() > yamlfile.MaxSize {
		return p, model.Faultf(file, 0, "it is larger than %s; move its cases to files of their own", model.FormatSize(yamlfile.MaxSize))
	}
	data, err := disk.ReadText(fsys, file)
	if err != nil {
		return p, model.Faultf(file, 0, "cannot read it: %v", disk.Reason(err))
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	err = json.Unmarshal(data, &p)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isSyntax:
		return p, model.Faultf(file, lineAt(syntax.Offset), "bad JSON: %v; %s", err, cure)
	case isMistyped && mistyped.Field != "":
		return p, model.Faultf(file, lineAt(mistyped.Offset), "%s cannot be a JSON %s; %s", mistyped.Field, mistyped.Value, cure)
	case err != nil || p.Tests == nil:
		return p, model.Faultf(file, 1, "it is not an object with `tests` and numbers for limits, as cph writes; %s", cure)
	case slices.ContainsFunc(p.Tests, func(test cphTest) bool { return test.Input == nil }):
		return p, model.Faultf(file, 0, "a test has no `input`; %s", cure)
	}
	return p, nil
}

// takeTerms passes over a limit of 0, which a page that states none gives.
func (s *Suite) takeTerms(p cphProblem) (err error) {
	if p.Interactive {
		s.Needs = "interactor"
	} else if p.CustomCheckerPath != "" {
		s.Needs = "checker"
	}
	if p.TimeLimit != "" && p.TimeLimit != "0" {
		if s.time, err = model.ParseDuration(p.TimeLimit.String() + "ms"); err != nil {
			return fmt.Errorf("timeLimit: %w", err)
		}
	}
	if p.MemoryLimit != "" && p.MemoryLimit != "0" {
		if s.memory, err = model.ParseMemory(p.MemoryLimit.String() + "MB"); err != nil {
			return fmt.Errorf("memoryLimit: %w", err)
		}
	}
	return nil
}
