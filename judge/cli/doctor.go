package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "show the settings and protections in force, and try each language",
		Description: `It compiles and runs a real program in each language, without the cache. It exits
1 if a language is installed but does not work. Kotlin's compiler takes seconds, so
it is tried only with --lang, or if a solution in the manifest needs it.`,
		Flags:  append([]cli.Flag{option("lang", "try only `LANGUAGE`"), colorFlag()}, projectFlags()...),
		Action: a.doctor,
	}
}

func (a *app) doctor(c *cli.Context) error {
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	}
	out, err := screen(c, a.stdout)
	if err != nil {
		return err
	}
	p, err := a.openProject(c)
	if err != nil {
		return err
	}
	tried, untried, err := languagesToTry(c, p)
	if err != nil {
		return err
	}
	printSettings(out, p)
	out.Line()
	out.Line(report.Bold("Sandbox"), report.Dim("  a solution…"))
	for _, guard := range sandbox.Detect().Guards() {
		if guard.Enforced {
			out.Wrap(report.Good(fmt.Sprintf("  ✓ %-12s on   ", guard.Name)), report.Plain("%s", guard.Promise))
		} else {
			out.Wrap(report.Bad(fmt.Sprintf("  ✗ %-12s off  ", guard.Name)), report.Plain("needs %s", guard.Needs))
		}
	}

	out.Line()
	out.Line(report.Bold("Languages"))
	uncached, err := engine.New(engine.Config{NoCache: true})
	if err != nil {
		return err
	}
	defer uncached.Close()
	plan := &model.Plan{Problems: []*model.Problem{build.Hello(p.Terms(), tried...)}}
	judged, err := uncached.Run(c.Context, plan, engine.Options{OnEvent: func(e result.Event) {
		if e.Kind == result.SolutionJudged {
			printHello(out, e.Result)
		}
	}})
	if err != nil {
		return err
	}
	for _, l := range untried {
		reason := "installed, but slow to try; `gavel doctor --lang " + l.Name + "` does"
		if l.Hello == "" {
			reason = "not tried; give it a `hello` program in the manifest"
		}
		out.Wrap(report.Dim(fmt.Sprintf("  - %-12s ", l.Name)), report.Dim(reason))
	}
	out.Line()
	m := judged.Machine
	out.Wrap(report.Bold("Machine  "),
		report.Plain("%s/%s %s, %s, %s by default", m.OS, m.Arch, m.Kernel, text.Count(m.Cores, "core"), text.Count(judged.Jobs, "job")))
	if a.status = model.Status(judged); a.status == model.StatusError {
		a.status = model.StatusFailed
	}
	return nil
}

// printSettings shows each setting in force, and where it came from.
func printSettings(out report.Screen, p loose.Target) {
	out.Line(report.Bold("Settings"))
	show := func(key, value, origin string) {
		out.Line(report.Plain("  %s: %s", key, value), report.Dim("  from "+origin))
	}
	for _, setting := range p.Settings {
		show(setting.Key, setting.Value, fmt.Sprintf("%s:%d", setting.File, setting.Line))
	}
	personal := project.PersonalSettings()
	_, absent := os.Stat(personal)
	if !p.IsBuiltin {
		mode, _ := project.SandboxMode("")
		if mode != "" {
			show("sandbox.mode", mode, personal)
		} else if len(p.Settings) == 0 {
			out.Line(report.Dim("  the defaults"))
		}
		if absent == nil {
			scope := personal + " holds for loose files, but not for the problems of " + p.Path + ", except for sandbox.mode"
			out.Wrap(report.Plain("  "), report.Dim(scope))
		}
		return
	}
	for _, name := range language.SearchVariables() {
		if value := os.Getenv(name); value != "" {
			show("include", value, "$"+name)
		}
	}
	if absent != nil && personal != "" {
		out.Wrap(report.Plain("  "), report.Dim("personal settings would be read from "+personal))
	}
}

// languagesToTry leaves out the languages that have no hello program, and the slow ones that nobody has asked for.
func languagesToTry(c *cli.Context, p loose.Target) (tried, untried []*model.Language, err error) {
	all := p.Languages.All
	wanted := map[*model.Language]bool{}
	if c.IsSet("lang") {
		only, err := p.Languages.Named(c.String("lang"))
		if err != nil {
			return nil, nil, err
		}
		all = []*model.Language{only}
		wanted[only] = true
	}
	for _, problem := range p.Problems {
		for _, solution := range problem.Solutions {
			wanted[solution.Language] = true
		}
	}
	builder := build.Builder{Project: p.Terms()}
	for _, l := range all {
		isSlow := language.Of(l).SlowCompiler && builder.Installed(l) == nil && !wanted[l]
		lacksHello := l.Hello == "" && !l.Prebuilt()
		if lacksHello || isSlow {
			untried = append(untried, l)
		} else {
			tried = append(tried, l)
		}
	}
	return tried, untried, nil
}

func printHello(out report.Screen, r *result.Result) {
	switch r.Verdict {
	case result.AC:
		out.Wrap(report.Good(fmt.Sprintf("  ✓ %-12s works  ", r.Language)), report.Plain("%s", strings.Join(r.Tools, ", ")))
	case result.SKIP:
		out.Wrap(report.Dim(fmt.Sprintf("  - %-12s ", r.Language)), report.Dim(r.Message))
	default:
		message := r.Message
		log := r.CompilerOutput
		for _, one := range r.Cases {
			message = one.Message
			if one.Detail != nil {
				log = cmp.Or(one.Detail.Stderr, log)
			}
		}
		out.Wrap(report.Bad(fmt.Sprintf("  ✗ %-12s %-5s  ", r.Language, r.Verdict)), report.Plain("%s", message))
		if log != "" {
			out.Block(4, "", 0, log, 10)
		}
	}
}
