package loose

import (
	"testing"

	"github.com/gavel/gavel/judge/internal/model"
)

func TestOnlyLiveMarksAreRead(t *testing.T) {
	const url = "https://judge.example/real"
	for source, want := range map[string]Marks{
		"#define ERROR 1e-6L\n#define IGNORE\r\n":                                       {url: url, tolerance: 1e-6, isIgnored: true},
		"#define IGNORE(x) (void)(x)\n#define ERROR(m) m\n#define ERROR -1\n":           {url: url},
		"/*\n#define IGNORE\n#define PROBLEM \"https://judge.example/old\"\n*/\n":       {url: url},
		"# if 0\n#define ERROR 0.9\n#define IGNORE\n#define PROBLEM x://old\n# endif\n": {url: url},
		"// see dir/*\n// competitive-verifier: TLE 5\n// */\n":                         {url: url, seconds: 5},
	} {
		got, err := readMarks("a.cpp", source+`#define PROBLEM "`+url+`"`, &model.Language{})
		if err != nil || *got != want {
			t.Errorf("%q: got %+v, %v; want %+v", source, got, err, want)
		}
	}
}
