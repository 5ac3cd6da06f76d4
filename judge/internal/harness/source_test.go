package harness

import "testing"

func TestCutKeepsLineNumbers(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"two blocks": {"a\n// BEGIN CUT HERE\nb\n// END CUT HERE\nc\n  //BEGIN CUT HERE\n\t// END CUT HERE", "a\n\n\n\nc\n\n\n"},
		"CRLF":       {"a\r\n// BEGIN CUT HERE\r\nb\r\n// END CUT HERE\r\nc\r\n", "a\r\n\n\n\nc\r\n"},
		"Python":     {"# BEGIN CUT HERE\nb\n# END CUT HERE\nc\n", "\n\n\nc\n"},
	} {
		if got := string(Cut([]byte(c.source))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCutNeedsBothMarkers(t *testing.T) {
	for _, source := range []string{
		"a\n// BEGIN CUT HERE\nb\n",
		"a\n// END CUT HERE\nb\n// BEGIN CUT HERE\n",
		"s = \"// BEGIN CUT HERE\";\nb\nt = \"// END CUT HERE\";\n",
	} {
		if got := string(Cut([]byte(source))); got != source {
			t.Errorf("%q became %q", source, got)
		}
	}
}

func TestOutlineJava(t *testing.T) {
	const main = " public static void main(String[] a) {} "
	for source, want := range map[string]javaOutline{
		"class A {}": {},
		"package x.y; import java.util.*; public final class A<T> {" + main + "}":                  {pkg: "x.y", public: "A", main: "A"},
		"class A { public class B {} } class C {" + main + "}":                                     {main: "C"},
		"public class A { static class B {" + main + "} }":                                         {public: "A", main: "A$B"},
		"class A { static class B {" + main + "}" + main + "}":                                     {main: "A"},
		"class A {" + main + "} public class B {" + main + "}":                                     {public: "B", main: "B"},
		"// package no;\n/* public class No { */ public enum A {}":                                 {public: "A"},
		`class A { char c = '{', q = '"'; String s = "\"{"; } public record B(int x) {}`:           {public: "B"},
		"class A { String s = \"\"\"\n \" { \"\"\"; } public interface B {}":                       {public: "B"},
		`@SuppressWarnings({"all"}) public class A { Object o = A.class; int record;` + main + "}": {public: "A", main: "A"},
	} {
		if got := outlineJava([]byte(source)); got != want {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
	}
}

func TestRenameMainTouchesOnlyNames(t *testing.T) {
	const source = "package main // main\nfunc main() { println(\"main\", remain); main() }\n"
	const want = "package main // main\nfunc mAIN() { println(\"main\", remain); mAIN() }\n"
	if got := string(renameMain([]byte(source))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMentionsWholeWords(t *testing.T) {
	source := []byte("struct Sums { int add_all(); };")
	for name, want := range map[string]bool{"Sums": true, "Sum": false, "add": false, "add_all": true} {
		if got := Mentions(source, name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
