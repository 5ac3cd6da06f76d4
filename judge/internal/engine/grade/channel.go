package grade

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A channel carries one program's output to the other's input: through one
// pipe, or through two with a recording relay between them.
type channel struct {
	read, write *os.File
	readFD      int
	busy        sync.WaitGroup
	draining    sync.Once
	writerEnded chan struct{} // nil without a relay
	ending      sync.Once
}

// A pipeMaker is os.Pipe, or the like.
type pipeMaker func() (read, write *os.File, err error)

// newChannel makes the reader's pipe with forReader. If there is a record, the writer gets a pipe of its own from forWriter.
func newChannel(record io.Writer, forReader, forWriter pipeMaker) (*channel, error) {
	read, write, err := forReader()
	if err != nil {
		return nil, err
	}
	c := &channel{read: read, write: write, readFD: int(read.Fd())}
	if record == nil {
		return c, nil
	}
	from, near, err := forWriter()
	if err != nil {
		c.close()
		return nil, err
	}
	c.write = near
	c.writerEnded = make(chan struct{})
	c.busy.Go(func() {
		defer from.Close()
		defer write.Close()
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				// If the writer is ending, the judge must learn of that first.
				select {
				case <-c.writerEnded:
				case <-time.After(exitGracePeriod):
				}
				return
			}
			record.Write(buffer[:n])
			write.Write(buffer[:n])
		}
	})
	return c, nil
}

// passOnClose lets the reader learn, a little late, that a writer which goes on
// running has closed its output. Only a relay can hold that news back.
func (c *channel) passOnClose() {
	if c.writerEnded != nil {
		c.write.Close()
	}
}

// end gives the reader its end of file, once the writer is gone.
func (c *channel) end() {
	c.write.Close()
	if c.writerEnded != nil {
		c.ending.Do(func() { close(c.writerEnded) })
	}
}

// drain takes the place of a reader that has ended, so that the writer is
// neither blocked nor sent SIGPIPE.
func (c *channel) drain() {
	c.draining.Do(func() { c.busy.Go(func() { io.Copy(io.Discard, struct{ io.Reader }{c.read}) }) })
}

func (c *channel) unread() int {
	request := uint(0x4004667f) // FIONREAD
	if runtime.GOOS == "linux" {
		request = 0x541b
	}
	n, _ := unix.IoctlGetInt(c.readFD, request)
	return n
}

func (c *channel) close() {
	c.end()
	c.drain()
	c.busy.Wait()
	c.read.Close()
}

// Recording costs two more wake-ups a message, which a long conversation cannot afford.
const maxMessages, maxRecorded = 1000, 1 << 20

// A transcript is a conversation, with each line behind its speaker's prefix.
type transcript struct {
	full chan struct{} // closed past the bounds; nil if the conversation must go on

	mu       sync.Mutex
	text     []byte
	speaker  string // of an unfinished line
	messages int
	cut      bool
}

func newTranscript(canOverflow bool) *transcript {
	if canOverflow {
		return &transcript{full: make(chan struct{})}
	}
	return &transcript{}
}

// A speaker adds what is written to it to a transcript.
type speaker struct {
	*transcript
	prefix string
}

func (s speaker) Write(data []byte) (int, error) {
	s.add(s.prefix, data)
	return len(data), nil
}

func (t *transcript) add(prefix string, data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cut {
		return
	}
	for line := range bytes.Lines(data) {
		if t.speaker != prefix {
			if t.speaker != "" {
				t.text = append(t.text, '\n')
			}
			t.text = append(t.text, prefix...)
		}
		t.text = append(t.text, line...)
		t.speaker = prefix
		if line[len(line)-1] == '\n' {
			t.speaker = ""
		}
	}
	t.messages++
	if t.messages > maxMessages || len(t.text) > maxRecorded {
		t.cut = true
		if t.full != nil {
			close(t.full)
		}
	}
}

func (t *transcript) overflow() <-chan struct{} {
	if t == nil {
		return nil
	}
	return t.full
}

func (t *transcript) overflowed() bool { return t.cut && t.full != nil }

func (t *transcript) String() string {
	if t.cut {
		return bothEnds(string(t.text[:bytes.LastIndexByte(t.text[:1000], '\n')+1]) + "… the rest was not recorded")
	}
	return bothEnds(string(t.text))
}
