package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// A Spelling is a way of writing a signature.
type Spelling struct {
	Scalars  [6]string // by model.Scalar
	Array    string    // the format of an array type, given that of its elements
	Param    string    // a format, given the type and the name
	Method   string    // a format, given the return type, the name and the parameters
	Receiver string    // a parameter that comes before the signature's, or ""
	Reserved string    // words that cannot name a method or a parameter
}

// Notation is how messages and reports write a signature, whatever the solution's language. It is that of C++.
var Notation = Spelling{
	Scalars: [...]string{"int", "long long", "double", "bool", "char", "string"},
	Array:   "vector<%s>", Param: "%s %s", Method: "%s %s(%s)",
	Reserved: `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
		consteval constexpr constinit continue decltype default delete do double else enum explicit export extern
		false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or
		or_eq private protected public register requires return short signed sizeof static string struct switch
		template this throw true try typedef typeid typename typeof union unsigned using vector virtual void volatile
		while xor xor_eq`,
}

// TypeName spells a type.
func (s *Spelling) TypeName(t model.Type) string {
	if t.Depth > 0 {
		return fmt.Sprintf(s.Array, s.TypeName(t.Elem()))
	}
	return s.Scalars[t.Scalar]
}

// Name spells the name of a method or a parameter. A reserved word gets an underscore.
func (s *Spelling) Name(word string) string {
	if slices.Contains(strings.Fields(s.Reserved), word) {
		return word + "_"
	}
	return word
}

// Declaration spells a method's head.
func (s *Spelling) Declaration(sig *model.Signature) string {
	var params []string
	if s.Receiver != "" {
		params = append(params, s.Receiver)
	}
	for _, p := range sig.Params {
		params = append(params, fmt.Sprintf(s.Param, s.TypeName(p.Type), s.Name(p.Name)))
	}
	return fmt.Sprintf(s.Method, s.TypeName(sig.Returns), s.Name(sig.Method), strings.Join(params, ", "))
}
