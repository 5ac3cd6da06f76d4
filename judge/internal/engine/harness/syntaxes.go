package harness

import (
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
)

// parseC reads a declaration in C++ or Java.
func (p *signatureParser) parseC() {
	p.sig.Void = p.accept("void")
	if !p.sig.Void {
		p.sig.Returns = p.parseCType()
	}
	p.parseCall("void", func() model.Param {
		param := model.Param{Type: p.parseCType(), Name: p.name()}
		param.Type = p.parseBrackets(param.Type)
		return param
	})
}

func (p *signatureParser) parseCType() model.Type {
	isList := p.accept("List")
	if !isList && !p.accept("vector") {
		t := p.parseScalar()
		if t.IsNode() {
			p.accept("*")
		}
		return p.parseBrackets(t)
	}
	p.expect("<")
	t := p.parseCType()
	p.expect(">")
	if isList {
		t.Lists |= 1 << t.Depth
	}
	return p.parseBrackets(p.arrayOf(t))
}

func (p *signatureParser) parseBrackets(t model.Type) model.Type {
	for p.accept("[") {
		p.expect("]")
		t = p.arrayOf(t)
	}
	return t
}

// dropLastComma removes the comma that formatters put after the last parameter in Python and Go.
func (p *signatureParser) dropLastComma() {
	if end := slices.Index(p.tokens, ")"); end > 0 && p.tokens[end-1] == "," {
		p.tokens = slices.Delete(p.tokens, end-1, end)
	}
}

// parsePython reads what follows def.
func (p *signatureParser) parsePython() {
	const cure = "; copy the signature for Python3, which has annotations"
	p.dropLastComma()
	p.parseCall("self", func() model.Param {
		name := p.name()
		if !p.accept(":") {
			p.fail("the parameter %q has no type"+cure, name)
		}
		return model.Param{Name: name, Type: p.parsePythonType()}
	})
	if !p.accept("->") {
		p.fail("the method has no return type" + cure)
	}
	p.sig.Void = p.accept("None")
	if !p.sig.Void {
		p.sig.Returns = p.parsePythonType()
	}
}

func (p *signatureParser) parsePythonType() (t model.Type) {
	switch {
	case p.accept("List") || p.accept("list"):
		p.expect("[")
		t = p.arrayOf(p.parsePythonType())
		p.expect("]")
	case p.accept("Optional"):
		p.expect("[")
		t = p.parsePythonType()
		p.expect("]")
	case p.accept("int"):
		t = model.Type{Scalar: model.Int, Loose: true}
	case p.accept("str"):
		t = model.Type{Scalar: model.String, Loose: true}
	case p.accept("float"):
		t = model.Type{Scalar: model.Double}
	default:
		t = p.parseScalar()
	}
	if p.accept("|") {
		p.expect("None")
	}
	return t
}

// parseGo reads what follows func.
func (p *signatureParser) parseGo() {
	var untyped []int // the parameters that share the next one's type, such as a in `a, b int`
	p.dropLastComma()
	p.parseCall("", func() model.Param {
		param := model.Param{Name: p.name()}
		if p.isAt(",") {
			untyped = append(untyped, len(p.sig.Params))
		} else {
			param.Type = p.parseGoType()
		}
		return param
	})
	if p.err != nil {
		return
	}
	for _, i := range slices.Backward(untyped) {
		p.sig.Params[i].Type = p.sig.Params[i+1].Type
	}
	switch {
	case len(p.tokens) == 0 || p.isAt("{"):
		p.sig.Void = true
	case p.accept("("):
		if len(p.tokens) > 1 && p.tokens[1] != ")" {
			p.name()
		}
		p.sig.Returns = p.parseGoType()
		p.expect(")")
	default:
		p.sig.Returns = p.parseGoType()
	}
}

func (p *signatureParser) parseGoType() model.Type {
	switch {
	case p.accept("["):
		p.expect("]")
		return p.arrayOf(p.parseGoType())
	case p.accept("byte"):
		return model.Type{Scalar: model.Char}
	case p.accept("*") && !p.isAt("ListNode", "TreeNode"):
		p.failAt("ListNode or TreeNode")
	}
	return p.parseScalar()
}
