package language

import "testing"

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
