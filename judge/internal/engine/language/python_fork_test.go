package language

import (
	"strings"
	"testing"
)

func TestOpeningImports(t *testing.T) {
	for source, want := range map[string]string{
		"#!/usr/bin/python3\n\"\"\"A \"note\" here.\n\"\"\"\n\nimport a as x, b.c # d\r\nfrom e import *\n": "a b.c e",
		"from a import (\n  x,\n  y)\nimport b; import c\n":                                                 "a b c",
		"import a; setup()\nimport b\n":                                                                     "a",
		"import a\nsetup()\nimport b\n":                                                                     "a",
		"\"\"\"\nimport a\n\"\"\"\n":                                                                        "",
		"if False:\n    import a\n":                                                                         "",
		"important = 1\n":                                                                                   "",
	} {
		if got := strings.Join(openingImports(source), " "); got != want {
			t.Errorf("%q imports %q first, want %q", source, got, want)
		}
	}
}
