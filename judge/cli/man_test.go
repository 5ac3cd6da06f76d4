package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestManPageHoldsEveryCommandAndFlag(t *testing.T) {
	if _, err := exec.LookPath("groff"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	a := &app{}
	commands := append(a.commands(), &cli.Command{
		Name: "later", Usage: "come later", ArgsUsage: `"A" B`,
		Description: ".SH is text, as are\n'quotes', \\fB and ×.\n\nExamples:\n  ./gavel later ~/a `b` ^c   .remark",
		Flags:       []cli.Flag{option("port", "listen on `PORT`"), &cli.BoolFlag{Name: "unlisted", Hidden: true}},
	})
	groff := exec.Command("groff", "-man", "-ww", "-Tutf8", "-P-cbou")
	groff.Stdin = strings.NewReader(manPage(a.define(commands), stamp{version: "v1.2.3", date: "2026-01-02"}))
	var warnings strings.Builder
	groff.Stderr = &warnings
	shown, err := groff.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatalf("groff: %v\n%s", err, &warnings)
	}

	wanted := []string{"gavel v1.2.3", "2026-01-02", "--port PORT listen on PORT"}
	for _, command := range commands {
		wanted = append(wanted, "gavel "+command.Name+" "+command.ArgsUsage, command.Usage[1:], command.Description)
		for _, flag := range command.VisibleFlags() {
			wanted = append(wanted, flag.String())
		}
	}
	unspaced := func(s string) string { return strings.Join(strings.Fields(s), "") }
	page := unspaced(string(shown))
	for _, want := range wanted {
		if !strings.Contains(page, unspaced(want)) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if strings.Contains(page, "--unlisted") {
		t.Error("the page shows a hidden flag")
	}
}
