package grade

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A role is the part that a jury's program plays.
type role string

const (
	checkerRole    role = "checker"
	interactorRole role = "interactor"
)

// A juryResult is a checker's or an interactor's decision on a run.
type juryResult struct {
	refused bool
	message string
	mark    result.Mark
}

func (jc *juryCase) jury(r role) (*model.Jury, *build.Program) {
	if r == checkerRole {
		return jc.Problem.CustomChecker, jc.Checker
	}
	return jc.Problem.Interactor, jc.Interactor
}

// jurySpec returns the same Spec for the same arguments, so that a launcher
// need not confine itself anew for each case.
func (jc *juryCase) jurySpec(r role) (*sandbox.Spec, error) {
	jury, program := jc.jury(r)
	args := jury.Args
	checksOutput := r == checkerRole || jc.Checker == nil
	if jc.c.CheckerArgs != nil && checksOutput {
		args = jc.c.CheckerArgs
	}
	key := fmt.Sprintf("%s %q %s", r, args, jc.dir)
	if spec, ok := jc.jurySpecs.Load(key); ok {
		return spec.(*sandbox.Spec), nil
	}
	spec, err := program.Command()
	if err != nil {
		return nil, err
	}
	spec.Argv = slices.Concat(spec.Argv, juryArgs(r, jury.Convention, args))
	spec.KeepScratch = true
	spec.Limits = sandboxLimits(jc.Limits.ForJury())
	spec.Limits.Disk = jc.Limits.Output + 4*model.GB // the case's own files lie there too
	if jury.Convention == result.CMS {
		spec.Output = 1
	}
	if r == interactorRole {
		// The interactor must be able to run longer than any solution; interact stops it.
		spec.Output = 1
		spec.Limits.Wall = 2 * (spec.Limits.Wall + sandbox.MaxWallStretch*jc.Limits.Wall)
		if jc.hasTester() {
			jc.allowProxy(&spec)
		}
	}
	stored, _ := jc.jurySpecs.LoadOrStore(key, &spec)
	return stored.(*sandbox.Spec), nil
}

func (jc *juryCase) readText(name string, limit int) string {
	f, err := openRegular(jc.path(name))
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	return text.Valid(text.Clip(string(head), limit))
}

// A message may be a log of the whole case, whose end says what went wrong.
const messageLimit, messageHead, messageTail = 1 << 20, 200, 400

func oneLine(message string) string {
	var lines []string
	for line := range strings.Lines(message) {
		if line := strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	message = strings.Join(lines, " | ")
	if len(message) > messageHead+messageTail {
		message = text.Clip(message, messageHead) + strings.ToValidUTF8(message[len(message)-messageTail:], "")
	}
	return text.Valid(message)
}

// readResult fails if the program ended in any way that its convention lacks.
func (jc *juryCase) readResult(r role, usage sandbox.Usage, log string) (outcome juryResult, err error) {
	jury, program := jc.jury(r)
	log = program.InUserTerms(log)
	switch usage.Ending {
	case sandbox.Exited:
		outcome, err = jc.readExit(r, usage.Code, log)
	case sandbox.Signaled:
		err = fmt.Errorf("crashed with %s", unix.SignalName(usage.Signal()))
	case sandbox.CPULimit, sandbox.WallLimit, sandbox.Stopped:
		err = fmt.Errorf("did not finish in time (checker_time is %s)", model.FormatDuration(jc.Limits.Jury))
	default:
		err = errors.New("passed its limit on memory, output or processes")
	}
	if outcome.mark.Unit == result.Points && jury.FullScore > 0 {
		outcome.mark = result.Mark{Unit: result.Share, Value: outcome.mark.Value / jury.FullScore}
	}
	switch {
	case err != nil || outcome.mark.Unit == "":
	case outcome.mark.Unit == result.Share && !(outcome.mark.Value >= 0 && outcome.mark.Value <= 1+1e-9):
		err = fmt.Errorf("gave %g of full marks, which is not from 0 to 1", outcome.mark.Value)
	case jc.Problem.Scoring == nil && outcome.mark != result.Mark{Unit: result.Share, Value: 1}:
		err = errors.New("gave a score, but the problem has no `groups` or `objective`; add one")
	}
	if err == nil {
		return outcome, nil
	}
	if said := cmp.Or(outcome.message, oneLine(log)); said != "" {
		return juryResult{}, fmt.Errorf("the %s %s %w; it said: %s", r, jury.Name, err, said)
	}
	return juryResult{}, fmt.Errorf("the %s %s %w", r, jury.Name, err)
}
