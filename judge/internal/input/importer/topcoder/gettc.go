package topcoder

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// readGettc returns nil if folder is not one that gettc made for a problem.
func readGettc(fsys fs.FS, folder string, known signatures) (*draft.Problem, error) {
	// The system tests begin with the examples.
	data, target := path.Join(folder, "data/sys"), systemFile
	numbers := gettcNumbers(fsys, data)
	if len(numbers) == 0 {
		data = path.Join(folder, "data/demo")
		target = examplesFile
		numbers = gettcNumbers(fsys, data)
	}
	if len(numbers) == 0 {
		return nil, nil
	}
	name := ""
	sig := signatureBeside(fsys, path.Join(folder, "prob"), "")
	var err error
	if sig == nil {
		name, sig, err = known.lookUp(folder, path.Base(folder))
		if err != nil {
			return nil, err
		}
	}
	// gettc keeps the notation of the page from which it took the values.
	n := notation{commas: true, escaped: target == examplesFile}
	cases, err := readGettcCases(n, fsys, data, numbers, sig)
	if err != nil {
		return nil, err
	}
	p, err := newCases("gettc folder", name, sig, target, cases)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(cases, func(c testCase) bool { return hasBracket(c.Args) || hasBracket(c.Expected) }); i >= 0 {
		p.Unresolvedf("gettc turns { and } into [ and ] even in strings, and case %s is the first with those; "+
			"if the problem's strings may have braces, import the site's table instead", cases[i].Name)
	}
	return p, nil
}

// gettcNumbers lists, in order, the numbers that have an input or an answer.
func gettcNumbers(fsys fs.FS, folder string) []int {
	var numbers []int
	entries, _ := fs.ReadDir(fsys, folder)
	for _, entry := range entries {
		stem, extension, _ := strings.Cut(entry.Name(), ".")
		if n, err := strconv.Atoi(stem); err == nil && slices.Contains([]string{"in", "out"}, extension) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func readGettcCases(n notation, fsys fs.FS, folder string, numbers []int, sig *model.Signature) ([]testCase, error) {
	answer := &model.Signature{Params: []model.Param{{Type: sig.Returns}}}
	var cases []testCase
	for _, number := range numbers {
		name := strconv.Itoa(number)
		args, err := readGettcFile(n, fsys, path.Join(folder, name+".in"), sig)
		if err != nil {
			return nil, err
		}
		expected, err := readGettcFile(n, fsys, path.Join(folder, name+".out"), answer)
		if err != nil {
			return nil, err
		}
		cases = append(cases, testCase{name, args, expected[0]})
	}
	return cases, nil
}

func readGettcFile(n notation, fsys fs.FS, file string, sig *model.Signature) ([]any, error) {
	content, err := readText(fsys, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, model.Faultf(file, 0, "it is missing; each case needs both its .in and its .out")
	}
	if err != nil {
		return nil, err
	}
	lines := splitLines(content)
	values, err := n.readArguments(sig, join(lines))
	if err != nil {
		return nil, valueFault(file, lines, "case "+stem(file), err)
	}
	return values, nil
}

func hasBracket(value any) bool {
	list, _ := value.([]any)
	s, _ := value.(string)
	return strings.ContainsAny(s, "[]") || slices.ContainsFunc(list, hasBracket)
}
