package model

// A Signature is the method that a class problem's solutions define.
type Signature struct {
	Class   string
	Method  string
	Params  []Param
	Returns Type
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
)

// A Type is a Scalar inside Depth arrays.
type Type struct {
	Scalar Scalar
	Depth  int
}

// Elem is the type of an array's elements.
func (t Type) Elem() Type { return Type{t.Scalar, t.Depth - 1} }
