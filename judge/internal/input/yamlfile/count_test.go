package yamlfile

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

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
		if got, _ := countValues(text, MaxNodes); !valid || got != want {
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
		got, _ := countValues(text.String(), MaxNodes)
		if want, valid := parsedValues(text.String()); valid && got > want {
			t.Errorf("%q: counted %d values, but there are %d", text.String(), got, want)
		}
	}
}
