package sandbox

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// Most programs end within quietPeriod. Watching only for that, and not
	// their pipes, wakes the judge once instead of for every write.
	quietPeriod = 2 * time.Millisecond
	pollPeriod  = 20 * time.Millisecond
	// launcherGrace is how long a launcher may be late before it is given up.
	launcherGrace = 10 * time.Second
)

// A Process is a running program. One goroutine reads its output and waits for
// it; while doing either, it also drains the log, so no pipe stays full.
type Process struct {
	ctx  context.Context
	slot *Slot
	link *link
	spec *Spec

	// The judge keeps the writing ends open too: the launcher, not end of
	// file, says when the program is over, whoever else holds a pipe.
	logPipe, outputPipe [2]int
	log                 clippedLog
	logCopy             io.Writer
	outputSize          int64
	scriptFolder        string
	remarks             remarks
	// stdin shares its offset with the program's. It is nil unless the Spec has AlsoStdin.
	stdin     *os.File
	readStdin bool

	lastPoll  time.Time
	polled    bool
	timeLeft  time.Duration // until the launcher counts as hung; pauses do not use it up
	paused    time.Duration // that the judge itself stood still, as after Ctrl-Z
	stop      atomic.Bool
	abortSent bool
	ended     bool
	drained   bool
	usage     Usage
	err       error
}

func newProcess(ctx context.Context, slot *Slot, l *link, spec *Spec) (*Process, error) {
	p := &Process{ctx: ctx, slot: slot, link: l, scriptFolder: slot.scripts.path,
		spec: spec, lastPoll: time.Now(), timeLeft: MaxWallStretch*spec.Limits.Wall + launcherGrace}
	if err := newPipe(&p.logPipe); err != nil {
		return nil, err
	}
	if err := newPipe(&p.outputPipe); err != nil {
		closeAll(p.logPipe[:]...)
		return nil, err
	}
	return p, nil
}

func (p *Process) closePipes() {
	closeAll(p.logPipe[0], p.logPipe[1], p.outputPipe[0], p.outputPipe[1])
}

// Read returns the program's output as it comes. It reports io.EOF however the
// program ends; Wait tells how.
func (p *Process) Read(b []byte) (int, error) {
	for !p.drained {
		logReady, outputReady := p.poll()
		if logReady {
			logged := p.slot.buffer[:p.readPipe(p.logPipe[0], p.slot.buffer, p.log.size)]
			p.log.write(logged)
			if p.logCopy != nil {
				p.logCopy.Write(logged)
			}
		}
		n := 0
		if outputReady {
			n = p.readPipe(p.outputPipe[0], b, p.outputSize)
			p.outputSize += int64(n)
		}
		if p.overOutputLimit() {
			p.abort()
		}
		hasMore := logReady || outputReady
		isWorthReading := hasMore && !p.overOutputLimit() && p.err == nil
		if p.ended && !isWorthReading {
			p.drained = true
		}
		if n > 0 {
			return n, nil
		}
	}
	return 0, io.EOF
}

func (p *Process) overOutputLimit() bool {
	return max(p.outputSize, p.log.size) > p.spec.Limits.Output
}

// readPipe reads from a pipe that is ready. sofar is how many bytes were read from it before.
func (p *Process) readPipe(pipe int, b []byte, sofar int64) int {
	n, err := descriptor(pipe).Read(b)
	if err != nil {
		p.giveUp(err)
	}
	const growAfter = 64 << 10
	if sofar < growAfter && sofar+int64(n) >= growAfter {
		growPipe(pipe)
	}
	return n
}

func (p *Process) poll() (logReady, outputReady bool) {
	fds := [...]unix.PollFd{
		{Fd: int32(p.logPipe[0]), Events: unix.POLLIN},
		{Fd: int32(p.outputPipe[0]), Events: unix.POLLIN},
		{Fd: int32(p.link.socket), Events: unix.POLLIN},
	}
	if p.ended {
		p.pollFor(fds[:2], 0)
		return fds[0].Revents != 0, fds[1].Revents != 0
	}
	if !p.polled {
		p.polled = true
		// Yielding keeps Go's monitor thread from waking every 20 µs to check on a goroutine that never does.
		runtime.Gosched()
		p.pollFor(fds[2:], quietPeriod)
	} else {
		p.pollFor(fds[:], pollPeriod)
	}
	now := time.Now()
	if gap := now.Sub(p.lastPoll); gap > shortestPause {
		p.paused += gap
	} else {
		p.timeLeft -= gap
	}
	p.lastPoll = now
	switch {
	case fds[2].Revents != 0:
		p.receiveUsage()
		// What the program wrote last may have come after the poll began.
		return p.poll()
	case p.timeLeft < 0:
		p.giveUp(errors.New("it stopped answering"))
	case p.ctx.Err() != nil || p.stop.Load():
		p.abort()
	}
	return fds[0].Revents != 0, fds[1].Revents != 0
}

