package language

import (
	"fmt"
	"strings"
	"testing"
)

// FuzzOutlineJava checks that no comment or literal changes an outline, and
// that no source can put a path into the name of its file.
func FuzzOutlineJava(f *testing.F) {
	for _, s := range []string{"", "public class B {", `"`, `\`, "*/ }", "'", `"""`, "package x; void main(", "public class ../a {}"} {
		f.Add(s)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace
	f.Fuzz(func(t *testing.T, s string) {
		if o := outlineJava([]byte(s)); strings.ContainsAny(o.pkg+o.public+o.main, "/\\ \x00") {
			t.Fatalf("got %+v", o)
		}
		source := fmt.Sprintf("// %[1]s\npackage p; /* %[2]s */ class H { char c = '\"'; String s = \"%[1]s\"; }\n"+
			"public class A { String t = \"\"\"\n%[1]s\"\"\"; static class B { public static void main(String[] a) {} } }",
			quote(s), strings.ReplaceAll(s, "*/", "* /"))
		if o := outlineJava([]byte(source)); o.pkg != "p" || o.public != "A" || o.main != "A$B" {
			t.Fatalf("got %+v for\n%s", o, source)
		}
	})
}
