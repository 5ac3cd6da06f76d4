package language

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
)

// DriverMark is in the name of every driver's file, so compiler output that
// lacks it is about the contestant's own lines.
const DriverMark = "gavel_driver"

// A Class is how a language solves class problems.
type Class struct {
	// Title names the language in a sentence, and Position is its place in a list of them.
	Title    string
	Position int
	*harness.Spelling
	Zeros [model.ScalarCount]string
	// Empty is an array without elements, and EmptyList one that is marked as a list, if that differs. %s is its type.
	Empty, EmptyList string
	// Skeleton is a format, given the class, the method and its body. Header goes before it, unless there is a prelude.
	Header, Skeleton string
	// Return is the format of the statement that returns a value.
	Return  string
	Prelude Prelude
	// Function is the keyword that declares a function, in a language whose solutions are not classes.
	Function string
	// Expected is the format of what a solution has to define, given the class and the method. It may be "".
	Expected string
	// AddDriver adds to a unit the code that reads the arguments, calls the method and replies.
	AddDriver func(c *Class, u *Unit, sig *model.Signature)

	// DebugsWhole says that a debugger gets the source with its CUT HERE blocks.
	DebugsWhole bool
	// CheckAlone holds the arguments that compile a source without linking it. It is
	// set where an error in the source can be reported in the driver.
	CheckAlone []string
	// ErrorPrefix stands between the place and the text of a compiler's error.
	ErrorPrefix string
	// DriverError matches an error after DriverMark. Its group is the text.
	DriverError string
	// Reword makes such a text clear without the driver's lines, or returns "" if it cannot be. It may be nil.
	Reword func(reason string) string
}

// labelledError is the DriverError of a compiler that writes "error:".
const labelledError = `\S* error: (.*)`

// Expectation says what a solution has to define.
func (c *Class) Expectation(sig *model.Signature) string {
	return fmt.Sprintf(cmp.Or(c.Expected, "expected class %s with the public method `%s`"), sig.Class, c.Declaration(sig))
}

// SkeletonOf is the start of a solution.
func (c *Class) SkeletonOf(sig *model.Signature) string { return c.Header + c.definition(sig) }

func (c *Class) definition(sig *model.Signature) string {
	value := c.Zeros[sig.Returns.Scalar]
	if sig.Returns.IsList() && c.EmptyList != "" {
		value = c.EmptyList
	} else if sig.Returns.Depth > 0 {
		value = strings.ReplaceAll(c.Empty, "%s", c.TypeName(sig.Returns))
	}
	body := fmt.Sprintf(c.Return, value)
	if sig.Void {
		body = strings.Replace(c.Return, " %s", "", 1)
	}
	return fmt.Sprintf(c.Skeleton, sig.Class, c.Declaration(sig), body)
}

// WithClasses returns the languages that can solve class problems, in the order in which messages list them.
func WithClasses() []*Support {
	supports := slices.DeleteFunc(slices.Clone(all), func(s *Support) bool { return s.Class == nil })
	slices.SortStableFunc(supports, func(a, b *Support) int { return a.Class.Position - b.Class.Position })
	return supports
}

// scalarNames are the drivers' own names for the scalars.
var scalarNames = [...]string{"Int", "Long", "Double", "Bool", "Char", "String", "ListNode", "TreeNode", "Letter"}

// mapParams makes a comma-separated list with an item for each parameter.
func mapParams(sig *model.Signature, item func(i int, t model.Type) string) string {
	items := make([]string, len(sig.Params))
	for i, p := range sig.Params {
		items[i] = item(i, p.Type)
	}
	return strings.Join(items, ", ")
}
