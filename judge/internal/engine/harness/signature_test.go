package harness

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/model"
)

func parse(t *testing.T, declaration string) *model.Signature {
	t.Helper()
	sig, err := ParseSignature("Task", declaration)
	if err != nil {
		t.Fatalf("%s: %v", declaration, err)
	}
	return sig
}

func TestSignatureSpellings(t *testing.T) {
	for written, want := range map[string]string{
		"int f()":     "int f()",
		"int f(void)": "int f()",
		"vector <string> f(vector < vector<int>> a)":                "vector<string> f(vector<vector<int>> a)",
		"std::string f(const std::vector<std::string> &a) const;":   "string f(vector<string> a)",
		"long long int f(long a, int64_t b, long int c, int32_t d)": "long long f(long long a, long long b, long long c, int d)",
		"public static String[] f(final boolean a, long[][] b)":     "vector<string> f(bool a, vector<vector<long long>> b)",
		"double f(char a[], int[] b[])":                             "double f(vector<char> a, vector<vector<int>> b)",
		"bool f(int, String[])":                                     "bool f(int arg0, vector<string> arg1)",
		"int\u00a0f(\n\tint\u00a0a_1\n)":                            "int f(int a_1)",
	} {
		if got := Notation.Declaration(parse(t, written)); got != want {
			t.Errorf("%q is read as %q, want %q", written, got, want)
		}
	}
}

func TestSignatureErrors(t *testing.T) {
	for written, want := range map[string]string{
		"":                          "expected a type, found the end",
		"int (int a)":               `expected the method's name, found "("`,
		"int 2f()":                  `expected the method's name, found "2f"`,
		"int f":                     `expected "(", found the end`,
		"int f(int a":               `expected "," or ")", found the end`,
		"int f(int a int b)":        `expected "," or ")", found "int"`,
		"int f(int a,)":             `expected a type, found ")"`,
		"int f() { return":          `expected nothing more, found "return"`,
		"vector<int f()":            `expected ">", found "f"`,
		"int f(int a[3])":           `expected "]", found "3"`,
		"void f()":                  "has to change an argument",
		"int f(set<int> a)":         `"set" is not a type that can be passed`,
		"long double f()":           "use double",
		"int f(int a, char a)":      `two parameters are called "a"`,
		"int[][][][][][][][][] f()": "8 deep at most",
	} {
		if _, err := ParseSignature("Task", written); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", written, err, want)
		}
	}
}
