package language

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Other packages may hash a language's syntax, but must not choose by it or by the name of a built-in language.
func TestNoOtherPackageAsksWhichLanguageItHas(t *testing.T) {
	var names []string
	for _, l := range Builtin() {
		names = append(names, strconv.Quote(l.Name))
	}
	selects := func(e ast.Expr, field string) bool {
		selector, ok := e.(*ast.SelectorExpr)
		return ok && selector.Sel.Name == field
	}
	asks := func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			literal, ok := n.Y.(*ast.BasicLit)
			byName := ok && selects(n.X, "Name") && slices.Contains(names, literal.Value)
			return byName || selects(n.X, "Syntax") || selects(n.Y, "Syntax")
		case *ast.SwitchStmt:
			return selects(n.Tag, "Syntax")
		case *ast.IndexExpr:
			return selects(n.Index, "Syntax")
		case *ast.SelectorExpr:
			pkg, ok := n.X.(*ast.Ident)
			return ok && pkg.Name == "model" && n.Sel.Name == "Syntax"
		}
		return false
	}
	files := token.NewFileSet()
	err := filepath.WalkDir("../../..", func(name string, _ fs.DirEntry, err error) error {
		if name == "../../../internal/engine/language" || filepath.Base(name) == "testdata" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if asks(node) {
				t.Errorf("%s asks which language it has; add a hook to Support", files.Position(node.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
