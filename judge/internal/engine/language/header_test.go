package language

import "testing"

func TestOnlyCommentsMayPrecedeAPrecompiledHeader(t *testing.T) {
	for before, want := range map[string]bool{
		"":                                 true,
		"// by me\r\n\n/* a ** b **/ //\n": true,
		"#define _GLIBCXX_DEBUG\n":         false,
		"#pragma GCC optimize(\"O3\")\n":   false,
		"/* a */ int x; /* b */\n":         false,
		"// goes on \\\n":                  false,
		"/*\n":                             false,
	} {
		if got := firstInclude([]byte(before+"#include<bits/stdc++.h>\n")) == standardHeader; got != want {
			t.Errorf("after %q: got %v, want %v", before, got, want)
		}
	}
}
