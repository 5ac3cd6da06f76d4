// Package harness reads and writes the signatures of class problems, and the wire
// format that carries typed values to and from their solutions.
package harness

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const maxDepth = 8

var scalarsBySpelling = map[string]model.Scalar{
	"int": model.Int, "int32_t": model.Int, "Integer": model.Int,
	"long": model.Long, "int64_t": model.Long, "Long": model.Long, "int64": model.Long,
	"double": model.Double, "Double": model.Double, "float64": model.Double,
	"bool": model.Bool, "boolean": model.Bool, "Boolean": model.Bool,
	"char": model.Char, "Character": model.Char,
	"string": model.String, "String": model.String,
	"ListNode": model.ListNode, "TreeNode": model.TreeNode,
}

// ErrManyCalls is the error for what LeetCode calls a design problem: a class that is tested by a sequence of calls.
var ErrManyCalls = errors.New("a class with a sequence of calls cannot be a class problem, " +
	"which calls one method once; write the calls as a test program, under `tests:`")

// IsIdentifier reports whether name can name a class or method in every language.
func IsIdentifier(name string) bool {
	for i, r := range name {
		isLetter := r|0x20 >= 'a' && r|0x20 <= 'z'
		isLaterDigit := i > 0 && r >= '0' && r <= '9'
		if r != '_' && !isLetter && !isLaterDigit {
			return false
		}
	}
	return name != ""
}

// ParseSignature reads a method's declaration in C++, Java, Python or Go. It may stand in
// a class, among comments and with an empty body, as in the code that LeetCode starts from.
func ParseSignature(class, declaration string) (*model.Signature, error) {
	p := &signatureParser{tokens: signatureTokens(declaration), sig: &model.Signature{Class: class}}
	if p.hasManyCalls() {
		return nil, ErrManyCalls
	}
	isOtherClass := false // LeetCode calls the class Solution, except in design problems.
	if p.accept("class") {
		isOtherClass = p.name() != "Solution"
		p.skip("(", "object", ")", "{", ":")
	}
	p.skip(":") // This is the colon of "public:".
	switch {
	case p.accept("def"):
		p.parsePython()
	case p.accept("func"):
		p.parseGo()
	default:
		p.parseC()
	}
	p.skip("{", "}", ":", "pass", ".")
	if p.err == nil && slices.Contains(p.tokens, "(") && isOtherClass {
		return nil, ErrManyCalls
	}
	if len(p.tokens) > 0 {
		p.failAt("nothing more")
	}
	if changed := p.sig.Changed(); changed >= 0 {
		p.sig.Returns = p.sig.Params[changed].Type
	} else if p.sig.Void {
		p.fail("a method that returns nothing has to change an argument, but this takes no array, list or tree; give it a return type")
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.sig, nil
}

func signatureTokens(declaration string) []string {
	const comments = `//.*|#.*|/\*(?s:.*?)\*/|"""(?s:.*?)"""`
	declaration = regexp.MustCompile(comments).ReplaceAllString(strings.ReplaceAll(declaration, "std::", ""), " ")
	tokens := text.Pattern(`\w+|->|[^\s\p{Zs}]`).FindAllString(declaration, -1)
	return slices.DeleteFunc(tokens, func(t string) bool {
		return slices.Contains([]string{"public", "static", "final", "const", "&", ";", "'", `"`}, t)
	})
}

type signatureParser struct {
	tokens []string
	sig    *model.Signature
	err    error
}

// hasManyCalls looks for a constructor, in any of the languages.
func (p *signatureParser) hasManyCalls() bool {
	code := strings.Join(p.tokens, " ")
	return text.Pattern(`\bdef __init__ |\bfunc Constructor |^func \( |^(class \w+ \{ (: )?)?[A-Z]\w* \( `).MatchString(code)
}

func (p *signatureParser) fail(format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf(format, args...))
}

func (p *signatureParser) failAt(wanted string) {
	found := "the end"
	if len(p.tokens) > 0 {
		found = fmt.Sprintf("%q", p.tokens[0])
	}
	p.fail("expected %s, found %s; write it like `int count(vector<string> board)`", wanted, found)
}

func (p *signatureParser) isAt(tokens ...string) bool {
	return len(p.tokens) > 0 && slices.Contains(tokens, p.tokens[0])
}

func (p *signatureParser) accept(token string) bool {
	if !p.isAt(token) {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *signatureParser) skip(tokens ...string) {
	for p.isAt(tokens...) {
		p.tokens = p.tokens[1:]
	}
}

func (p *signatureParser) expect(token string) {
	if !p.accept(token) {
		p.failAt(fmt.Sprintf("%q", token))
	}
}

func (p *signatureParser) name() string {
	if len(p.tokens) == 0 || !IsIdentifier(p.tokens[0]) {
		return ""
	}
	name := p.tokens[0]
	p.tokens = p.tokens[1:]
	return name
}

// parseCall reads the method's name and its parameters. It skips the word ignored, such as self, at the start of the list.
func (p *signatureParser) parseCall(ignored string, parseParam func() model.Param) {
	p.sig.Method = p.name()
	if p.sig.Method == "" {
		p.failAt("the method's name")
	}
	p.expect("(")
	if p.accept(ignored) {
		p.accept(",")
	}
	for p.err == nil && !p.accept(")") {
		if len(p.sig.Params) > 0 && !p.accept(",") {
			p.failAt(`"," or ")"`)
		}
		param := parseParam()
		if param.Name == "" || param.Name == "_" {
			param.Name = fmt.Sprintf("arg%d", len(p.sig.Params))
		}
		if slices.ContainsFunc(p.sig.Params, func(other model.Param) bool { return other.Name == param.Name }) {
			p.fail("two parameters are called %q; rename one", param.Name)
		}
		p.sig.Params = append(p.sig.Params, param)
	}
}

// parseScalar reads the name of a scalar type.
func (p *signatureParser) parseScalar() model.Type {
	spelling := p.name()
	scalar, known := scalarsBySpelling[spelling]
	switch {
	case spelling == "":
		p.failAt("a type")
	case spelling == "long" && p.accept("double"):
		p.fail("long double cannot be passed; use double")
	case spelling == "long":
		p.accept("long")
		p.accept("int")
	case !known:
		p.fail("%q is not a type that can be passed; use int, long long, double, bool, char, string, ListNode, TreeNode, "+
			"or arrays of them", spelling)
	}
	return model.Type{Scalar: scalar}
}

func (p *signatureParser) arrayOf(t model.Type) model.Type {
	t.Depth++
	if t.Depth > maxDepth {
		p.fail("arrays may nest %d deep at most", maxDepth)
	}
	return t
}
