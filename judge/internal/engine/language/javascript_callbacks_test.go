package language

import (
	"regexp"
	"strings"
	"testing"
)

func TestCallbacksThatCheckAreMarked(t *testing.T) {
	t.Parallel()
	mark := regexp.MustCompile(` __gavel_ran__\(\d\) \? 0 : |__gavel_ran__\(\d\);`)
	// Each has @ where a mark belongs.
	for _, want := range []string{
		"later(2, r => @assert.equal(r, 4), e => assert.fail(e), e => assert(false, e), e => assert.ifError(e))",
		"later(function done(r) {@ if (r) { assert(r) } }, x => x * 2)\nassert(1)",
		"const double = x => x * 2\nassert(f(double))",
		"f({ done(r) {@ require('node:assert/strict').ok(r) }, other() {} })",
		"f(function () { 'use strict';@ assert(1) })",
		"f(a => @b => @assert(b))",
		"f(r => {@ if (r !== 4) { throw new Error() } }, () => { throw new Error() })",
		"const { equal, fail } = require('assert'), n = 1\nf(r => @equal(r, 1), e => fail(e))",
		"f(r => @same(r, 1))\nfunction same(a, b) { check(a === b) }\nconst check = (ok) => { assert(ok) }",
		"function done(r) {@ assert(r) }\nfunction unused() { assert(0 < 1) }\nf(done)",
		"}\nfunction test() { for (const x of xs) { assert(x) } }\ntest()",
		"// r => assert(r)\nf('r => assert(r)', `r => assert(r)`, /r => assert('[/(]/, a / b, r => @assert(r / 2))",
	} {
		marked, lines := markCallbacks(strings.ReplaceAll(want, "@", ""))
		if got := mark.ReplaceAllString(marked, "@"); got != want || len(lines) != strings.Count(want, "@") {
			t.Errorf("got %q with the lines %v, want %q", got, lines, want)
		}
	}
}

func FuzzMarkCallbacks(f *testing.F) {
	for _, seed := range []string{"=>", "){assert(", "=>assert(1)}}", "function f(){'';if throw", "(/a/", "const f=x=>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got, _ := markCallbacks(source); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("the lines of %q moved: %q", source, got)
		}
	})
}
