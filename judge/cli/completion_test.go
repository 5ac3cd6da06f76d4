package cli

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/urfave/cli/v2"
)

// Completion goes by the words of the help, so a new wording must not change it unseen.
func TestCompletionReadsTheHelpRightly(t *testing.T) {
	t.Chdir(t.TempDir())
	a := &app{builtin: fstest.MapFS{"judge.yaml": {Data: []byte(`problems: {P: {cases: [{input: "", output: ""}]}}`)}}}
	arguments := map[string]string{
		"run": "P files", "stress": "P files", "debug": "P files", "rank": "P files", "new": "P files", "list": "P", "show": "P",
		"bundle": "files", "trust": "files",
		"init": "files", "import": "files", "report": "files", "score": "files", "cache": "show clear", "completion": "bash zsh fish",
	}
	takeFiles := strings.Fields("manifest input checker interactor generator validator reference baseline json junit markdown csv html " +
		"standings-csv answer problems out summary nats-creds nats-ca nats-cert nats-key")
	for _, command := range a.commands() {
		offers, files := a.offers([]string{command.Name}, "")
		if files {
			offers = append(offers, "files")
		}
		if got := strings.Join(offers, " "); got != arguments[command.Name] {
			t.Errorf("%s is offered %q, want %q", command.Name, got, arguments[command.Name])
		}
		for _, flag := range command.VisibleFlags() {
			name := flag.Names()[0]
			_, files := a.offers([]string{command.Name, "--" + name}, "")
			if flag.(cli.DocGenerationFlag).TakesValue() && files != slices.Contains(takeFiles, name) {
				t.Errorf("%s --%s is offered files: %v", command.Name, name, files)
			}
		}
	}
}
