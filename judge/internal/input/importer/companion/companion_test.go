package companion

import (
	"strings"
	"testing"
)

func TestWhatIsNotSentIsUnresolvedInBothLayouts(t *testing.T) {
	for message, want := range map[string]int{
		`{"name": "A", "timeLimit": 1000, "memoryLimit": 64, "tests": [{"input": "", "output": "1"}]}`: 0,
		`{"name": "A", "input": {"type": "regex"}, "tests": [{"input": "", "output": "0.5"}]}`:         4,
	} {
		p, err := Read([]byte(message))
		if err != nil {
			t.Fatal(err)
		}
		files := p.Beside("a")
		_, beside, _ := strings.Cut(string(files[len(files)-1].Data), "unresolved:")
		if listed := p.Listed("A").Unresolved; len(listed) != want || strings.Count(beside, "\n  - ") != want {
			t.Errorf("%s gave %q and %q", message, listed, beside)
		}
	}
}
