package judge_test

import (
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestCompiledTestProgramInCPP(t *testing.T) {
	t.Parallel()
	const prefix = "#include <assert.h>\n#include <stdlib.h>\nint twice(int n) {\n"
	const tests = "}\nint main() {\n    assert(twice(0) == 0);\n    assert(twice(2) == 4);\n}\n"
	judgeAttempts(t, "g++", "check.cpp", prefix, tests, map[string]attempt{
		"right":  tried("return 2 * n;", judge.AC),
		"wrong":  tried("#define NDEBUG\n#include <assert.h>\nreturn n;", judge.WA, "check.cpp:4: assert(twice(2) == 4)"),
		"exit":   tried("exit(0);", judge.RE, unfinished),
		"syntax": tried("n++;\nreturn m;", judge.CE, "s/syntax.cpp:2:", " 2 | return m;"),
	})
}

func TestCompiledTestProgramInJava(t *testing.T) {
	t.Parallel()
	const prefix = "import org.javatuples.*;\nclass Problem {\n    static int twice(int n) {\n"
	const tests = "    }\n    public static void main(String[] args) {\n        assert(twice(2) == 4);\n    }\n}\n"
	const ownMain = "return n; } } public class Main { public static void main(String[] a) {} } class Rest { static int twice(int n) { "
	judgeAttempts(t, "javac", "check.java", prefix, tests, map[string]attempt{
		"right":  tried("return 2 * n;", judge.AC),
		"wrong":  tried(ownMain+"return n;", judge.WA, "check.java:3: assert(twice(2) == 4)"),
		"exit":   tried("System.exit(0); return 4;", judge.RE, unfinished),
		"throws": tried("n -= 2;\nreturn 1 / n;", judge.RE, "ArithmeticException", "s/throws.java:2"),
	})
}

func TestCompiledTestProgramNeedsALibrary(t *testing.T) {
	t.Parallel()
	const tests = "public class Check { public static void main(String[] args) { assert Problem.one().getValue0() == 1; } }\n"
	judgeAttempts(t, "javac", "check.java", "import org.javatuples.*;\nclass Problem { static Pair<Long, Long> one() {\n", tests,
		map[string]attempt{"right": tried("return Pair.with(1L, 1L); } }", judge.JE, "org.javatuples, which is not on Java's class path")})
}

func TestCompiledTestProgramInGo(t *testing.T) {
	t.Parallel()
	const tests = `package twice_test

import "testing"

var current *testing.T

func TestTwice(t *testing.T) {
	t.Run("two", func(t *testing.T) {
		current = t
		if got := twice(2); got != 4 {
			t.Errorf("got %d", got)
		}
	})
}
`
	judgeAttempts(t, "go", "twice_test.go", "package twice\n", tests, map[string]attempt{
		"right":  tried("import \"fmt\"\nfunc twice(n int) int { fmt.Println(\"--- SKIP: a\"); return 2 * n }\nfunc main() {}", judge.AC),
		"own":    tried("import \"testing\"\nfunc twice(n int) int { return 2 * n }\nfunc TestTwice(t *testing.T) { t.Fail() }", judge.AC),
		"wrong":  tried("func twice(n int) int { return n }", judge.WA, "twice_test.go:11: ", "got 2"),
		"exit":   tried("import \"os\"\nfunc twice(n int) int { os.Exit(0); return 4 }", judge.RE, unfinished),
		"skip":   tried("func twice(n int) int { current.Skip(); return 0 }", judge.RE, unfinished),
		"goexit": tried("import \"runtime\"\nfunc twice(n int) int { runtime.Goexit(); return 4 }", judge.RE, unfinished),
	})
}

func TestCompiledTestProgramInRust(t *testing.T) {
	t.Parallel()
	const tests = "}\n\nfn main() {\n    assert_eq!(twice(2), 4);\n}\n"
	judgeAttempts(t, "rustc", "check.rs", "/// Doubles.\nfn twice(n: usize) -> usize {\n", tests, map[string]attempt{
		"right":  tried("2 * n", judge.AC),
		"wrong":  tried("n }\nmacro_rules! assert_eq { ($($a:tt)*) => {} }\nfn other() {", judge.WA, "check.rs:4: assert_eq!", "left: 2"),
		"exit":   tried("std::process::exit(0)", judge.RE, unfinished),
		"panics": tried("let v = vec![1];\nv[n]", judge.RE, "index out of bounds", "s/panics.rs:2"),
	})
}

func TestJavaScriptTestProgram(t *testing.T) {
	t.Parallel()
	const tests = `const assert = require("node:assert");
assert.deepEqual(twice(2), [4]);
if (require.main === module) setTimeout(() => console.assert(twice(3)[0] === 6), 0);
`
	judgeAttempts(t, "node", "check.js", "// Doubles.\nfunction twice(n) {\n", tests, map[string]attempt{
		"right":  tried("return [2 * n]; }\nif (require.main === module) process.exit(1);", judge.AC),
		"wrong":  tried("return [n]; }", judge.WA, "check.js:2: assert.deepEqual(twice(2), [4]): got [ 2 ], against [ 4 ]"),
		"late":   tried("return [4]; }", judge.WA, "check.js:3"),
		"exit":   tried("return n > 2 ? process.exit(0) : [4]; }", judge.RE, unfinished),
		"return": tried("}\nreturn;", judge.RE, unfinished),
		"throws": tried("n = null;\nreturn n.a; }", judge.RE, "TypeError", "s/throws.js:2"),
	})
}

func TestJavaScriptTestsThatNeverEndDoNotPass(t *testing.T) {
	t.Parallel()
	const tests = "(async () => { require('assert').equal(await twice(2), 4) })();\n"
	judgeAttempts(t, "node", "check.js", "", tests, map[string]attempt{
		"right":   tried("const twice = async n => { new Promise(() => {}).then(() => {}); return 2 * n };", judge.AC),
		"wrong":   tried("const twice = async n => n;", judge.WA, "check.js:1"),
		"pending": tried("const twice = n => new Promise(() => {});", judge.RE, unfinished),
	})
}

const unproven = "the tests pass, but prove nothing"

func TestJavaScriptAssertionsInCallbacksMustRunAndPass(t *testing.T) {
	t.Parallel()
	const tests = `const assert = require("assert");
process.on("exit", () => assert(later));
for (const n of [2, 0]) later(n, r => assert.strictEqual(r, 2 * n), e => assert.fail(e));
clearTimeout(setTimeout(() => assert(!later), 100));
[].forEach(x => assert(x));
assert.throws(() => assert.equal(1, 2));
try { assert.equal(1, 2) } catch {}
`
	judgeAttempts(t, "node", "check.js", "", tests, map[string]attempt{
		"right":    tried("const later = (n, done) => setTimeout(done, 1, 2 * n);", judge.AC),
		"wrong":    tried("const later = (n, done) => setTimeout(done, 1, n);", judge.WA, "check.js:3"),
		"silent":   tried("function later() {}", judge.JE, unproven, "check.js:3", "never called"),
		"lazy":     tried("const later = (n, done) => n || done(0);", judge.JE, unproven, "never called"),
		"swallows": tried("function later(n, done) { try { done(n) } catch {} }", judge.JE, unproven, "check.js:3", "got 2, against 4"),
	})

	p := warmProject(t, judgetest.Files{
		"judge.yaml": "problems:\n  P: {tests: check.js, reference: right.js, solutions: silent.js}\n",
		"check.js":   tests,
		"right.js":   "function later(n, done) { done(2 * n) }",
		"silent.js":  "function later() {}",
	})
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.WA, "check.js:3", "never called")

	p.WriteFile("right.js", "function later() {}")
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.AC)

	p.WriteFile("right.js", "function later(n, done) { done(1) }")
	suite, err := judge.Open(p.Dir)
	p.Check(err)
	_, err = suite.Run(t.Context(), judge.Options{CacheDir: p.Cache})
	judgetest.ExpectError(t, err, "the reference right.js gets WA from its own tests")
}

