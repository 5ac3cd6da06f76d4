package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckOutputs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(name string) string { return dir + "/" + name }
	for name, content := range map[string]string{"input": "report", "earlier": "report", "notes": "mine", "empty": ""} {
		if err := os.WriteFile(in(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("input", in("soft")), os.Link(in("input"), in("hard")), os.Symlink("earlier", in("alias"))); err != nil {
		t.Fatal(err)
	}
	isReport := func(file *os.File) bool {
		content, _ := io.ReadAll(file)
		return string(content) == "report"
	}
	for _, c := range []struct{ first, second, want string }{
		{"-", in("new"), ""},
		{in("new"), "-", ""},
		{"-", in("earlier"), ""},
		{"-", in("empty"), ""},
		{"-", os.DevNull, ""},
		{"-", "-", "--first and --second both write to -"},
		{in("new"), in("./new"), "--first and --second both write to"},
		{in("earlier"), in("alias"), "--first and --second both write to"},
		{"-", in("input"), "which this command reads"},
		{"-", in("soft"), "which this command reads"},
		{"-", in("hard"), "which this command reads"},
		{"-", in("notes"), "--second would overwrite " + in("notes") + ", which is no report"},
		{"-", "", `--second: "" is not a file`},
		{"-", dir, "is not a file"},
		{"-", in("missing/new"), "--second: cannot write in " + in("missing")},
	} {
		outputs := []Output{{"first", c.first, isReport, "is no report"}, {"second", c.second, isReport, "is no report"}}
		faults := CheckOutputs(outputs, []string{in("input"), in("absent"), os.DevNull})
		isOther := faults[1] != nil && !strings.Contains(faults[1].Error(), c.want)
		if faults[0] != nil || (faults[1] == nil) != (c.want == "") || isOther {
			t.Errorf("%q and %q: got %v, want %q for the second", c.first, c.second, faults, c.want)
		}
	}
	if made, _ := filepath.Glob(in("new")); made != nil {
		t.Error("checking made a file")
	}
}
