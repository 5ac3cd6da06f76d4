package language

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"os/exec"
	"testing"
)

// decoderLoop reads frames as the tests' process does, and answers each with a byte. Any other exception than Garbled ends it.
const decoderLoop = `
import os, resource, sys
sys.path.insert(0, "drivers")
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
from gavel_boundary import TestsEnd
from gavel_values import Garbled
channel = TestsEnd(1e6, frozenset(), lambda *_: os._exit(0))
channel.shaped = {"Node": type("Node", (), {})}
forbidden = ("os.system", "os.exec", "os.remove", "os.fork", "subprocess.", "pickle.", "socket.")
sys.addaudithook(lambda event, _: event.startswith(forbidden) and os._exit(3))
while True:
    channel.keep([])
    channel.imported.clear()
    try:
        channel.receive()
        os.write(channel.outgoing, b"+")
    except Garbled:
        os.write(channel.outgoing, b"-")
`

// startDecoder returns a function that reports whether Python's decoder takes a message.
func startDecoder(t testing.TB) func(*testing.T, []byte) bool {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	answers, far, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer far.Close()
	python := exec.Command("python3", "-B", "-c", decoderLoop)
	python.ExtraFiles = []*os.File{far}
	python.Stderr = os.Stderr
	messages, _ := python.StdinPipe()
	if err := python.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		messages.Close()
		python.Wait()
		answers.Close()
	})
	reader := bufio.NewReader(answers)
	return func(t *testing.T, message []byte) bool {
		messages.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...))
		answer, err := reader.ReadByte()
		if err == io.EOF {
			t.Fatalf("the decoder died of %q", message)
		}
		return answer == '+'
	}
}

// channelMessages says of each whether it is valid.
var channelMessages = map[string]bool{
	`[["value",1,"a",null,1.5]]`:                                                    true,
	`[["value",[0]],[["list"],["tuple",[0],2]],[[0,[[1],[0]]]]]`:                    true,
	`[["value",[1]],[["instance","Node"],["dict",null]],[[0,["a",1]],[1,[1,[0]]]]]`: true,
	`[["value",[2]],[["int","0xff"],["fraction",[0],2],["frozenset",[1]]],[]]`:      true,
	`[["value",[0]],[["named","P","a count",1,2]],[]]`:                              true,
	`[["value",[1]],[["class",0,"A","solution"],["object",1,[0],"call"]],[]]`:       true,
	`[["value",[0]],[["global","os","system"]],[]]`:                                 false,
	`[["value",[0]],[["instance","TestsEnd"]],[]]`:                                  false,
	`[["value",[0]],[["array","O",1]],[]]`:                                          false,
	`[["value",[0]],[["named","a(b)","c",1]],[]]`:                                   false,
	`[["value",[0]],[["yours",7]],[]]`:                                              false,
	`[["value",{"0":1}],[],[]]`:                                                     false,
	`[[],[],[]]`:                                                                    false,
	"\x80\x04cos\nsystem\n.":                                                        false,
}

func TestChannelDecoder(t *testing.T) {
	t.Parallel()
	takes := startDecoder(t)
	for message, want := range channelMessages {
		if got := takes(t, []byte(message)); got != want {
			t.Errorf("%q is taken: %v", message, got)
		}
	}
}

func FuzzChannelDecoder(f *testing.F) {
	takes := startDecoder(f)
	for message := range channelMessages {
		f.Add([]byte(message))
	}
	f.Fuzz(func(t *testing.T, message []byte) { takes(t, message) })
}
