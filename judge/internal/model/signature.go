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

// A Kind is a type without its array dimensions.
type Kind int

// The kinds.
const (
	Int Kind = iota
	Long
	Double
	Bool
	Char
	String
)

// A Type is a Kind inside Depth arrays.
type Type struct {
	Kind  Kind
	Depth int
}

// Elem is the type of an array's elements.
func (t Type) Elem() Type { return Type{t.Kind, t.Depth - 1} }
