package foreign

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

const uojHarmless = `n_sample_tests|(checker|validator|standard)_(time|memory|output)_limit|show_.*`

// A conf is a problem.conf: a key and its value on each line.
type conf struct {
	*reader
	values map[string]string
	unread others
}

func (c conf) word(key, usual string) string {
	delete(c.unread, key)
	return cmp.Or(c.values[key], usual)
}

func (c conf) number(key string, usual int) int {
	number, err := strconv.Atoi(c.word(key, strconv.Itoa(usual)))
	if err != nil || number < 0 || number > maxTests {
		c.failf("%s is %q; write a whole number from 0 to %d", key, c.values[key], maxTests)
		return 0
	}
	return number
}

// nth is the key for one test or subtask, or else the key for all.
func (c conf) nth(key string, n int) string {
	delete(c.unread, key)
	if own := fmt.Sprint(key, "_", n); c.values[own] != "" {
		return own
	}
	return key
}

func (c conf) tests(prefix string, first, last int) (tests []test) {
	name := func(half string, n int) string {
		return fmt.Sprintf("%s%s%d.%s", prefix, c.word(half+"_pre", half), n, c.word(half+"_suf", "txt"))
	}
	for n := first; n <= last; n++ {
		tests = append(tests, test{name("input", n), name("output", n)})
	}
	return tests
}

// UOJ follows UOJ's built-in judger.
func UOJ(r *reader) {
	c := conf{r, map[string]string{}, others{}}
	for line := range strings.Lines(r.text(r.file)) {
		if words := strings.Fields(line); len(words) > 0 {
			c.values[words[0]] = strings.Join(words[1:], " ")
			c.unread[words[0]] = nil
		}
	}
	if c.word("submit_answer", "off") == "on" {
		r.LeftOut = "its submissions are answers, and Gavel judges programs"
		return
	}
	if c.word("use_builtin_judger", "off") != "on" {
		r.Unresolvedf("UOJ's problem.conf lacks `use_builtin_judger on`, and no other judger is run; check this entry against it")
	}
	r.Limits.Time = quantity(r, "time_limit", c.word("time_limit", "1"), "s", model.ParseDuration)
	r.Limits.Memory = quantity(r, "memory_limit", c.word("memory_limit", "256"), "MB", model.ParseMemory)
	r.Limits.Output = quantity(r, "output_limit", c.word("output_limit", ""), "MB", model.ParseSize)
	if stock := c.word("use_builtin_checker", ""); stock != "" {
		r.useStockChecker(stock)
	} else {
		r.Checker.Program = r.takeProgram("checker", "testlib", append(r.sourcesNamed("chk"), "chk")[0], 1)
	}
	if count := c.number("n_tests", 0); count > 0 {
		c.addTests(count)
	}
	r.checkOthers(c.unread, uojHarmless)
}

func (c conf) addTests(count int) {
	subtaskCount := c.number("n_subtasks", 0)
	total := 0
	for n := 1; subtaskCount == 0 && n <= count; n++ {
		points := c.number(c.nth("point_score", n), 100/count)
		total += points
		c.add(group{name: "tests", rule: "sum", points: float64(points), tests: c.tests("", n, n)})
	}
	end := 0
	for n := 1; n <= subtaskCount; n++ {
		first := end + 1
		end = c.number(c.nth("subtask_end", n), count)
		points := c.number(c.nth("subtask_score", n), 100/subtaskCount)
		total += points
		g := group{name: subtask(n), rule: "all", points: float64(points), needs: c.dependences(n), tests: c.tests("", first, end)}
		switch kind := c.word(c.nth("subtask_type", n), "packed"); kind {
		case "packed":
		case "min":
			g.rule = kind
		default:
			c.Unresolvedf("%s has the subtask_type %s; set its `rule`", g.name, kind)
		}
		c.add(g)
	}
	if total != 100 {
		c.Unresolvedf("the points add up to %d, but UOJ gives 100 for passing every test; set the `points` of `groups`", total)
	}
	if extra := c.tests("ex_", 1, c.number("n_ex_tests", 0)); extra != nil {
		c.add(group{name: "extra", rule: "all", tests: extra})
		c.Unresolvedf("UOJ takes 3 points from a solution that fails only an extra test, and Gavel none; " +
			"accept that, or remove `groups` for verdicts without scores")
	}
}

func (c conf) dependences(n int) []string {
	key := c.nth("subtask_dependence", n)
	var numbers []int
	switch c.word(key, "none") {
	case "none", "0":
	case "many":
		for i := 1; c.values[fmt.Sprint(key, "_", i)] != ""; i++ {
			numbers = append(numbers, c.number(fmt.Sprint(key, "_", i), 0))
		}
	case "strict":
		if n > 1 {
			numbers = []int{n - 1}
		}
	default:
		numbers = []int{c.number(key, 0)}
	}
	return subtasks(numbers)
}
