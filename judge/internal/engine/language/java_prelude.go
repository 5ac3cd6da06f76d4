package language

import "strings"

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