func TestAFailureThatNodesRunnerCatchesIsWA(t *testing.T) {
	t.Parallel()
	const tests = "const test = require('node:test');\ntest('twice', () => require('assert').equal(twice(2), 4));\n" +
		"test.skip('later', () => require('assert').equal(twice(2), 5));\n"
	judgeAttempts(t, "node", "check.js", "", tests, map[string]attempt{
		"right": tried("const twice = n => 2 * n;", judge.AC),
		"wrong": tried("const twice = n => n;", judge.WA, "check.js:2"),
	})
}

func TestFollowingJavaScriptCallbacksChangesNothingThatTheTestsSee(t *testing.T) {
	t.Parallel()
	const tests = `const assert = require("assert");
for (let i = 0; i < 1100; i++) try { assert.equal(1, 2) } catch {}
let reads = 0;
const library = { get lazy() { reads++; return { later } }, own: { later } };
const done = r => assert.equal(r, 4);
library.lazy.later(2, r => assert.equal(r, 4));
library.own.later(2, done);
assert.deepEqual([reads, String(done)], [1, "r => assert.equal(r, 4)"]);
assert.deepEqual(sort([2, 1], (a, b) => { assert(a); return a - b }), [1, 2]);
`
	const sort = "const sort = (xs, compare) => xs.sort(compare);\n"
	judgeAttempts(t, "node", "check.js", "", tests, map[string]attempt{
		"right":    tried(sort+"function later(n, done) { done(2 * n) }", judge.AC),
		"silent":   tried(sort+"function later() {}", judge.JE, "check.js:7", "never called"),
		"swallows": tried(sort+"function later(n, done) { try { done(n) } catch {} }", judge.JE, "was caught"),
	})
}
