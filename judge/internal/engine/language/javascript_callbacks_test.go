package language

import (
	"regexp"
	"strings"
	"testing"
)

func TestCallbacksThatCheckAreMarked(t *testing.T) {
	t.Parallel()
	passing := regexp.MustCompile(` __gavel_pass__\(\w+, '([\w.]+)', \d+, \d+, \w+, \w+\) \? 0 : `)
	running := regexp.MustCompile(`[ ;]typeof __gavel_ran__ == 'function' && __gavel_ran__\(\d+\)(?: \? 0 : |;)`)
	// Each has the callee in «» where a callback is passed, and @ where one runs.
	for _, want := range []string{
		"later(2, «later»r => @assert.equal(0, r), e => assert.fail(e), e => assert(false, e), e => assert.ifError(e))",
		"a.b(«a.b»async function done(r) {@ if (r) { assert(r) } }, x => x * 2)\nassert(1)",
		"const double = x => x * 2\nassert(f(double))",
		"f(«f»{ done: (r) => {@ require('node:assert/strict').ok(r) }, other(r) { assert(r) } })",
		"f(«f»function () { 'use strict'@; assert(1) }, «f»() => { 'use strict'@\n assert(1) })",
		"f(«f»a => @g(«g»b => @assert(b)))",
		"f(«f»r => {@ if (r !== 4) { log(r); throw new Error() } }, «f»r => {@ if (r) assert.fail() }, () => { throw new Error() })",
		"const { equal, fail } = require('assert'), n = 1\nf(«f»r => @equal(r, 1), e => fail(e))",
		"f(«f»r => @same(r, 1))\nfunction same(a, b) { assert(a === b) }",
		"function done(r) {@ assert(r) }\nfunction unused(done) { assert(0 < 1) }\nf(«f»done, { done }); if (done) g()",
		"function done(a, b) {@ t.assert.equal(a, b) }\nf(«f»done.bind(null, 1), «f»r => {@ if (!r) process.exit(1) })",
		"f(«f»(a, b) => {@ assert(a); return a - b }, «f»r => {@ assert(r); return done() }, «f»r => {@ assert(r); if (r) { return 1 } })",
		"class A { m() { super.m(r => assert(r)) } }",
		"}\nfunction test() { for (const x of xs) { assert(x) } }\ntest()",
		"f().then(r => assert(r)); a\n  .b(r => assert(r)); a\n  . b(r => assert(r)); a?.b(r => assert(r))",
		"class A extends mix(B) { m(f = r => assert(r)) { assert(1) } }",
		"// f(r => assert(r))\nf('f(r => assert(r))', `${a ? `f(r => assert(r))` : 1}`, /f(r => assert('[/(]/, a / b, «f»r => @assert(r / 2))",
	} {
		marked := markCallbacks(regexp.MustCompile(`@|«.*?»`).ReplaceAllString(want, ""))
		if got := passing.ReplaceAllString(running.ReplaceAllString(marked, "@"), "«$1»"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzMarkCallbacks(f *testing.F) {
	for _, seed := range []string{"f(=>", "f(x=>assert(1)}}", "function f(){'';if(a)throw}g(f,{a:f})", "(/a/=>`${", "const f=x=>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got := markCallbacks(source); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("the lines of %q moved: %q", source, got)
		}
	})
}
