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
		"def f(self, a: List[Optional['TreeNode']]) -> None:", "func f(a, b []*ListNode) (n int64) {", "List<int[]> f(List<Long>[] a)",
	} {
		f.Add(declaration)
	}
	f.Fuzz(func(t *testing.T, declaration string) {
		sig, err := ParseSignature("C", declaration)
		if err != nil {
			return
		}
		java := Spelling{Scalars: [model.ScalarCount]string{"int", "long", "double", "boolean", "char", "String", "ListNode", "TreeNode"}}
		java.Array = "%s[]"
		// These marks belong to one language's spelling.
		sig.Returns = model.Type{Scalar: sig.Returns.Scalar, Depth: sig.Returns.Depth}
		sig.Void = false
		for i, p := range sig.Params {
			sig.Params[i].Type = model.Type{Scalar: p.Type.Scalar, Depth: p.Type.Depth}
		}
		for _, spelling := range []Spelling{Notation, java} {
			var params []string
			for _, p := range sig.Params {
				if !IsIdentifier(p.Name) || p.Type.Depth > maxDepth {
					t.Fatalf("got the parameter %+v", p)
				}
				params = append(params, spelling.TypeName(p.Type)+" "+p.Name)
			}
			written := fmt.Sprintf("%s %s(%s)", spelling.TypeName(sig.Returns), sig.Method, strings.Join(params, ", "))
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
	length := 8
	count := int64(0)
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
	case of.Scalar == model.String && count > int64(len(wire)-8):
		return -1
	case of.Scalar == model.String:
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
		of := model.Type{Scalar: model.Scalar(kind) % (model.String + 1), Depth: int(depth) % 4}
		length := wireLength(wire, of)
		const next = 0x0102030405060708
		if length >= 0 {
			wire = appendWord(wire[:length:length], next)
		}
		d := NewDecoder(bytes.NewReader(wire))
		shown := Format(of, d)
		failsWrongly := (d.Err() != nil) != (length < 0)
		endsWrongly := length >= 0 && d.Int() != next
		if failsWrongly || endsWrongly {
			t.Fatalf("a value of %d bytes gives %s, %v", length, shown, d.Err())
		}
		if !utf8.ValidString(shown) || len(shown) > 6*formatLimit {
			t.Fatalf("it is shown as %q", shown)
		}
	})
}
