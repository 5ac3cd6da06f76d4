package language

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/model"
)

func own(file string, line int) (result.Frame, bool) {
	return result.Frame{File: file, Line: line}, strings.HasPrefix(file, "a.")
}

func describe(c *result.Crash) string {
	if c == nil {
		return ""
	}
	return strings.Join(append([]string{model.DescribeCrash(c)}, c.Earlier...), " | ")
}

func TestNativeCauses(t *testing.T) {
	const hash = "a.c:2:5: runtime error: signed integer overflow: 9 * 9\n    #0 a.c:2\n    #1 libc.so:0\n\n"
	const shift = "a.c:3:5: runtime error: shift exponent 40 is too large\n    #0 a.c:3\n\n"
	const thrown = "terminate called after throwing an instance of "
	for _, test := range []struct{ log, want string }{
		{
			hash,
			"a.c:2: signed integer overflow: 9 * 9",
		},
		{
			hash + shift + "a.c:7:1: runtime error: division by zero\n    #0 a.c:7\n\n",
			"a.c:7: division by zero | a.c:2: signed integer overflow: 9 * 9 | a.c:3: shift exponent 40 is too large",
		},
		{
			hash + "==1==ERROR: AddressSanitizer: stack-overflow on address 0x1\n    #0 a.c:8\n",
			"a.c:8: " + crash.StackOverflow + " | a.c:2: signed integer overflow: 9 * 9",
		},
		{
			thrown + "'std::length_error'\n  what():  basic_string::_M_create\n",
			"nothing caught std::length_error: a string would be too long, as with a negative size",
		},
		{
			thrown + "'std::logic_error'\n  what():  basic_string: construction from null is not valid\n",
			"nothing caught std::logic_error: string: construction from null is not valid",
		},
		{
			thrown + "'std::out_of_range'\n  what():  basic_string::substr: __pos (which is 5) > this->size() (which is 2)\n",
			"index 5 is outside a string of 2",
		},
	} {
		log, want := test.log, test.want
		if c, before := ReadCrash(&model.Language{Syntax: "cpp"}, "so far\n"+log, own); describe(c) != want || before != "so far\n" {
			t.Errorf("%s: got %q after %q, want %q", log, describe(c), before, want)
		}
	}
}

func TestOnlyAThreadsDeathIsReadFromAProgramThatLived(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"a.py\", line 3, in main\n    f()\nIndexError: no\n"
	const java = "java.lang.Error: no\n\tat Main.run(a.java:3)\n"
	for _, c := range []struct {
		syntax    model.Syntax
		log, want string
	}{
		{"python", "Exception in thread Thread-1 (main):\n" + traceback, "a.py:3: IndexError: no"},
		{"python", "Exception in thread t:\n" + traceback + "\nDuring handling of the above exception, another exception occurred:\n\n" +
			strings.Replace(traceback, "Index", "Key", 1), "a.py:3: KeyError: no"},
		{"python", traceback, ""},
		{"java", `Exception in thread "t" ` + java, "a.java:3: Error: no"},
		{"java", java, ""},
		{"rust", "thread '<unnamed>' panicked at a.rs:2:5:\nno\nnote: run with `RUST_BACKTRACE=1`\n", "a.rs:2: no"},
		{"cpp", "a.c:7:1: runtime error: division by zero\n", ""},
	} {
		log, wantRest := "before\n"+c.log+"after\n", "before\nafter\n"
		if c.want == "" {
			wantRest = log
		}
		if got, rest := ReadThreadCrash(&model.Language{Syntax: c.syntax}, log, own); describe(got) != c.want || rest != wantRest {
			t.Errorf("%s: got %q and %q, want %q", c.log, describe(got), rest, c.want)
		}
	}
}
