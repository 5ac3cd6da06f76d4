package judge_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// maxColumns bounds the length of a line. A tab counts as one column.
const maxColumns = 140

func TestCodeIsPlain(t *testing.T) {
	module := os.DirFS("..")
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || name == "solutions" || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if entry.IsDir() || path.Ext(name) != ".go" {
			return nil
		}
		source, err := fs.ReadFile(module, name)
		if err != nil {
			return err
		}
		for _, line := range longLines(string(source)) {
			t.Errorf("%s:%d: the line is over %d columns; break it", name, line, maxColumns)
		}
		for _, line := range hiddenAssignments(t, name, string(source)) {
			t.Errorf("%s:%d: the condition does not use the assignment; give that a line of its own", name, line)
		}
		for number, line := range strings.Split(string(source), "\n") {
			isCondition := !strings.HasPrefix(line, "//go:build") && !strings.HasSuffix(name, "_test.go")
			if isCondition && strings.Contains(line, " && ") && strings.Contains(line, " || ") {
				t.Errorf("%s:%d: the line mixes the two logical operators; name its parts", name, number+1)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStyleChecksFindWhatTheyShould(t *testing.T) {
	for statement, want := range map[string]int{
		"if a = f(); b {}":                1,
		"if a.x = f(); a.y {}":            1,
		"if a = f(); b.a {}":              1,
		"if a++; b {}":                    1,
		"if a += 2; b {}":                 1,
		"if c {} else if a = f(); b {}":   1,
		"switch a = f(); b {}":            1,
		"switch a = f(); { case b: a() }": 1,
		"if a, err = f(); err != nil {}":  0,
		"if a[i]++; a[i] > 1 {}":          0,
		"if a.x = f(); a.x.y {}":          0,
		"if *a = f(); *a > 0 {}":          0,
		"switch a = f(); { case a: }":     0,
		"switch a = f(); a.(type) {}":     0,
		"if a := f(); b {}":               0,
	} {
		if got := hiddenAssignments(t, "a.go", "package a; func _() { "+statement+" }"); len(got) != want {
			t.Errorf("%s: found %d, want %d", statement, len(got), want)
		}
	}
	full := "\t" + strings.Repeat("é", maxColumns-1)
	if got := longLines(full + "\n" + full + "x\n"); !slices.Equal(got, []int{2}) {
		t.Errorf("the long lines are %v, want only line 2", got)
	}
}

// longLines returns the numbers of the lines that are over maxColumns.
func longLines(source string) []int {
	var numbers []int
	for i, line := range strings.Split(source, "\n") {
		if utf8.RuneCountInString(line) > maxColumns {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// hiddenAssignments returns the lines on which an if or a switch begins by assigning only to things that it does not test.
func hiddenAssignments(t *testing.T, name, source string) []int {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var numbers []int
	for node := range ast.Preorder(file) {
		init, conditions := initAndConditions(node)
		targets := assignedBy(init)
		tested := slices.ContainsFunc(conditions, func(condition ast.Node) bool { return mentions(condition, targets) })
		if len(targets) > 0 && !tested {
			numbers = append(numbers, positions.Position(init.Pos()).Line)
		}
	}
	return numbers
}

// initAndConditions splits the head of an if or a switch. The conditions of a switch include its cases.
func initAndConditions(node ast.Node) (init ast.Stmt, conditions []ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init, []ast.Node{node.Cond}
	case *ast.TypeSwitchStmt:
		return node.Init, []ast.Node{node.Assign}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			conditions = append(conditions, node.Tag)
		}
		for _, clause := range node.Body.List {
			for _, condition := range clause.(*ast.CaseClause).List {
				conditions = append(conditions, condition)
			}
		}
		return node.Init, conditions
	}
	return nil, nil
}

// assignedBy returns the text of what a statement assigns to. A declaration with := does not count.
func assignedBy(statement ast.Stmt) []string {
	var targets []string
	switch statement := statement.(type) {
	case *ast.IncDecStmt:
		targets = append(targets, types.ExprString(statement.X))
	case *ast.AssignStmt:
		if statement.Tok != token.DEFINE {
			for _, target := range statement.Lhs {
				targets = append(targets, types.ExprString(target))
			}
		}
	}
	return targets
}

// mentions reports whether the text of an expression inside node is one of targets.
func mentions(node ast.Node, targets []string) bool {
	found := false
	ast.Inspect(node, func(part ast.Node) bool {
		if expression, ok := part.(ast.Expr); ok && slices.Contains(targets, types.ExprString(expression)) {
			found = true
		}
		// The name after a dot is a field's, even if a variable has the same name.
		if selector, ok := part.(*ast.SelectorExpr); ok {
			found = found || mentions(selector.X, targets)
			return false
		}
		return !found
	})
	return found
}
