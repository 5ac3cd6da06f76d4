package manifest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/input/yamlfile"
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
		"a list":         {inCase("[" + strings.Repeat("1,", yamlfile.MaxNodes) + "1]"), "judge.yaml:1: the manifest expands to " + tooMany},
		"a block list":   {"problems:\n" + strings.Repeat("-\n", yamlfile.MaxNodes), tooMany},
		"keys alone":     {"problems: {" + strings.Repeat("a,", yamlfile.MaxNodes/2) + "}", tooMany},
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
