package manifest

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"gopkg.in/yaml.v3"
)

func TestAnOversizedManifestGetsOneCheapRefusal(t *testing.T) {
	inCase := func(args string) string {
		return `problems: {A: {signature: "int f(vector<int> a)", cases: [{expected: 1, args: [` + args + "]}]}}"
	}
	aliases := "&a0 [1, 1]"
	for i := range 30 {
		aliases += fmt.Sprintf(", &a%d [*a%d, *a%[2]d]", i+1, i)
	}
	const tooMany, tooDeep = "more than 5000000 values", "more than 64 deep"
	for name, c := range map[string]struct{ text, want string }{
		"a list":         {inCase("[" + strings.Repeat("1,", maxNodes) + "1]"), "judge.yaml:1: the manifest expands to " + tooMany},
		"a block list":   {"problems:\n" + strings.Repeat("-\n", maxNodes), tooMany},
		"keys alone":     {"problems: {" + strings.Repeat("a,", maxNodes/2) + "}", tooMany},
		"aliases":        {inCase(aliases), tooMany},
		"a loop":         {inCase("&a [*a]"), tooDeep},
		"nested deep in": {inCase(strings.Repeat("[", 100) + strings.Repeat("]", 100)), tooDeep},
	} {
		fsys := fstest.MapFS{FileName: {Data: []byte(c.text)}}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Load(fsys, FileName, FileName)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want only %q", name, err, c.want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 200<<20 {
			t.Errorf("%s: the refusal allocated %d MB", name, used>>20)
		}
	}
}

// parsedValues is yaml.v3's count for a valid text of one document.
func parsedValues(text string) (count int, valid bool) {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&document) != nil || decoder.Decode(&yaml.Node{}) != io.EOF {
		return 0, false
	}
	for nodes := document.Content; len(nodes) > 0; count++ {
		nodes = append(nodes[1:], nodes[0].Content...)
	}
	return count, true
}

func TestCountValuesIsExactOnEachStyle(t *testing.T) {
	for _, text := range []string{
		"%YAML 1.1\n---\na: [1, 2, {b: c, d}, e: f,] # [1, 2]\n",
		"a: 1,2,[3]\n  - 4, [5\nb: it's\nc: [x]",
		"- a: |\n    - [1, 2]\n\n    b: c\n  d: >-\n   [1,\n- - 2\n  -\n",
		`a: ["1,\"2,", '3,'',4', x#y, "\\", z]`,
		"a: &x !!seq\r\n- 1\r\nb: *x\r\n? c\r\n: [*x,*x]\r\n",
	} {
		want, valid := parsedValues(text)
		if got, _ := countValues(text, maxNodes); !valid || got != want {
			t.Errorf("%q: counted %d values, want %d", text, got, want)
		}
	}
}

func TestCountValuesNeverOvercounts(t *testing.T) {
	pieces := strings.Split("a~b: ~- ~? ~: ~:~-~?~\n~\n~\n ~\n  ~ ~\t~,~[~]~{~}~[1,2]~'~\"~\\~#~|~>~&x ~*x~!t ~--- ~\r~\u2028~é", "~")
	random := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		var text strings.Builder
		for range 1 + random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		got, _ := countValues(text.String(), maxNodes)
		if want, valid := parsedValues(text.String()); valid && got > want {
			t.Errorf("%q: counted %d values, but there are %d", text.String(), got, want)
		}
	}
}
