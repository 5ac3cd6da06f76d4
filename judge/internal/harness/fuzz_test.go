package harness

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/model"
)

// FuzzSignature checks that what is accepted can be named in a driver, and
// means the same when written out in C++ and in Java.
func FuzzSignature(f *testing.F) {
	for _, declaration := range []string{
		"int f()", "long long f(void)", "public String[] f(int[][] a, char b[]);", "double f(const std::vector<vector<bool>>& a, string)",
		"int f(int a, int a)", "float f(", "int f(int, int arg0)",
	} {
		f.Add(declaration)
	}
	f.Fuzz(func(t *testing.T, declaration string) {
		sig, err := ParseSignature("C", declaration)
		if err != nil {
			return
		}
		for _, syntax := range []model.Syntax{model.CPP, model.Java} {
			var params []string
			for _, p := range sig.Params {
				if !IsIdentifier(p.Name) || p.Type.Depth > maxDepth {
					t.Fatalf("got the parameter %+v", p)
				}
				params = append(params, TypeName(syntax, p.Type)+" "+p.Name)
			}
			written := fmt.Sprintf("%s %s(%s)", TypeName(syntax, sig.Returns), sig.Method, strings.Join(params, ", "))
			if again, err := ParseSignature("C", written); err != nil || !reflect.DeepEqual(again, sig) {
				t.Fatalf("%+v, written as %s, reads back as %+v, %v", sig, written, again, err)
			}
		}
	})
}

// wireLength measures the value at the start of wire, or gives -1 if it ends early.
func wireLength(wire []byte, of model.Type) int {
	if len(wire) < 8 {
		return -1
	}
	length, count := 8, int64(0)
	for _, b := range wire[:8] {
		count = count<<8 | int64(b)
	}
	switch {
	case of.Depth > 0:
		for range count {
			item := wireLength(wire[length:], of.Elem())
			if item < 0 {
				return -1
			}
			length += item
		}
	case of.Kind == model.String && count > int64(len(wire)-8):
		return -1
	case of.Kind == model.String:
		length += int(max(0, count))
	}
	return length
}

// FuzzDecoder checks that a solution's bytes are read to the value's end and no
// further, that an early end is noticed, and that what is shown stays short.
func FuzzDecoder(f *testing.F) {
	f.Add(append(appendWord(appendWord(nil, 1), 2), "\xffa"...), uint8(model.String), uint8(1))
	f.Add(appendWord(nil, 1<<62), uint8(model.String), uint8(0))
	f.Add(appendWord(appendWord(nil, 1<<62), -1), uint8(model.Int), uint8(2))
	f.Add(appendWord(nil, -1), uint8(model.Double), uint8(0))
	f.Add([]byte{0, 0, 1}, uint8(model.Char), uint8(0))
	f.Fuzz(func(t *testing.T, wire []byte, kind, depth uint8) {
		of := model.Type{Kind: model.Kind(kind) % (model.String + 1), Depth: int(depth) % 4}
		length := wireLength(wire, of)
		const next = 0x0102030405060708
		if length >= 0 {
			wire = appendWord(wire[:length:length], next)
		}
		d := NewDecoder(bytes.NewReader(wire))
		shown := Format(of, d)
		if (d.Err() != nil) != (length < 0) || length >= 0 && d.Int() != next {
			t.Fatalf("a value of %d bytes gives %s, %v", length, shown, d.Err())
		}
		if !utf8.ValidString(shown) || len(shown) > 6*formatLimit {
			t.Fatalf("it is shown as %q", shown)
		}
	})
}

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

// FuzzCut checks that lines keep their numbers, and are kept or blanked whole.
func FuzzCut(f *testing.F) {
	for _, source := range []string{
		"a\n// BEGIN CUT HERE\nb\n// END CUT HERE\nc", "# BEGIN CUT HERE\r\n# END CUT HERE", "// END CUT HERE\n// BEGIN CUT HERE\na\n", `s = "BEGIN CUT HERE"`,
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		cut := string(Cut([]byte(source)))
		before, after := strings.Split(strings.TrimSuffix(source, "\n"), "\n"), strings.Split(strings.TrimSuffix(cut, "\n"), "\n")
		if len(before) != len(after) || string(Cut([]byte(cut))) != cut {
			t.Fatalf("got %q", cut)
		}
		first, last := strings.Index(source, "BEGIN CUT HERE"), strings.LastIndex(source, "END CUT HERE")
		at := 0
		for i, line := range before {
			between := first >= 0 && at+len(line) > first && at <= last
			if after[i] != line && (after[i] != "" || !between) {
				t.Fatalf("line %d, %q, became %q", i+1, line, after[i])
			}
			at += len(line) + 1
		}
		if !strings.Contains(source, "CUT HERE") {
			wrapped := "a\n// BEGIN CUT HERE\n" + source + "\n// END CUT HERE\nb"
			if got := string(Cut([]byte(wrapped))); got != "a"+strings.Repeat("\n", strings.Count(wrapped, "\n"))+"b" {
				t.Fatalf("%q became %q", wrapped, got)
			}
		}
	})
}
