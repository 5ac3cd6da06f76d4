package language

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var (
	//go:embed drivers/driver.java.in
	javaDriverTemplate string
	//go:embed drivers/list.java.in
	javaListMethods string
	//go:embed drivers/tree.java.in
	javaTreeMethods string
)

func addJavaDriver(_ *Class, u *Unit, sig *model.Signature) {
	o := outlineJava(u.Files[u.Own])
	u.Main = o.qualified(DriverMark)
	u.addSource(DriverMark+".java", javaDriver(o.packageLine(), sig))
}

func (o javaOutline) packageLine() string {
	if o.pkg == "" {
		return ""
	}
	return "package " + o.pkg + ";"
}

func javaDriver(packageLine string, sig *model.Signature) []byte {
	var methods, reads strings.Builder
	constants := strings.NewReplacer(
		"$CYCLE", strconv.Quote(harness.Cycle), "$HUGE_TREE", strconv.Quote(harness.HugeTree), "$MAX_NODES", strconv.Itoa(harness.MaxTreeNodes),
	)
	if sig.Uses(model.ListNode) {
		constants.WriteString(&methods, javaListMethods)
	}
	if sig.Uses(model.TreeNode) {
		constants.WriteString(&methods, javaTreeMethods)
	}
	written := map[string]bool{}
	for _, t := range sig.Types() {
		for ; t.Depth > 0 && !written[javaGetter(t)]; t = t.Elem() {
			written[javaGetter(t)] = true
			methods.WriteString(javaArrayMethods(t))
		}
	}
	for i, p := range sig.Params {
		fmt.Fprintf(&reads, "%s a%d = %s();\n", javaType(p.Type), i, javaGetter(p.Type))
	}
	args := mapParams(sig, func(i int, _ model.Type) string { return fmt.Sprintf("a%d", i) })
	call := fmt.Sprintf("new %s().%s(%s);", sig.Class, javaSpelling.Name(sig.Method), args)
	result := javaType(sig.Returns) + " result = "
	if sig.Void {
		call = fmt.Sprintf("%s %sa%d;", call, result, sig.Changed())
	} else {
		call = result + call
	}
	return []byte(strings.NewReplacer(
		"$PACKAGE", packageLine, "$METHODS", methods.String(), "$READS", reads.String(), "$CALL", call, "$PUT", javaPutter(sig.Returns),
	).Replace(javaDriverTemplate))
}

// javaType names the library's classes in full, since the contestant may well have one called String.
func javaType(t model.Type) string {
	name := text.Pattern(`\b(String|Integer|Long|Double|Boolean|Character)\b`).ReplaceAllString(javaSpelling.TypeName(t), "java.lang.$1")
	return strings.ReplaceAll(name, "List<", "java.util.List<")
}

// javaGetter names the driver's method that reads a type.
func javaGetter(t model.Type) string {
	if t.Depth == 0 {
		return "get" + scalarNames[t.Scalar] + "0"
	}
	return fmt.Sprintf("get%s%d_%d", scalarNames[t.Scalar], t.Depth, t.Lists)
}

// javaPutter names the driver's method that writes a type. Lists of different things could not be overloads of one.
func javaPutter(t model.Type) string {
	switch {
	case t.Depth > 0:
		return "put" + strings.TrimPrefix(javaGetter(t), "get")
	case t.Scalar == model.Letter:
		return "putLetter"
	}
	return "put"
}

// javaArrayMethods writes the methods that read and write an array or a List.
func javaArrayMethods(t model.Type) string {
	const (
		array = "static $TYPE $GET() { $TYPE a = new $SIZED; for (int i = 0; i < a.length; i++) a[i] = $GET_ITEM(); return a; }\n" +
			"static void $PUT($TYPE a) { if (isNull(a)) return; put(a.length); for ($ITEM v : a) $PUT_ITEM(v); }\n"
		list = "static $TYPE $GET() { $TYPE a = new java.util.ArrayList<>(); " +
			"for (int n = getInt0(); n > 0; n--) a.add($GET_ITEM()); return a; }\n" +
			"static void $PUT($TYPE a) { if (isNull(a)) return; put(a.size()); for ($ITEM v : a) $GUARD $PUT_ITEM(v); }\n"
	)
	template := array
	item := javaType(t.Elem())
	if t.IsList() {
		template = list
		item = strings.TrimSuffix(strings.TrimPrefix(javaType(t), "java.util.List<"), ">")
	}
	guard := "if (!isNull(v))"
	if t.Elem().IsNode() {
		guard = "" // null is the empty list or tree
	}
	// An array can be made only of a type without parameters.
	erased := text.Pattern(`<.*>`).ReplaceAllString(javaType(t), "")
	return strings.NewReplacer(
		"$TYPE", javaType(t), "$ITEM", item, "$GUARD", guard, "$SIZED", strings.Replace(erased, "[]", "[getInt0()]", 1),
		"$GET_ITEM", javaGetter(t.Elem()), "$PUT_ITEM", javaPutter(t.Elem()), "$GET", javaGetter(t), "$PUT", javaPutter(t),
	).Replace(template)
}

const javaImports = "import java.io.*; import java.math.*; import java.util.*; import java.util.concurrent.*; " +
	"import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.regex.*; import java.util.stream.*;\n"

var javaPrelude = Prelude{
	Comment: "//",
	Skipped: javaSkipped,
	Types: map[string]string{
		"ListNode": `class ListNode {
    int val;
    ListNode next;
    ListNode() {}
    ListNode(int val) { this(val, null); }
    ListNode(int val, ListNode next) { this.val = val; this.next = next; }
}
`,
		"TreeNode": `class TreeNode {
    int val;
    TreeNode left, right;
    TreeNode() {}
    TreeNode(int val) { this(val, null, null); }
    TreeNode(int val, TreeNode left, TreeNode right) { this.val = val; this.left = left; this.right = right; }
}
`,
		// The site has this from JavaFX, which is no part of the JDK.
		"Pair": `class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> {
    Pair(K key, V value) { super(key, value); }
    public int hashCode() { return java.util.Objects.hash(getKey(), getValue()); }
}
`,
	},
	join: joinJavaPrelude,
}

func joinJavaPrelude(s *Support, j Joined, types string) Unit {
	// The package moves to before the imports. The site's definitions of nodes are public, which only one class of a file can be.
	const unwanted = `\bpackage\s+[\w.]+\s*;|\bimport\s+javafx\.util\.(?:Pair|\*)\s*;|\bpublic\s+class\s+(?:List|Tree)Node\b`
	packageLine := outlineJava([]byte(j.Solution)).packageLine()
	j.Prefix = packageLine + javaImports
	j.Solution = replaceInCode(j.Solution, javaSkipped, unwanted, func(found string, _ int) string {
		if rest, isClass := strings.CutPrefix(found, "public"); isClass {
			return blank("public") + rest
		}
		return blank(found)
	})
	u := s.Join(j)
	if types != "" {
		u.addSource("gavel_prelude.java", []byte(packageLine+types))
	}
	return u
}
