package text

import (
	"os/exec"
	"strings"
	"testing"
)

func testFunc(t *testing.T, f func(string) string, cases map[string]string) {
	t.Helper()
	for s, want := range cases {
		if got := f(s); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestDecode(t *testing.T) {
	testFunc(t, func(s string) string {
		decoded, err := Decode([]byte(s))
		if err != nil {
			return err.Error()
		}
		return string(decoded)
	}, map[string]string{
		"": "", " 1\r\n\xff\x00": " 1\r\n\xff\x00", "\ufeff": "", "\x00\x00\x00\x00": "\x00\x00\x00\x00",
		"\ufeff" + strings.Repeat("x", 99):          strings.Repeat("x", 99),
		"\xff\xfe" + strings.Repeat("\xe9\x00", 99): strings.Repeat("é", 99),
		"\xfe\xff\x001\x00\n":                       "1\n",
		"1\x00\n\x00":                               errUnmarkedUTF16.Error(),
		"\x001\x00\n":                               errUnmarkedUTF16.Error(),
		"\xff\xfe\x00\x001\x00\x00\x00":             errUTF32.Error(),
	})
}

func TestInert(t *testing.T) {
	cases := map[string]string{
		"é 漢 std::vector ## [": "é 漢 std::vector ## [",
		"\x1b[2J\r\n\x00\x7f":  `\x1b[2J\r\n\x00\x7f`,
		"\xff\u009b\u202e":     `\xff\u009b\u202e`,
		"::error::x":           `\x3a:error::x`,
		"\t::error::x":         `    \x3a:error::x`,
		"a ##[error] ##vso[x]": `a \x23#[error] \x23#vso[x]`,
		"###[error]":           `#\x23#[error]`,
	}
	testFunc(t, Inert, cases)
	testFunc(t, func(s string) string { return Inert(Inert(s)) }, cases)
	testFunc(t, InertLines, map[string]string{"a\r\n::error::x": "a\\r\n\\x3a:error::x"})
	testFunc(t, Valid, map[string]string{"é\x00\ufffd": "é\x00\ufffd", "\ufffd\xc3": "\ufffd\\xc3"})
}

func TestShortening(t *testing.T) {
	testFunc(t, func(s string) string { return Clip(s, 4) }, map[string]string{"abcd": "abcd", "abcde": "abcd…", "abcé": "abc…"})
	testFunc(t, func(s string) string {
		return Fit(s, 4)
	}, map[string]string{"漢字": "漢字", "abcde": "abc…", "漢字a": "漢…", "abce\u0301": "abce\u0301"})
	testFunc(t, func(s string) string { return Pad(s, 4) }, map[string]string{"漢": "漢  ", "abcde": "abcde"})
}

func TestSuggest(t *testing.T) {
	testFunc(t, func(s string) string { return Suggest(s, []string{"time", "memory", "RE"}) }, map[string]string{
		"tiem": `did you mean "time"?`, "MEMORY": `did you mean "memory"?`, "time_limit": `did you mean "time"?`,
		"re": `did you mean "RE"?`, "JE": "use one of: time, memory, RE", "": "use one of: time, memory, RE",
	})
}

func TestShellWordSurvivesAShell(t *testing.T) {
	testFunc(t, ShellWord, map[string]string{"a/b.cpp": "a/b.cpp", "a b": "'a b'", "": "''"})
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	for _, word := range []string{"it's", `"$HOME" \ !`, "*", "~", "a;b", "é\n\tf", "\xff1", "\x1b[0m", "::error::", "##[x]"} {
		quoted := ShellWord(word)
		if got, err := exec.Command("bash", "-c", "printf %s "+quoted).Output(); string(got) != word || err != nil {
			t.Errorf("%q as %s came back as %q, %v", word, quoted, got, err)
		}
		if command := "echo " + quoted; Inert(command) != command {
			t.Errorf("%s would be changed when shown", quoted)
		}
	}
}
