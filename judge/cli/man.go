package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func (a *app) manCommand() *cli.Command {
	return &cli.Command{
		Name:  "man",
		Usage: "print the man page, which holds the help of every command",
		Description: `Examples:
  gavel man > ~/.local/share/man/man1/gavel.1`,
		Action: func(c *cli.Context) error {
			if _, err := arguments(c, 0, 0); err != nil {
				return err
			}
			fmt.Fprint(a.stdout, manPage(a.define(a.commands()), thisBuild()))
			return nil
		},
	}
}

const manEnding = `.SH EXIT STATUS
.TP
.B 0
Every solution met its expectation.
.TP
.B 1
One did not; or, with a baseline, there is a regression.
.TP
.B 2
Bad usage, a bad manifest, a fault of the judge, or nothing was judged.
.TP
.B 130
Interrupted.
.SH SEE ALSO
The manual is in
.I share/doc/gavel
of a release, and in
.I docs
of the source.
`

// manPage writes roff itself, since cli/v2's ToMan leaves out descriptions and arguments.
func manPage(program *cli.App, build stamp) string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH GAVEL 1 %q \"gavel %s\"\n.nh\n.ad l\n", build.date, build.version)
	fmt.Fprintf(&page, ".SH NAME\ngavel \\- %s\n", roff(program.Usage))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n%s\n.br\ngavel help [COMMAND]\n.br\ngavel \\-\\-version\n", roff(program.UsageText))
	fmt.Fprintf(&page, ".SH DESCRIPTION\n%s.SH COMMANDS\n", manDescription(program.Description))
	for _, command := range program.VisibleCommands() {
		fmt.Fprintf(&page, ".SS %s\n", roff(strings.TrimSpace("gavel "+command.Name+" "+command.ArgsUsage)))
		fmt.Fprintf(&page, "%s.\n%s", roff(strings.ToUpper(command.Usage[:1])+command.Usage[1:]), manDescription(command.Description))
		for _, flag := range command.VisibleFlags() {
			names, usage, _ := strings.Cut(flag.String(), "\t")
			fmt.Fprintf(&page, ".TP\n.B %s\n%s\n", roff(names), roff(usage))
		}
	}
	return page.String() + manEnding
}

// manDescription takes an indented line for an example, whose remark follows
// two spaces. The remark goes below it, so that both fit a narrow window.
func manDescription(description string) string {
	var out strings.Builder
	inParagraph := false
	for line := range strings.Lines(description) {
		words := strings.TrimSpace(line)
		switch {
		case words == "":
			inParagraph = false
		case line[0] == ' ':
			example, remark, _ := strings.Cut(words, "  ")
			fmt.Fprintf(&out, ".RS 2\n%s\n", roff(example))
			if remark != "" {
				fmt.Fprintf(&out, ".RS 4\n\\fI%s\\fR\n.RE\n", roff(strings.TrimSpace(remark)))
			}
			out.WriteString(".RE\n")
		case inParagraph:
			fmt.Fprintln(&out, roff(words))
		default:
			fmt.Fprintf(&out, ".PP\n%s\n", roff(words))
			inParagraph = true
		}
	}
	return out.String()
}

// roff escapes a line, so that it is never a request and can be pasted into a shell.
func roff(line string) string {
	var out strings.Builder
	if strings.HasPrefix(line, ".") {
		out.WriteString(`\&`)
	}
	escapes := map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '~': `\(ti`, '^': `\(ha`}
	for _, r := range line {
		switch {
		case escapes[r] != "":
			out.WriteString(escapes[r])
		case r > '~':
			fmt.Fprintf(&out, `\[u%04X]`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