func (p *Process) pollFor(fds []unix.PollFd, timeout time.Duration) {
	_, err := unix.Poll(fds, int(timeout.Milliseconds()))
	for err == unix.EINTR {
		_, err = unix.Poll(fds, int(timeout.Milliseconds()))
	}
	if err != nil {
		p.giveUp(err)
	}
}

func (p *Process) receiveUsage() {
	m, err := p.link.socket.receive()
	if err == nil && m.kind == errorMessage {
		p.ended = true
		p.err = fmt.Errorf("cannot start %s: %s", p.spec.Argv[0], m.body)
		p.link.last, p.link.sent = nil, request{}
		return
	}
	var size int
	if err == nil {
		size, err = binary.Decode(m.body, binary.LittleEndian, &p.usage)
	}
	if err == nil && size < len(m.body) {
		p.remarks, err = decodeGob[remarks](m.body[size:])
	}
	if err != nil {
		p.giveUp(err)
	}
	p.ended = true
}

func (p *Process) abort() {
	if p.ended || p.abortSent {
		return
	}
	p.abortSent = true
	p.timeLeft = launcherGrace
	if err := p.link.socket.send(message{kind: abortMessage}); err != nil {
		p.giveUp(err)
	}
}

func (p *Process) giveUp(cause error) {
	if p.err == nil {
		p.ended = true
		p.err = p.slot.launcherFailed(cause)
	}
}

// Wait discards the unread output, and returns once the program and all that
// it started are gone. An error means that the run says nothing about it.
func (p *Process) Wait() (Usage, error) {
	for !p.drained {
		p.Read(p.slot.buffer)
	}
	p.closePipes()
	if p.stdin != nil {
		offset, _ := p.stdin.Seek(0, io.SeekCurrent)
		p.readStdin = offset > 0
		p.stdin.Close()
	}
	if p.err != nil {
		return Usage{}, p.err
	}
	if p.spec.Script != nil && !p.usage.Succeeded() {
		if err := p.slot.scripts.intact(); err != nil {
			p.slot.Close()
			return Usage{}, err
		}
	}
	p.noticeInterference(cmp.Or(p.spec.Dir, p.slot.scratch.path))
	if p.spec.Dir == "" && !p.slot.scratch.isEmpty() {
		scratch := p.slot.scratch
		if limit := p.spec.Limits.Disk; p.usage.Ending <= Signaled && limit > 0 && folderExceeds(scratch.path, limit) {
			p.usage.Ending = DiskLimit
		}
		if !p.spec.KeepScratch {
			p.slot.ClearScratch()
		}
	}
	if err := p.ctx.Err(); err != nil {
		return Usage{}, err
	}
	endedAtLimit := p.usage.Ending > Signaled && p.usage.Ending != Stopped
	if p.overOutputLimit() && !endedAtLimit {
		p.usage.Ending = OutputLimit
	}
	return p.usage, nil
}

// Stop asks, from any goroutine, for the program to be ended soon.
func (p *Process) Stop() { p.stop.Store(true) }

// CopyLog has the log written to w too, as it comes. Call it before Read or Wait.
func (p *Process) CopyLog(w io.Writer) { p.logCopy = w }

// Log is the beginning and the end of what the program logged.
func (p *Process) Log() string {
	if p.spec.Script != nil {
		return strings.ReplaceAll(p.log.String(), p.scriptFolder, ScriptFolder)
	}
	return p.log.String()
}

// ReadStdin reports whether a program with AlsoStdin, which has ended, read from descriptor 0.
// Opening /dev/stdin anew, or mapping it, does not count.
func (p *Process) ReadStdin() bool { return p.readStdin }

// NotForked says why a Script that has ended was started afresh against the Slot's wish, or is "".
func (p *Process) NotForked() string { return p.remarks.NotForked }

const logHead, logTail = 16 << 10, 8 << 10

// ClipLog shortens a log as a Process does.
func ClipLog(log []byte) string {
	var clipped clippedLog
	clipped.write(log)
	return clipped.String()
}

// A clippedLog keeps both ends of a stream, since a compiler's first errors and a crash's last lines matter most.
type clippedLog struct {
	head, tail []byte
	size       int64
}

func (l *clippedLog) write(b []byte) {
	l.size += int64(len(b))
	n := min(len(b), logHead-len(l.head))
	l.head = append(l.head, b[:n]...)
	l.tail = append(l.tail, b[max(n, len(b)-logTail):]...)
	if extra := len(l.tail) - logTail; extra > 0 {
		l.tail = append(l.tail[:0], l.tail[extra:]...)
	}
}

func (l *clippedLog) String() string {
	if lost := l.size - int64(len(l.head)+len(l.tail)); lost > 0 {
		return fmt.Sprintf("%s\n… %d bytes left out …\n%s", l.head, lost, l.tail)
	}
	return string(l.head) + string(l.tail)
}
