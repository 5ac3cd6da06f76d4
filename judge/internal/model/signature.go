package model

import "slices"

// A Signature is the method that a class problem's solutions define.
type Signature struct {
	Class   string
	Method  string
	Params  []Param
	Returns Type // the type of the answer, even if the method is void
	// Void says that the method returns nothing. Its answer is what it leaves in the parameter that Changed gives.
	Void bool
}

// Changed is the index of the parameter that a void method changes: its first array, list or tree. It is -1 if there is none.
func (s *Signature) Changed() int {
	return slices.IndexFunc(s.Params, func(p Param) bool { return s.Void && p.Type.IsSequence() })
}

// Types lists the type of the answer, and then those of the parameters.
func (s *Signature) Types() []Type {
	types := []Type{s.Returns}
	for _, p := range s.Params {
		types = append(types, p.Type)
	}
	return types
}

// Uses reports whether a scalar is in any of the signature's types.
func (s *Signature) Uses(scalar Scalar) bool {
	return slices.ContainsFunc(s.Types(), func(t Type) bool { return t.Scalar == scalar })
}

// A Param is one parameter of a Signature.
type Param struct {
	Name string
	Type Type
}

// A Scalar is a type without its array dimensions.
type Scalar int

// The scalars.
const (
	Int Scalar = iota
	Long
	Double
	Bool
	Char
	String
	ListNode // a singly linked list of integers
	TreeNode // a binary tree of integers
	// Letter is a solution's char where the problem has a string. No problem's own signature has it.
	Letter
	ScalarCount
)

// A Type is a Scalar inside Depth arrays.
type Type struct {
	Scalar Scalar
	Depth  int
	// Lists has a bit for each array that Java takes as a List. The lowest is for the innermost.
	Lists uint8
	// Loose marks Python's int, which may hold a long, and its str, which may stand for a char.
	Loose bool
}

// Elem is the type of an array's elements.
func (t Type) Elem() Type {
	t.Depth--
	t.Lists &^= 1 << t.Depth
	return t
}

// IsList reports whether Java takes the outermost array as a List.
func (t Type) IsList() bool { return t.Depth > 0 && t.Lists>>(t.Depth-1)&1 == 1 }

// IsNode reports whether a value is one linked list or one tree.
func (t Type) IsNode() bool {
	return t.Depth == 0 && slices.Contains([]Scalar{ListNode, TreeNode}, t.Scalar)
}

// IsSequence reports whether a value is written as a list of items.
func (t Type) IsSequence() bool { return t.Depth > 0 || t.IsNode() }
