package language

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Prelude is what LeetCode puts around a solution in a language.
type Prelude struct {
	// Types are the definitions that a solution gets unless it has its own, by name.
	Types map[string]string
	// Comment starts a comment of one line, and Skipped matches all comments and strings.
	Comment, Skipped string
	// Package is the library, beyond the standard one, that the site imports for a solution. It may be "".
	Package string
	// args, unless nil, gives further arguments for the compiler.
	args func(l *model.Language) []string
	// join makes the unit. types holds the definitions that the solution needs.
	join func(s *Support, j Joined, types string) Unit
}

// Pasted is a solution as LeetCode takes it.
type Pasted struct {
	Language          *model.Language
	Source, Extension string
	// Own is the code in which to look for the solution's own definitions of the prelude's types.
	Own       string
	Signature *model.Signature
}

// WithPrelude makes a unit of a solution and its language's prelude.
func (s *Support) WithPrelude(p Pasted) Unit {
	prelude := &s.Class.Prelude
	own := prelude.code(p.Own)
	used := prelude.code(p.Source) + " " + own + " " + s.Class.Declaration(p.Signature)
	types := prelude.definitions(func(name string) bool {
		defines := regexp.MustCompile(`\b(?:struct|class|record|interface)\s+` + name + `\s*(?:[{:<(]|final\b|extends\b|implements\b)|` +
			`\b` + name + `\s+struct\b`)
		return hasWord(used, name) && !defines.MatchString(own)
	})
	u := prelude.join(s, Joined{Solution: p.Source, Extension: p.Extension, PrefixName: "prelude"}, types)
	if prelude.args != nil {
		u.Link = prelude.args(p.Language)
	}
	return u
}

// SkeletonInPrelude is the start of a solution as LeetCode gives it, with the types that it uses in a comment.
func (c *Class) SkeletonInPrelude(sig *model.Signature) string {
	var comment strings.Builder
	for line := range strings.Lines(c.Prelude.definitions(func(name string) bool { return hasWord(c.Declaration(sig), name) })) {
		comment.WriteString(c.Prelude.Comment + " " + line)
	}
	return comment.String() + c.definition(sig)
}

func (p *Prelude) definitions(isWanted func(name string) bool) string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.Types)) {
		if isWanted(name) {
			all.WriteString(p.Types[name])
		}
	}
	return all.String()
}

// code is a source without its comments and strings.
func (p *Prelude) code(source string) string {
	return regexp.MustCompile(p.Skipped).ReplaceAllString(source, " ")
}

func hasWord(code, word string) bool { return regexp.MustCompile(`\b` + word + `\b`).MatchString(code) }

// blank is white space in the place of some code, so that no line or column moves.
func blank(code string) string { return text.Pattern(`\S`).ReplaceAllString(code, " ") }

// AsDeclared gives a signature the types with which a source declares the method, if they take the same values. One of
// LeetCode's problems may have List<Integer> in Java for vector<int> in C++, and long long and char there for Python's int and str.
func (c *Class) AsDeclared(sig *model.Signature, source []byte) *model.Signature {
	for _, head := range c.possibleHeads(sig.Method, c.Prelude.code(string(source))) {
		declared, err := harness.ParseSignature(sig.Class, head)
		if err != nil || declared.Void != sig.Void || !slices.EqualFunc(sig.Types(), declared.Types(), takesSameValues) {
			continue
		}
		declared.Method = sig.Method
		declared.Returns = withLetters(sig.Returns, declared.Returns)
		for i, p := range sig.Params {
			declared.Params[i] = model.Param{Name: p.Name, Type: withLetters(p.Type, declared.Params[i].Type)}
		}
		return declared
	}
	return sig
}

// possibleHeads lists the pieces of code that may declare a method. It is not known where the return type starts, after any
// annotations and modifiers, so each word before the name starts one piece, the longest first.
func (c *Class) possibleHeads(method, code string) (heads []string) {
	// The groups are what precedes the name, the name with the parameters, and what follows them.
	definition := regexp.MustCompile(`([^{};]*)\b(` + c.Name(method) + `\s*\([^(){};]*\))([^{};]*)\{`)
	const mostWords = 20
	for _, m := range definition.FindAllStringSubmatch(code, -1) {
		before, rest := m[1], m[2]
		if text.Pattern(`\bprivate\s+\w`).MatchString(before) {
			continue
		}
		// Only a function has its result after the parameters. A method may have `throws` or `noexcept` there.
		if c.Function != "" {
			rest += m[3]
		}
		words := text.Pattern(`\w+`).FindAllStringIndex(before, -1)
		for _, word := range words[max(0, len(words)-mostWords):] {
			heads = append(heads, before[word[0]:]+rest)
		}
	}
	return heads
}

func takesSameValues(given, declared model.Type) bool {
	isWhole := func(t model.Type) bool { return t.Scalar == model.Int || t.Scalar == model.Long }
	bothWhole := isWhole(given) && isWhole(declared)
	scalarsAgree := given.Scalar == declared.Scalar || bothWhole || withLetters(given, declared).Scalar == model.Letter
	return given.Depth == declared.Depth && scalarsAgree
}

// withLetters marks a declared char that stands for Python's str.
func withLetters(given, declared model.Type) model.Type {
	if given.Loose && given.Scalar == model.String && declared.Scalar == model.Char {
		declared.Scalar = model.Letter
	}
	return declared
}
