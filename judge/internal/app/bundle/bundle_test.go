package bundle

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// bundleOf writes files to dir and bundles a.cpp, with dir/lib as the library.
func bundleOf(t *testing.T, dir string, files map[string]string, strip bool) (string, error) {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	folders := language.HeaderFolders{Any: []string{filepath.Join(dir, "lib")}}
	made, err := Make(filepath.Join(dir, "a.cpp"), Options{Folders: folders, StripComments: strip})
	if err != nil {
		return "", err
	}
	return string(made.Text), nil
}

func TestOnlyRealIncludesAreExpanded(t *testing.T) {
	const include = "#include \"h\"\n"
	for _, c := range []struct{ source, kept, stripped string }{
		{include, "H // h\n", "H\n"},
		{"\ufeff # /*\r\n*/ include \\\r\n<h> // c", "L\n", "L\n"},
		{"#include <no//such>\n", "=", "="},
		{"/*\n" + include + "*/\n", "=", ""},
		{"// \\\n" + include, "=", ""},
		{"s = u8R\"x(\n)\"\n" + include + "// \\\n)x\";\n", "=", "="},
		{"FOOR\"(\" '\"' \"/*\\\"\" 1'0/**/x // c\n" + include, "FOOR\"(\" '\"' \"/*\\\"\" 1'0/**/x // c\nH // h\n",
			"FOOR\"(\" '\"' \"/*\\\"\" 1'0 x\nH\n"},
		{"#error it's\n#define A/**/(1) \\\n\nx\n", "=", "#error it's\n#define A (1)\nx\n"},
		{"#define A \\", "#define A \\\n\n", "#define A\n"},
		{"#if __has_include(<h>) && __has_include(<x>)\n#endif\n", "#if 1 && __has_include(<x>)\n#endif\n", "kept"},
		{"#ifndef A\n#define A\nx\n#else\n#endif\n#include \"a.cpp\"\n", "#ifndef A\n#define A\nx\n#else\n#endif\n#include __FILE__\n", "kept"},
	} {
		same := strings.NewReplacer("kept", c.kept)
		for strip, want := range map[bool]string{false: c.kept, true: same.Replace(c.stripped)} {
			if want == "=" {
				want = c.source
			}
			got, err := bundleOf(t, t.TempDir(), map[string]string{"a.cpp": c.source, "h": "H // h", "lib/h": "L\n"}, strip)
			if err != nil || got != want {
				t.Errorf("%q, stripped %v, became %q (%v), want %q", c.source, strip, got, err, want)
			}
		}
	}
}

func TestAHeaderIsRepeatedOnlyWhereItMayBeMissing(t *testing.T) {
	const include = "#include \"h\"\n"
	for _, header := range []string{"#pragma once\nbody\n", "// c\n#if !defined(G)\n#define G 1\nbody\n#endif\n"} {
		for source, want := range map[string]int{
			include + include + "#if A\n" + include + "#endif\n":                   1,
			"#include \"outer\"\n" + include:                                       1,
			"#if A\n" + include + include + "#else\n" + include + "#endif\n":       2,
			"#if A\n" + include + "#endif\n" + include + "#include \"./lib/../h\"": 2,
		} {
			files := map[string]string{"a.cpp": source, "h": header, "lib/x": "", "outer": "#ifndef O\n#define O\n" + include + "#endif\n"}
			got, err := bundleOf(t, t.TempDir(), files, false)
			if err != nil || strings.Count(got, "body") != want {
				t.Errorf("%q became %q (%v), want %d bodies", source, got, err, want)
			}
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for header, want := range map[string]string{
		"\n/* open":        "h:2: a comment or a raw string",
		"R\"(":             "h:1: a comment or a raw string",
		"x \\\ny\n#endif":  "h:3: this #endif has no #if",
		"#if A\n":          "h:1: this conditional has no #endif",
		"#include \"h\"\n": "h:1: this header includes itself",
	} {
		_, err := bundleOf(t, t.TempDir(), map[string]string{"a.cpp": "#include \"h\"\n", "h": header}, false)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", header, err, want)
		}
	}
}

// randomBody includes the headers from first on, under random conditions, and meddles with their guards.
func randomBody(r *rand.Rand, project, first, headers, depth int) string {
	var body strings.Builder
	for range 1 + r.IntN(4) {
		switch choice := r.IntN(10); {
		case choice < 5 && first < headers:
			fmt.Fprintf(&body, "#include \"h%d\"\n", first+r.IntN(headers-first))
		case choice < 7 && depth < 2:
			fmt.Fprintf(&body, "#ifdef %c\n%s#else\n%s#endif\n", 'A'+r.IntN(2),
				randomBody(r, project, first, headers, depth+1), randomBody(r, project, first, headers, depth+1))
		case choice == 7:
			fmt.Fprintf(&body, "#%s G%d_%d\n", []string{"define", "undef"}[r.IntN(2)], project, r.IntN(headers))
		default:
			fmt.Fprintf(&body, "word%d /* c */\n", r.Uint32())
		}
	}
	return body.String()
}

// The compiler's own preprocessor must find the same words in a source and in its bundle, whatever macros are defined.
func TestBundlesPreprocessAsTheirSourcesDo(t *testing.T) {
	judgetest.Needs(t, "gcc")
	const projects, headers = 200, 5
	r := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{}
	for project := range projects {
		files["a.cpp"] += fmt.Sprintf("#include \"%d/main\"\n", project)
		files[fmt.Sprintf("%d/main", project)] = randomBody(r, project, 0, headers, 0) + randomBody(r, project, 0, headers, 0)
		for i := range headers {
			body := fmt.Sprintf("header%d_%d\n%s", project, i, randomBody(r, project, i+1, headers, 1))
			guarded := fmt.Sprintf("#ifndef G%d_%d\n#define G%[1]d_%[2]d\n%s#endif\n", project, r.IntN(headers), body)
			forms := []string{body, guarded, guarded, "#pragma once\n" + body, "#pragma once\n" + guarded, "#if A\n#pragma once\n#endif\n" + body}
			files[fmt.Sprintf("%d/h%d", project, i)] = forms[r.IntN(len(forms))]
		}
	}
	dir := t.TempDir()
	bundled, err := bundleOf(t, dir, files, true)
	if err != nil {
		t.Fatal(err)
	}
	words := func(stdin string, args ...string) []string {
		command := exec.Command("gcc", append([]string{"-E", "-P", "-x", "c"}, args...)...)
		command.Stdin = strings.NewReader(stdin)
		out, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	for _, macros := range [][2]string{{"-UA", "-UB"}, {"-DA", "-UB"}, {"-UA", "-DB"}, {"-DA", "-DB"}} {
		want := words("", macros[0], macros[1], filepath.Join(dir, "a.cpp"))
		if got := words(bundled, macros[0], macros[1], "-"); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("with %v the bundle has %d words and the source %d, or they differ", macros, len(got), len(want))
		}
	}
}
