// Package harness reads and writes the signatures of class problems, and the wire
// format that carries typed values to and from their solutions.
package harness

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

const maxDepth = 8

var scalarsBySpelling = map[string]model.Scalar{
	"int": model.Int, "int32_t": model.Int,
	"long": model.Long, "int64_t": model.Long,
	"double": model.Double,
	"bool":   model.Bool, "boolean": model.Bool,
	"char":   model.Char,
	"string": model.String, "String": model.String,
}

// IsIdentifier reports whether name can name a class or method in every language.
func IsIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (i == 0 || r < '0' || r > '9') {
			return false
		}
	}
	return name != ""
}

// ParseSignature reads a method's declaration, in C++ or Java spelling.
func ParseSignature(class, declaration string) (*model.Signature, error) {
	tokens := regexp.MustCompile(`\w+|[^\s\p{Zs}]`).FindAllString(strings.ReplaceAll(declaration, "std::", ""), -1)
	p := &signatureParser{tokens: slices.DeleteFunc(tokens, func(t string) bool {
		return slices.Contains([]string{"public", "static", "final", "const", "&", ";"}, t)
	})}
	sig := &model.Signature{Class: class, Returns: p.parseType()}
	if sig.Method = p.name(); sig.Method == "" {
		p.failAt("the method's name")
	}
	p.expect("(")
	if slices.Equal(p.tokens, []string{"void", ")"}) {
		p.accept("void")
	}
	for p.err == nil && !p.accept(")") {
		if len(sig.Params) > 0 && !p.accept(",") {
			p.failAt(`"," or ")"`)
		}
		param := model.Param{Type: p.parseType(), Name: p.name()}
		param.Type = p.brackets(param.Type)
		if param.Name == "" {
			param.Name = fmt.Sprintf("arg%d", len(sig.Params))
		}
		if slices.ContainsFunc(sig.Params, func(other model.Param) bool { return other.Name == param.Name }) {
			p.fail("two parameters are called %q; rename one", param.Name)
		}
		sig.Params = append(sig.Params, param)
	}
	if len(p.tokens) > 0 {
		p.failAt("nothing more")
	}
	if p.err != nil {
		return nil, p.err
	}
	return sig, nil
}

type signatureParser struct {
	tokens []string
	err    error
}

func (p *signatureParser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *signatureParser) failAt(wanted string) {
	found := "the end"
	if len(p.tokens) > 0 {
		found = fmt.Sprintf("%q", p.tokens[0])
	}
	p.fail("expected %s, found %s; write it like `int count(vector<string> board)`", wanted, found)
}

func (p *signatureParser) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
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

func (p *signatureParser) parseType() model.Type {
	var t model.Type
	for p.accept("vector") {
		p.expect("<")
		t.Depth++
	}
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
		p.fail("%q is not a type that can be passed; use int, long long, double, bool, char, string, or arrays of them", spelling)
	}
	t.Scalar = scalar
	for range t.Depth {
		p.expect(">")
	}
	return p.brackets(t)
}

func (p *signatureParser) brackets(t model.Type) model.Type {
	for p.accept("[") {
		p.expect("]")
		t.Depth++
	}
	if t.Depth > maxDepth {
		p.fail("arrays may nest %d deep at most", maxDepth)
	}
	return t
}
