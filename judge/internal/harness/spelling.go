package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// A spelling is how one language writes a class problem's method.
type spelling struct {
	kinds    [6]string // by model.Kind
	zeros    [6]string
	array    string // format of an array type, given that of its elements
	empty    string // an array without elements; %s is its type
	param    string // format, given the type and the name
	method   string // format, given the return type, the name and the parameters
	reserved string // words that cannot name a method or a parameter
	class    string // skeleton's format, given the class, the method and a value
}

var spellings = map[model.Syntax]spelling{
	model.CPP: {
		kinds: [...]string{"int", "long long", "double", "bool", "char", "string"},
		zeros: [...]string{"0", "0", "0.0", "false", "' '", `""`},
		array: "vector<%s>", empty: "{}", param: "%s %s", method: "%s %s(%s)",
		reserved: `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
			consteval constexpr constinit continue decltype default delete do double else enum explicit export extern
			false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or
			or_eq private protected public register requires return short signed sizeof static string struct switch
			template this throw true try typedef typeid typename typeof union unsigned using vector virtual void volatile
			while xor xor_eq`,
		class: "#include <bits/stdc++.h>\nusing namespace std;\n\nclass %s {\npublic:\n    %s {\n        return %s;\n    }\n};\n",
	},
	model.Java: {
		kinds: [...]string{"int", "long", "double", "boolean", "char", "String"},
		zeros: [...]string{"0", "0", "0.0", "false", "' '", `""`},
		array: "%s[]", empty: "new %s {}", param: "%s %s", method: "%s %s(%s)",
		reserved: `abstract assert boolean break byte case catch char class const continue default do double else enum extends
			false final finally float for goto if implements import instanceof int interface long native new null package
			private protected public return short static strictfp super switch synchronized this throw throws transient
			true try void volatile while`,
		class: "import java.util.*;\n\npublic class %s {\n    public %s {\n        return %s;\n    }\n}\n",
	},
	model.Python: {
		kinds: [...]string{"int", "int", "float", "bool", "str", "str"},
		zeros: [...]string{"0", "0", "0.0", "False", `" "`, `""`},
		array: "list[%s]", empty: "[]", param: "%[2]s: %[1]s", method: "def %[2]s(%[3]s) -> %[1]s",
		reserved: `False None True and as assert async await break class continue def del elif else except finally for from
			global if import in is lambda nonlocal not or pass raise return self try while with yield`,
		class: "class %s:\n    %s:\n        return %s\n",
	},
	model.Go: {
		kinds: [...]string{"int", "int64", "float64", "bool", "byte", "string"},
		zeros: [...]string{"0", "0", "0", "false", "' '", `""`},
		array: "[]%s", empty: "nil", param: "%[2]s %[1]s", method: "func %[2]s(%[3]s) %[1]s",
		reserved: `break case chan const continue default defer else fallthrough for func go goto if import init interface main
			map package range return select struct switch type var`,
		class: "package main\n\n%[2]s {\n\treturn %[3]s\n}\n",
	},
}

// HasDriver reports whether class problems can be solved in a syntax.
func HasDriver(syntax model.Syntax) bool {
	_, ok := spellings[syntax]
	return ok
}

// TypeName spells a type in a syntax that has a driver.
func TypeName(syntax model.Syntax, t model.Type) string {
	if t.Depth > 0 {
		return fmt.Sprintf(spellings[syntax].array, TypeName(syntax, t.Elem()))
	}
	return spellings[syntax].kinds[t.Kind]
}

func (s spelling) name(word string) string {
	if slices.Contains(strings.Fields(s.reserved), word) {
		return word + "_"
	}
	return word
}

// MethodName is what a solution calls the method. It ends in an underscore
// where the signature's name is reserved, as select is in Go.
func MethodName(syntax model.Syntax, sig *model.Signature) string {
	return spellings[syntax].name(sig.Method)
}

// Declaration spells a method's head in a syntax that has a driver.
func Declaration(syntax model.Syntax, sig *model.Signature) string {
	s := spellings[syntax]
	var params []string
	if syntax == model.Python {
		params = append(params, "self")
	}
	for _, p := range sig.Params {
		params = append(params, fmt.Sprintf(s.param, TypeName(syntax, p.Type), s.name(p.Name)))
	}
	return fmt.Sprintf(s.method, TypeName(syntax, sig.Returns), s.name(sig.Method), strings.Join(params, ", "))
}

// Expectation says what a solution has to define.
func Expectation(syntax model.Syntax, sig *model.Signature) string {
	if syntax == model.Go {
		return fmt.Sprintf("expected `%s` in package main", Declaration(syntax, sig))
	}
	return fmt.Sprintf("expected class %s with the public method `%s`", sig.Class, Declaration(syntax, sig))
}

var programSkeletons = map[model.Syntax]string{
	model.C:          "#include <stdio.h>\n\nint main(void) {\n    return 0;\n}\n",
	model.CPP:        "#include <bits/stdc++.h>\nusing namespace std;\n\nint main() {\n    ios::sync_with_stdio(false);\n    cin.tie(nullptr);\n    return 0;\n}\n",
	model.Go:         "package main\n\nimport (\n\t\"bufio\"\n\t\"os\"\n)\n\nvar in, out = bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)\n\nfunc main() {\n\tdefer out.Flush()\n}\n",
	model.Java:       "import java.io.*;\nimport java.util.*;\n\npublic class Main {\n    public static void main(String[] args) throws IOException {\n        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));\n    }\n}\n",
	model.Python:     "import sys\n\n\ndef main() -> None:\n    lines = sys.stdin.read().splitlines()\n\n\nmain()\n",
	model.Rust:       "use std::io::{self, Read};\n\nfn main() {\n    let mut input = String::new();\n    io::stdin().read_to_string(&mut input).unwrap();\n}\n",
	model.JavaScript: "const lines = require(\"fs\").readFileSync(0, \"utf8\").split(\"\\n\");\n",
}

// Skeleton is the start of a solution, or "" if the syntax has none. sig is nil
// for a stdin/stdout problem.
func Skeleton(syntax model.Syntax, sig *model.Signature) string {
	if sig == nil {
		return programSkeletons[syntax]
	}
	s, ok := spellings[syntax]
	if !ok {
		return ""
	}
	value := s.zeros[sig.Returns.Kind]
	if sig.Returns.Depth > 0 {
		value = strings.ReplaceAll(s.empty, "%s", TypeName(syntax, sig.Returns))
	}
	return fmt.Sprintf(s.class, sig.Class, Declaration(syntax, sig), value)
}
