package language

import "testing"

func TestTheUsualJavaMainIsPreferred(t *testing.T) {
	for source, want := range map[string]string{
		"class Solver{ void main(){} } class Main{ public static void main(String[] a){} }":           "Main",
		"class Helper{ static void main(){} } class B{ static public void main(final String a[]){} }": "B",
		"class B{ static void main(java.lang.String... a){} } public class P{ void main(){} }":        "B",
		"class A{ static void main(String s){} } class B{ void main(){} }":                            "B",
		"class A{ static void main(String[] a, int n){} } class B{ static void main(String...a){} }":  "B",
		"class A{ static int n; void main(String[] a){} } class B{ static void main(String[] a){} }":  "B",
		"class A{ void main(){} static class B{ static void main(String[] a){} } }":                   "A$B",
		"class A{ static void main(String[] a){} } public class P{ static void main(String[] a){} }":  "P",
	} {
		if got := javaMain([]byte(source), "file"); got != want {
			t.Errorf("%s starts from %q, want %q", source, got, want)
		}
	}
}
