package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// A Spelling is a way of writing a signature.
type Spelling struct {
	Scalars [model.ScalarCount]string
	Array   string // the format of an array type, given that of its elements
	// List, unless empty, is the format of an array that is marked as a list. Boxed has the scalars' names inside such a
	// list, where they differ, such as Java's Integer.
	List     string
	Boxed    [model.ScalarCount]string
	Void     string // the return type of a method that returns nothing
	Changed  string // follows the type of the array that such a method changes
	Param    string // a format, given the type and the name
	Method   string // a format, given the return type, the name and the parameters
	Receiver string // a parameter that comes before the signature's, or ""
	Reserved string // words that cannot name a method or a parameter
}

// Notation is how messages and reports write a signature, whatever the solution's language. It is that of C++.
var Notation = Spelling{
	Scalars: [...]string{"int", "long long", "double", "bool", "char", "string", "ListNode*", "TreeNode*", "char"},
	Void:    "void", Changed: "&",
	Array: "vector<%s>", Param: "%s %s", Method: "%s %s(%s)",
	Reserved: `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
		consteval constexpr constinit continue decltype default delete do double else enum explicit export extern
		false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or
		or_eq private protected public register requires return short signed sizeof static string struct switch
		template this throw true try typedef typeid typename typeof union unsigned using vector virtual void volatile
		while xor xor_eq`,
}

// TypeName spells a type.
func (s *Spelling) TypeName(t model.Type) string {
	if t.IsList() && s.List != "" {
		element := s.TypeName(t.Elem())
		if t.Depth == 1 {
			element = cmp.Or(s.Boxed[t.Scalar], element)
		}
		return fmt.Sprintf(s.List, element)
	}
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

// Declaration formats a method's return type, name and parameters.
func (s *Spelling) Declaration(sig *model.Signature) string {
	var params []string
	if s.Receiver != "" {
		params = append(params, s.Receiver)
	}
	for i, p := range sig.Params {
		typeName := s.TypeName(p.Type)
		if i == sig.Changed() && p.Type.Depth > 0 {
			typeName += s.Changed
		}
		params = append(params, fmt.Sprintf(s.Param, typeName, s.Name(p.Name)))
	}
	returns := s.TypeName(sig.Returns)
	if sig.Void {
		returns = s.Void
	}
	return strings.TrimSpace(fmt.Sprintf(s.Method, returns, s.Name(sig.Method), strings.Join(params, ", ")))
}
