package language

import "testing"

func TestUnicodeEscapesAreReadFirst(t *testing.T) {
	const main = " { public static void main(String[] a) {} }"
	for source, want := range map[string]string{
		`// note \u000d public class Hid` + main:                   "Hid",
		`public class \u0041b` + main:                              "Ab",
		"// \\\\u000a public class No {}\npublic class Yes" + main: "Yes",
	} {
		if u := javaUnit([]byte(source)); u.Main != want || u.Own != want+".java" {
			t.Errorf("%s starts at %s, in %s", source, u.Main, u.Own)
		}
	}
}
