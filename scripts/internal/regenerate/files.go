package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A class problem keeps its cases in JSON Lines, and any other as N.in and N.ans.
func (p problem) isClass() bool { return p.call != "" }

func (p problem) path(elements ...string) string {
	return filepath.Join("cases", p.name, filepath.Join(elements...))
}

// readExamples returns the statement's examples in the order of their numbers.
func (p problem) readExamples() ([]testCase, error) {
	if p.isClass() {
		return readLines(p.path("examples.jsonl"))
	}
	return readFolder(p.path("examples"))
}

func readLines(path string) ([]testCase, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var cases []testCase
	for line := range bytes.Lines(data) {
		var record struct {
			Name           int `json:",string"`
			Args, Expected json.RawMessage
		}
		if err := json.Unmarshal(line, &record); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(cases)+1, err)
		}
		cases = append(cases, testCase{record.Name, string(record.Args), string(record.Expected)})
	}
	return cases, nil
}

func readFolder(dir string) ([]testCase, error) {
	inputs, err := filepath.Glob(filepath.Join(dir, "*.in"))
	if err != nil {
		return nil, err
	}
	var cases []testCase
	for _, path := range inputs {
		stem := strings.TrimSuffix(path, ".in")
		number, numberErr := strconv.Atoi(filepath.Base(stem))
		input, inputErr := os.ReadFile(path)
		answer, answerErr := os.ReadFile(stem + ".ans")
		if err := errors.Join(numberErr, inputErr, answerErr); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		cases = append(cases, testCase{number, string(input), string(answer)})
	}
	slices.SortFunc(cases, func(a, b testCase) int { return a.number - b.number })
	return cases, nil
}

// render returns the content of each file that holds the generated cases.
func (p problem) render(generated []testCase) map[string][]byte {
	files := map[string][]byte{}
	for _, c := range generated {
		if p.isClass() {
			path := p.path("generated.jsonl")
			files[path] = fmt.Appendf(files[path], `{"name":"%d","args":%s,"expected":%s}`+"\n", c.number, c.input, c.answer)
		} else {
			stem := p.path("generated", strconv.Itoa(c.number))
			files[stem+".in"], files[stem+".ans"] = []byte(c.input), []byte(c.answer)
		}
	}
	return files
}

// A change brings one file up to date.
type change struct {
	path    string
	content []byte // nil for a file that should not exist
}

// changes compares the generated cases with what is on disk.
func (p problem) changes(generated []testCase) ([]change, error) {
	files := p.render(generated)
	present, err := filepath.Glob(p.path("generated", "*"))
	if err != nil {
		return nil, err
	}
	var changes []change
	for _, path := range present {
		if files[path] == nil {
			changes = append(changes, change{path: path})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if !bytes.Equal(old, files[path]) {
			changes = append(changes, change{path, files[path]})
		}
	}
	return changes, nil
}

// apply replaces the file by a rename, so that no reader sees half of it.
func (c change) apply() error {
	if c.content == nil {
		return os.Remove(c.path)
	}
	dir := filepath.Dir(c.path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The leading dot keeps a leftover out of the embedded archive.
	temp, err := os.CreateTemp(dir, ".regenerate-")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(c.content)
	if err := errors.Join(err, temp.Chmod(0o644), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), c.path)
}
