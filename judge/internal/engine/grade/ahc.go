package grade

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/text"
)

// An AtCoder tester starts the solution as its child. The solution must be confined and measured on its own, so the
// tester is given a proxy to start, which copies bytes to and from the solution through two named pipes.
//
// Some testers are called as `tester INPUT COMMAND`, and others as `tester COMMAND < INPUT`. The proxy has the input
// file's name, and is on the PATH, so `tester input input < input` is right for both.
const (
	proxyDir         = "proxy/"
	toSolutionPipe   = proxyDir + "to-solution"
	fromSolutionPipe = proxyDir + "from-solution"
	proxyStartedFile = proxyDir + "started"
)

// The proxy ends when the solution's output does, which is how the tester learns that its child has ended.
const proxyScript = `#!/bin/sh
exec 3<&0 4>"$HOME/` + toSolutionPipe + `" 5<"$HOME/` + fromSolutionPipe + `"
: >"$HOME/` + proxyStartedFile + `"
cat <&3 >&4 5<&- &
exec cat <&5 3<&- 4>&-
`

func (jc *juryCase) hasTester() bool { return jc.Problem.Interactor.Convention == result.AHC }

// writeProxy makes the proxy in the jury's scratch folder.
func (jc *juryCase) writeProxy() error {
	if err := os.Mkdir(jc.path(proxyDir), 0o700); err != nil {
		return err
	}
	return os.WriteFile(jc.path(proxyDir+inputFile), []byte(proxyScript), 0o500)
}

// allowProxy lets a tester find the proxy, and run it.
func (jc *juryCase) allowProxy(spec *sandbox.Spec) {
	spec.Read = append(slices.Clip(spec.Read), jc.dir)
	spec.Env = slices.Clone(spec.Env)
	for i, variable := range spec.Env {
		if folders, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			spec.Env[i] = "PATH=" + jc.path(proxyDir) + ":" + folders
		}
	}
}

// namedPipe is os.Pipe for a pipe that the proxy can open too.
func namedPipe(path string) (read, write *os.File, err error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, nil, err
	}
	// Without O_NONBLOCK, the reading end would wait for the writing end to be opened.
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	err = unix.SetNonblock(fd, false)
	read = os.NewFile(uintptr(fd), path)
	if err == nil {
		fd, err = unix.Open(path, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	}
	if err != nil {
		read.Close()
		return nil, nil, err
	}
	return read, os.NewFile(uintptr(fd), path), nil
}

// startTester returns once the tester has started the proxy, so that the solution's time does not include the tester's start.
func (jc *juryCase) startTester(spec *sandbox.Spec) (*child, error) {
	input, err := openRegular(jc.path(inputFile))
	if err != nil {
		return nil, err
	}
	defer input.Close()
	process, err := jc.slots.Jury.Start(jc.ctx, spec, input)
	if err != nil {
		return nil, err
	}
	jc.keepAHCLog(process)
	tester := follow(process)
	deadline := time.Now().Add(jc.Limits.Jury)
	for ended := false; ; ended = tester.endsWithin(time.Millisecond) {
		if _, err := os.Lstat(jc.path(proxyStartedFile)); err == nil {
			return tester, nil
		}
		if ended || time.Now().After(deadline) {
			break
		}
	}
	tester.end()
	if tester.err != nil {
		return nil, tester.err
	}
	err = fmt.Errorf("the interactor %s did not start the solution, as an AtCoder tester does", jc.Problem.Interactor.Name)
	if said := oneLine(tester.Log()); said != "" {
		err = fmt.Errorf("%w; it said: %s", err, said)
	}
	return nil, err
}

func (jc *juryCase) keepAHCLog(tool *sandbox.Process) {
	jc.ahcLog = boundedBuffer{limit: jc.Limits.ForJury().Output}
	tool.CopyLog(&jc.ahcLog)
}

const scoreLine = `(?m)^[ \t]*Score[ \t]*=[ \t]*(\S+)[ \t\r]*$`

// readAHC takes the score from the last `Score = N` line. These tools exit 0 for an illegal output too, and say so only
// by a score of 0, which another score, or a crash, may follow.
func readAHC(role role, code int32, log string) (r juryResult, err error) {
	scores := text.Pattern(scoreLine).FindAllStringSubmatchIndex(log, -1)
	for _, at := range scores {
		if r.mark, err = parseMark(result.Points, log[at[2]:at[3]]); err != nil {
			return r, err
		}
		if r.mark.Value == 0 {
			reason := log[:at[1]]
			if len(scores) == 1 {
				reason = log
			}
			return juryResult{refused: true, message: oneLine(reason)}, nil
		}
	}
	crashed := slices.ContainsFunc(crashSigns, func(sign string) bool { return strings.Contains(log, sign) })
	switch {
	case code == 1 && role == interactorRole && !crashed:
		// This is how a tester says that its child ended too early.
		return juryResult{refused: true, message: oneLine(log)}, nil
	case code != 0:
		return r, fmt.Errorf("exited with code %d, not 0", code)
	case len(scores) == 0:
		return r, errors.New("printed no line `Score = N`")
	}
	return r, nil
}
