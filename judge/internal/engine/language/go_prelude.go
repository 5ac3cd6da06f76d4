package language

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

// goPackages are those that a solution may use without importing them.
const goPackages = `bufio bytes cmp container/heap container/list container/ring errors fmt index/suffixarray maps math math/big
	math/bits math/cmplx math/rand os reflect regexp runtime runtime/debug slices sort strconv strings sync time unicode unicode/utf8 unsafe`

var goPrelude = Prelude{
	Comment: "//",
	Skipped: goSkipped,
	Types: map[string]string{
		"ListNode": "type ListNode struct {\n\tVal  int\n\tNext *ListNode\n}\n",
		"TreeNode": "type TreeNode struct {\n\tVal   int\n\tLeft  *TreeNode\n\tRight *TreeNode\n}\n",
	},
	join: joinGoPrelude,
}

func joinGoPrelude(s *Support, j Joined, types string) Unit {
	const clause = "package main\n"
	j.Solution = replaceInCode(j.Solution, goSkipped, `\bpackage[ \t]+\w+;?`, func(found string, _ int) string { return blank(found) })
	j.Prefix = clause
	for _, missing := range missingGoImports(clause + j.Solution) {
		j.Prefix += fmt.Sprintf("import %q\n", missing)
	}
	u := s.Join(j)
	if types != "" {
		u.addSource("gavel_prelude.go", []byte(clause+types))
	}
	return u
}

// missingGoImports lists the packages that a source uses but does not import. Go refuses an import that is not used.
func missingGoImports(source string) (missing []string) {
	// The compiler reports any error in the syntax.
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, 0)
	// The parser's own resolution is enough for one file, and needs no types.
	undeclared := file.Unresolved
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && !used[name.Name] && slices.Contains(undeclared, name) {
				used[name.Name] = true
			}
		}
	}
	for _, imported := range file.Imports {
		name := path.Base(strings.TrimSuffix(strings.Trim(imported.Path.Value, "\"`"), "/v2"))
		if imported.Name != nil {
			name = imported.Name.Name
		}
		delete(used, name)
	}
	for known := range strings.FieldsSeq(goPackages) {
		if used[path.Base(known)] {
			missing = append(missing, known)
		}
	}
	return missing
}
