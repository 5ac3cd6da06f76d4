package grade

import (
	"cmp"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/result"
)

// streams hold the whole log of a run, and what an interactive solution sent. They have no room unless the job keeps them.
type streams struct{ log, sent boundedBuffer }

func (j *Job) newStreams() *streams {
	if !j.KeepsStreams {
		return &streams{}
	}
	return &streams{boundedBuffer{limit: j.Limits.Output}, boundedBuffer{limit: j.Limits.Output}}
}

// A boundedBuffer drops what is written past its limit.
type boundedBuffer struct {
	content []byte
	limit   int64
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := b.limit - int64(len(b.content))
	b.content = append(b.content, data[:min(room, int64(len(data)))]...)
	return len(data), nil
}

// keepOutput adds to an outcome what the program printed, and how it ended.
func (j *Job) keepOutput(outcome *Outcome, e evidence) {
	log, printed := e.log, e.output
	if j.KeepsStreams && e.streams != nil {
		log = string(e.streams.log.content)
		if e.interactive {
			printed = e.streams.sent.content
		}
	}
	output := &result.Output{Stderr: j.Program.InUserTerms(log), ExitCode: int(e.usage.Code)}
	if e.usage.BySignal {
		output.ExitCode = -1
		output.Signal = unix.SignalName(e.usage.Signal())
	}
	outcome.Answer, output.Stdout = j.grading().KeepOutput(printed)
	outcome.Output = output
}

func saveAs(path string) func(io.Reader) (*check.Difference, error) {
	return func(output io.Reader) (*check.Difference, error) {
		f, err := os.Create(path)
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(f, output)
		return nil, cmp.Or(err, f.Close())
	}
}
