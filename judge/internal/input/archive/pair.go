package archive

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A pair is the files of one case.
type pair struct{ key, input, output, answer string }

// A pairing is some files, sorted into cases.
type pairing struct {
	classifier
	base    string // the folder that names start from
	pairs   []pair
	doubles [][2]string // files that would have the same role in the same case
}

// pairFiles passes over any input for which wanted, unless nil, is false, and
// over any such answer that no input needs.
func pairFiles(files []string, base string, wanted map[string]bool) *pairing {
	root := base
	if roleOfWord(path.Base(base)) != other {
		root = path.Dir(base)
	}
	p := &pairing{classifier: newClassifier(files, root), base: base, pairs: make([]pair, 0, len(files)/2)}
	index := make(map[string]int, len(files)/2)
	for _, file := range files {
		key, role := p.classify(file)
		at, known := index[key]
		isNeededAnswer := known && role != input
		isUnwanted := wanted != nil && !wanted[file] && !isNeededAnswer
		if role == other || isUnwanted {
			continue
		}
		if !known {
			at = len(p.pairs)
			index[key] = len(p.pairs)
			p.pairs = append(p.pairs, pair{key: key})
		}
		slot := [...]*string{input: &p.pairs[at].input, output: &p.pairs[at].output, answer: &p.pairs[at].answer}[role]
		if *slot == "" {
			*slot = file
		} else {
			p.doubles = append(p.doubles, [2]string{*slot, file})
		}
	}
	slices.SortFunc(p.pairs, func(a, b pair) int { return text.CompareNaturally(a.key, b.key) })
	return p
}

func (p *pairing) lacksAnswers() bool {
	return slices.ContainsFunc(p.pairs, func(c pair) bool { return c.output == "" && c.answer == "" })
}

func (p *pairing) name(key string) string {
	name := inside(key, p.base)
	if name == key && p.base != "." { // the base is itself an in/
		name = inside(key, path.Dir(p.base))
	}
	return text.Valid(cmp.Or(strings.TrimSuffix(name, "/"), "input"))
}

// addPairs makes a case of each input and its answer, and a fault of the rest.
func (l *loader) addPairs(from *origin, p *pairing, holder string) {
	if err := l.kind.CheckPairs(); err != nil && len(p.pairs) > 0 {
		l.failf(from.prefix+p.base, 0, "%v", err)
		return
	}
	for _, double := range p.doubles {
		key, role := p.classify(double[1])
		part := "answer"
		if role == input {
			part = "input"
		}
		l.failf(from.prefix+double[1], 0, "this and %s would both be the %s of case %s; remove or rename one",
			inside(double[0], path.Dir(double[1])), part, p.name(key))
	}
	l.cases = slices.Grow(l.cases, len(p.pairs))
	for _, files := range p.pairs {
		switch answer := cmp.Or(files.answer, files.output); {
		case answer == "" && !l.answerOptional && l.keepsUnanswered:
			c := model.Case{Name: p.name(files.key), Input: &fileBlob{from: from, path: files.input}, Unanswered: true}
			l.cases = append(l.cases, found{c, holder, from.prefix + files.input, 0})
		case answer == "" && !l.answerOptional:
			advice, lacking := p.missing(files.input)
			l.faults = append(l.faults, &model.Fault{
				File:  from.prefix + files.input,
				Err:   errors.New("this input has no answer; add " + advice),
				Lacks: from.prefix + lacking,
			})
		case files.input == "" && isCompilerOutput(path.Base(answer)):
		case isCompilerOutput(path.Base(answer)) && isELF(from.fsys, answer):
			l.failf(from.prefix+answer, 0, "this is a compiled program, not the answer to %s; put the answer in a.ans", path.Base(files.input))
		case files.input == "":
			advice, _ := p.missing(answer)
			l.failf(from.prefix+answer, 0, "this answer has no input; add %s, or remove it", advice)
		default:
			c := model.Case{Name: p.name(files.key), Input: &fileBlob{from: from, path: files.input}, Answer: model.Bytes(nil)}
			if answer != "" {
				c.Answer = &fileBlob{from: from, path: answer}
			}
			l.cases = append(l.cases, found{c, holder, from.prefix + files.input, 0})
		}
	}
}

func isELF(fsys fs.FS, name string) bool { return string(disk.Head(fsys, name, 4)) == "\x7fELF" }
