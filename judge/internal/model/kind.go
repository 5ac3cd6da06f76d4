package model

// A Kind says how a problem's solutions are built and given their cases. It is plain
// data without pointers, so it can be hashed and sent. Package kind gives it its behaviour.
type Kind struct {
	Name      KindName
	Signature Signature // of a class problem
}

// A KindName tells the kinds of problem apart.
type KindName string

// The kinds of problem. The zero Kind is stdin/stdout.
const (
	StdioKind KindName = ""
	ClassKind KindName = "class"
)

// ClassOf is the kind of a problem whose solutions define a method.
func ClassOf(signature *Signature) Kind { return Kind{Name: ClassKind, Signature: *signature} }
